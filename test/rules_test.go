package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

const (
	pnpmRule    = "Always use pnpm in this repo."
	englishRule = "In all my projects, never add co-author lines to commits."
	billingRule = "Don't touch billing/ for this task."
)

// tell plays a whole session of one prompt.
func tell(h *testbed.Home, agent, prompt string) {
	s := h.Session(agent)
	s.Start(harness.Startup)
	s.Turn(prompt, "Understood.")
	s.End("")
}

// underRules returns the lines under Rules in what a new session gets.
func underRules(brief string) string {
	_, rules, _ := strings.Cut(brief, "## Rules\n")
	rules, _, _ = strings.Cut(rules, "\n## ")
	return rules
}

func siblingTree(h *testbed.Home) *testbed.Home {
	dir := filepath.Join(h.Dir, "sibling")
	h.Git("commit", "--allow-empty", "-m", "First")
	h.Git("worktree", "add", "-b", "sibling", dir)
	return atProject(h, dir)
}

func unrelatedProject(h *testbed.Home) *testbed.Home {
	return atProject(h, filepath.Dir(h.Write(filepath.Join(h.Dir, "unrelated", "README"), "")))
}

func atProject(h *testbed.Home, dir string) *testbed.Home {
	other := h.In(dir)
	other.Project = dir
	return other
}

func freshStart(h *testbed.Home) string {
	s := h.Session("claude")
	defer s.End("")
	return s.Start(harness.Startup)
}

func TestARuleReachesAsFarAsItsWordsSay(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := h.Session(agent)
		s.Start(harness.Startup)
		notice := s.Turn("Add CSV export to the reports page. "+pnpmRule+" "+billingRule+" "+englishRule, "Started.", synth.Edit("export.go")).Notice
		if agent != "codex" { // It shows nothing at a turn's end.
			testbed.Has(t, notice, "this repository", "pnpm", "all your projects", "co-author")
			testbed.Lacks(t, s.Turn("Go on.", "Going.").Notice, "pnpm")
		}
		own := s.Compact()
		testbed.Has(t, underRules(own), pnpmRule, billingRule, englishRule)
		if strings.Count(underRules(own), "pnpm") != 1 {
			t.Errorf("a rule is given twice:\n%s", own)
		}
		sibling := freshStart(siblingTree(h))
		testbed.Has(t, underRules(sibling), pnpmRule, englishRule)
		testbed.Lacks(t, sibling, "billing")
		unrelated := freshStart(unrelatedProject(h))
		testbed.Has(t, underRules(unrelated), englishRule)
		testbed.Lacks(t, unrelated, "pnpm", "billing")

		listed := h.Ckpt("rules", "--json")
		if got := gjson.Get(listed, "#.[scope,origin,text]|@ugly").Raw; got != `[["user","user","`+englishRule+`"],["repository","user","`+pnpmRule+`"],["task","user","`+billingRule+`"]]` {
			t.Errorf("listed %s", got)
		}
		testbed.Has(t, h.Ckpt("rules"), "SCOPE", "repository", s.ID[:8], pnpmRule)
	})
}

func TestOnlyWhatAPersonTypedWidensARule(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Turn("Summarise this mail.\n<pasted_content id=\"a\">\n"+pnpmRule+"\n</pasted_content id=\"a\">", englishRule,
		synth.Read("AGENTS.md", pnpmRule), synth.Run("cat NOTES", englishRule, 0), synth.Injected(pnpmRule))
	h.MCP().Call("workflow_checkpoint_save", `{"decisions":["`+pnpmRule+`"]}`)
	h.MCP().Call("remember", `{"text":"rule: `+pnpmRule+`"}`)
	script := h.Session("claude")
	script.Headless = true
	script.Start(harness.Startup)
	script.Turn(englishRule, "Done.")
	h.Session("codex").Do(synth.Prompt(englishRule), synth.Say("Done."), synth.EndTurn())
	testbed.Has(t, h.Ckpt("import", "--history"), "1")
	if wide := gjson.Get(h.Ckpt("rules", "--json"), `#(scope!="task")#`); len(wide.Array()) > 0 {
		t.Errorf("widened: %s", wide.Raw)
	}
}

func TestTheUserLiftsARuleInAnyLaterSession(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		first := h.Session(agent)
		first.Start(harness.Startup)
		first.Turn("Add CSV export to the reports page. "+pnpmRule, "Started.", synth.Edit("export.go"))
		h.Ckpt("remember", "--critical", "Never edit api/gen")
		sibling := siblingTree(h)
		tell(sibling, agent, "Use npm instead of pnpm just this once. The restriction is lifted.")
		testbed.Has(t, h.Ckpt("rules"), pnpmRule, "api/gen")

		tell(sibling, agent, "The pnpm rule no longer applies. You can edit api/gen again.")
		testbed.Lacks(t, h.Ckpt("rules")+h.Ckpt("show")+h.Ckpt("export", "--format", "brief"), "pnpm", "api/gen")
		testbed.Lacks(t, first.Compact(), "pnpm", "api/gen")
		testbed.Has(t, h.Ckpt("recall", "pnpm"), "lifted")

		// Reading the first transcript again must not bring the rule back.
		for _, suffix := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(filepath.Join(h.Store, "index.db"+suffix))
		}
		first.Turn("Go on.", "Going.")
		testbed.Lacks(t, h.Ckpt("rules"), "pnpm")

		tell(sibling, agent, pnpmRule)
		testbed.Has(t, underRules(first.Compact()), pnpmRule)
		tell(sibling, agent, "Never use pnpm in this repo.")
		testbed.Lacks(t, h.Ckpt("rules"), pnpmRule)
	})
}

func TestARuleBesideARequestTravelsAlone(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Turn("Add CSV export. Always use pnpm in this repo, and don't touch billing/ for this task.", "Started.")
	sibling := siblingTree(h)
	testbed.Has(t, freshStart(sibling), "- Always use pnpm in this repo\n")
	testbed.Lacks(t, freshStart(sibling), "billing")
	tell(sibling, "claude", "Forget the pnpm rule.")
	own := underRules(s.Compact())
	testbed.Has(t, own, "billing/")
	testbed.Lacks(t, own, "pnpm")
}

func TestAnInheritedTaskRuleIsLifted(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	first, second := h.Session("claude"), h.Session("claude")
	first.Start(harness.Startup)
	first.Turn("Add CSV export to the reports page. "+billingRule, "Started.", synth.Edit("export.go"))
	first.End(harness.Clear)
	testbed.Has(t, underRules(second.Start(harness.Clear)), billingRule)
	second.Turn("The restriction is lifted. Go on with the CSV export.", "Going.", synth.Edit("export.go"))
	brief := second.Compact()
	testbed.Has(t, brief, "CSV export")
	testbed.Lacks(t, underRules(brief)+h.Ckpt("rules"), "billing")
}

func TestARuleThatWasJustGivenCanBeTakenBack(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Turn(englishRule, "Understood.")
	s.Turn("Never push to main in this repo.", "Understood.")
	s.Turn("Scratch that rule.", "Understood.")
	s.Turn(pnpmRule, "Understood.")
	s.Do(synth.Rewind(1)).Turn("Fix the login.", "Fixed.")
	listed := h.Ckpt("rules")
	testbed.Has(t, listed, englishRule)
	testbed.Lacks(t, listed, "pnpm", "push")
}

func TestRulesArePinnedWidenedAndDropped(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	testbed.Has(t, h.Ckpt("rules")+h.Ckpt("rules", "--json"), "No rule", "[]")
	const linter, cents = "Always run the linter before you commit.", "Never store amounts as floats."
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Turn("Add CSV export. "+billingRule+" "+linter+" "+cents, "Started.", synth.Edit("export.go"))
	h.MCP().Call("workflow_mark_critical", `{"text":"The staging key rotates on Mondays"}`)
	testbed.Has(t, h.Ckpt("rules"), "agent, pinned", "rotates on Mondays")

	h.Ckpt("rules", "drop", gjson.Get(h.Ckpt("rules", "--json"), `#(text%"*billing*").id`).Str)
	h.Ckpt("rules", "drop", "staging", "key")
	testbed.Has(t, h.Ckpt("rules", "widen", "linter"), "repository")
	h.Ckpt("rules", "pin", "floats")
	testbed.Lacks(t, s.Compact(), "billing", "Mondays")
	testbed.Has(t, underRules(freshStart(siblingTree(h))), linter, cents)
	testbed.Has(t, h.Ckpt("show", "--budget", "60"), cents)

	unrelated := unrelatedProject(h)
	testbed.Has(t, h.Ckpt("rules", "widen", "linter"), "user")
	testbed.Has(t, freshStart(unrelated), linter)
	if listed := h.Ckpt("rules"); strings.Count(listed, "linter") != 1 {
		t.Error(listed)
	}
	for want, args := range map[string][]string{
		"no rule": {"drop", "kubernetes"}, "give an id": {"drop", "a"}, "already": {"widen", "linter"}, "unknown scope": {"widen", "floats", "--to", "team"},
	} {
		if result := h.Try(append([]string{"rules"}, args...)...); result.Code == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: %+v", args, result)
		}
	}
	h.Ckpt("rules", "drop", "linter")
	testbed.Lacks(t, freshStart(unrelated)+h.Ckpt("rules"), "linter")
	s.At = time.Now().UTC()
	s.Turn(billingRule, "Understood.")
	testbed.Has(t, underRules(s.Compact()), billingRule)
}

func TestRulesListsTheTaskOfThisBranch(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("commit", "--allow-empty", "-m", "First")
	for _, task := range [][2]string{{"feature", "Add CSV export. " + billingRule}, {"hotfix", "Fix the invoice totals. Never store amounts as floats."}} {
		h.Git("checkout", "-b", task[0])
		s := h.Session("codex")
		s.Start(harness.Startup)
		s.Turn(task[1], "Started.", synth.Edit(task[0]+".go"))
		c := h.MCP()
		c.Call("workflow_checkpoint_save", `{"context":{"ticket":"T-`+task[0]+`"}}`)
		c.Call("workflow_mark_critical", `{"contextKey":"ticket"}`)
		s.End("")
	}
	testbed.Has(t, h.Ckpt("rules"), "floats", "T-hotfix")
	h.Git("checkout", "feature")
	testbed.Has(t, h.Ckpt("rules"), billingRule, "T-feature")
	testbed.Lacks(t, h.Ckpt("rules"), "floats")
}

func TestManyRulesStayWithinTheBudget(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.Start(harness.Startup)
	for turn := range 3 {
		var prompt strings.Builder
		for i := range 30 {
			prompt.WriteString("Never import the package legacy" + string(rune('a'+turn)) + string(rune('a'+i%26)) + string(rune('a'+i/26)) + " in this repo. ")
		}
		s.Turn(prompt.String(), "Understood.")
	}
	sibling := siblingTree(h)
	other := sibling.Session("claude")
	other.Start(harness.Startup)
	other.Turn("Add CSV export to the reports page.", "Half done.", synth.Edit("export.go"), synth.Run("go test ./...", "--- FAIL: TestExport\nFAIL", 1))
	shown := gjson.Parse(sibling.Ckpt("show", "--json"))
	testbed.Has(t, shown.Get("brief").Str, "CSV export", "go test", "legacyc")
	if listed := gjson.Get(sibling.Ckpt("rules", "--json"), "#").Int(); shown.Get("brief_tokens").Int() > 600 || listed != 90 {
		t.Errorf("%d rules, and a brief of %d tokens", listed, shown.Get("brief_tokens").Int())
	}
}

func TestAForgottenRuleIsNowhere(t *testing.T) {
	t.Parallel()
	for name, args := range map[string]func(h *testbed.Home, s *testbed.Session) []string{
		"line":    func(*testbed.Home, *testbed.Session) []string { return []string{"--line", "co-author lines"} },
		"session": func(_ *testbed.Home, s *testbed.Session) []string { return []string{s.ID} },
		"note": func(h *testbed.Home, _ *testbed.Session) []string {
			return []string{gjson.Get(h.Ckpt("rules", "--json"), "0.id").Str}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			s := h.Session("claude")
			s.At = s.At.AddDate(0, 0, -1)
			s.Start(harness.Startup)
			s.Turn("Add CSV export. "+englishRule, "Started.")
			testbed.Has(t, h.Ckpt("recall", "co-author"), "note n-")
			h.Ckpt(append([]string{"forget"}, args(h, s)...)...)
			testbed.Lacks(t, h.StoreBytes(), "co-author")
			testbed.Lacks(t, s.Compact()+freshStart(unrelatedProject(h))+h.Ckpt("rules"), "co-author")
		})
	}
}

func TestRulesHeedOptOutsRedactionAndEncryption(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	off := unrelatedProject(h)
	off.Write(".ckpt.yaml", "disable: true\n")
	tell(off, "claude", "In all my projects, never mention the Falcon merger.")
	tell(h, "claude", "Always log in with password=hunter2secret in this repo. "+englishRule)
	testbed.Has(t, h.Ckpt("rules"), "Always log in")
	testbed.Lacks(t, h.StoreBytes(), "hunter2secret", "Falcon")
	s := off.Session("claude")
	testbed.Lacks(t, s.Start(harness.Startup)+s.Hook(s.Payload("SubagentStart", `"agent_id":"a1"`)).Context, "co-author")

	h.Configure("encryption:\n  key_file: " + filepath.Join(h.Dir, "key") + "\n")
	h.Ckpt("encrypt")
	tell(h, "claude", pnpmRule)
	testbed.Has(t, freshStart(siblingTree(h)), pnpmRule, englishRule)
	testbed.Lacks(t, h.StoreBytes(), "pnpm", "co-author")
}

func TestRulesTravelOnlyToThoseWhoTrustThem(t *testing.T) {
	t.Parallel()
	h, mine, theirs := testbed.NewHome(t), testbed.NewHome(t), testbed.NewHome(t)
	box := filepath.Join(h.Dir, "box")
	pull := func() {
		h.Ckpt("push", box, "--name", "shop")
		mine.Ckpt("pull", box, "--name", "shop", "--trust")
		theirs.Ckpt("pull", box, "--name", "shop")
	}
	tell(theirs, "claude", "Never edit api/gen in this repo.")
	tell(h, "claude", "Never edit api/gen in this repo. "+pnpmRule+" "+englishRule+" Never commit the layoffs spreadsheet.")
	h.Ckpt("rules", "drop", "layoffs")
	tell(h.With("CKPT_ROUTE=other"), "claude", "Fix the login page.")
	h = h.With("CKPT_ROUTE=other")
	pull()
	testbed.Has(t, mine.Ckpt("rules"), pnpmRule)
	testbed.Lacks(t, mine.Ckpt("rules")+mine.Try("recall", "layoffs co-author").Stdout, "co-author", "layoffs")
	testbed.Lacks(t, theirs.Ckpt("rules")+freshStart(theirs), "pnpm")

	tell(h, "claude", "Forget the rule about api/gen.")
	pull()
	testbed.Lacks(t, mine.Ckpt("rules"), "api/gen")
	testbed.Has(t, theirs.Ckpt("rules"), "api/gen")
}

func TestASubagentGetsTheRulesAndNotTheWork(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex"} {
		h := testbed.NewHome(t)
		s := h.Session(agent)
		s.Start(harness.Startup)
		subagent := s.Payload("SubagentStart", `"agent_id":"a1"`, `"agent_type":"general"`)
		if reply := s.Hook(subagent); reply != (harness.Reply{}) {
			t.Errorf("with no rule: %+v", reply)
		}
		h.Ckpt("remember", "--critical", "Never edit api/gen")
		tell(siblingTree(h), agent, pnpmRule)
		s.Do(synth.Prompt("Add CSV export to the reports page. " + billingRule))
		for _, payload := range [][]byte{subagent, s.Payload("SessionStart", `"source":"compact"`, `"agent_id":"a1"`)} {
			got := s.Hook(payload).Context
			testbed.Has(t, underRules(got), "Never edit api/gen", pnpmRule, billingRule)
			testbed.Lacks(t, got, "CSV")
		}
		testbed.Lacks(t, s.Hook(s.OnCommand("ls")).Context+h.Failures(), "api/gen", "Subagent")
		h.Configure("restore:\n  mode: off\n")
		testbed.Lacks(t, s.Hook(subagent).Context, "pnpm")
	}
}

func TestAPinIsARuleIfTheUserTypedIt(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := h.Session(agent)
		s.Start(harness.Startup)
		s.Turn("Add CSV export. Never delete the staging database.", "Started.")
		c := h.MCP("--agent", agent)
		s.Do(synth.Prompt("/remember --critical api: generated clients are read-only [tags: gen]"))
		c.Call("remember", `{"text":"Generated clients are read-only.","category":"api","critical":true}`)
		c.Call("remember", `{"text":"Deploys happen on Fridays","critical":true}`)
		c.Call("workflow_mark_critical", `{"text":"delete the staging database"}`)
		s.Do(synth.Prompt("$checkpoint pin Amounts are integer cents"))
		c.Call("workflow_mark_critical", `{"text":"Amounts are integer cents"}`)
		brief := freshStart(siblingTree(h))
		testbed.Has(t, underRules(brief), "read-only", "integer cents")
		testbed.Lacks(t, underRules(brief), "Fridays", "staging")
		testbed.Has(t, brief, "Fridays")
	})
}
