package test

import (
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// A task is a piece of work with words that no other has.
type task struct{ goal, rule, next, file, failure string }

var (
	limiter = task{
		"Add rate limiting to the public API", "Don't touch billing/ for this task",
		"return a Retry-After header", "api/limiter.go", "TestBurst",
	}
	refunds = task{
		"Fix the double charge in billing refunds", "Do not rename the ledger columns in this task",
		"backfill the duplicated rows", "billing/refund.go", "TestDoubleCharge",
	}
	migration = task{
		"Migrate the catalogue from MySQL to Postgres", "Keep the old driver compiling during this task",
		"port the search queries", "db/catalogue.go", "TestCollation",
	}
)

// begin plays a turn that leaves the task unfinished.
func (k task) begin(s *testbed.Session) *testbed.Session {
	s.Turn(k.goal+". "+k.rule+".", "The first part is written. Next I will "+k.next+".", synth.Edit(k.file), k.fails())
	return s
}

func (k task) fails() synth.Step {
	return synth.Run("go test ./"+filepath.Dir(k.file), "--- FAIL: "+k.failure+" (0.00s)\nFAIL", 1)
}

func (k task) facts() []string { return []string{k.goal, k.rule, k.next, k.file, k.failure} }

// only checks that a text has all of one task and nothing of the others.
func (k task) only(t *testing.T, text string) {
	t.Helper()
	testbed.Has(t, text, k.facts()...)
	testbed.Has(t, underRules(text), k.rule)
	for _, other := range []task{limiter, refunds, migration} {
		if other != k {
			testbed.Lacks(t, text, other.facts()...)
		}
	}
}

func started(h *testbed.Home, agent string) *testbed.Session {
	s := h.Session(agent)
	s.Start(harness.Startup)
	return s
}

func committedHome(h *testbed.Home) *testbed.Home {
	h.Git("commit", "--allow-empty", "-m", "start")
	return h
}

func commit(message string) synth.Step {
	return synth.Run(`git commit -am "`+message+`"`, "[main 1a2b3c4] "+message+"\n 1 file changed", 0)
}

func TestABranchGetsItsOwnWork(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		committedHome(h).Git("checkout", "-b", "feature")
		feature := limiter.begin(started(h, agent))
		feature.Turn("commit", "Committed.", commit("Add the limiter"))
		feature.End("")

		h.Git("checkout", "-b", "hotfix", "main")
		hotfix := h.Session(agent)
		testbed.Lacks(t, hotfix.Start(harness.Startup), limiter.facts()...)
		refunds.only(t, refunds.begin(hotfix).Compact())
		hotfix.End("")

		h.Git("checkout", "feature")
		back := h.Session("claude")
		reply := back.Hook(back.OnStart(harness.Startup))
		limiter.only(t, reply.Context)
		testbed.Has(t, reply.Notice, "restored “"+limiter.goal+"”")
		testbed.Lacks(t, h.Failures(), " ")
	})
}

func TestAKilledSessionsWorkStaysOnItsBranch(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "feature")
	started(h, "codex").Do(synth.Prompt(limiter.goal), synth.Edit(limiter.file))
	h.Git("checkout", "main")
	testbed.Lacks(t, h.Session("claude").Start(harness.Startup), limiter.facts()...)
	h.Git("checkout", "feature")
	testbed.Has(t, h.Session("claude").Start(harness.Startup), limiter.goal, limiter.file)
}

func TestWorkFollowsTheCheckoutsOfItsSession(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	checkout := func(output string, args ...string) synth.Step {
		h.Git(append([]string{"checkout"}, args...)...)
		return synth.Run("git checkout "+strings.Join(args, " "), output, 0)
	}
	branches := func() (names []string) {
		for _, w := range listWork(h) {
			names = append(names, w.Branch+": "+w.Title)
		}
		return names
	}
	s := limiter.begin(started(h, "claude"))
	s.Turn("Put that on a branch.", "Done.", checkout("Switched to a new branch 'feature'", "-b", "feature"))
	s.Turn("Commit it and go back to main.", "Done.", commit("Add the limiter"), checkout("Switched to branch 'main'", "main"))
	if got := branches(); len(got) != 1 || got[0] != "feature: "+limiter.goal {
		t.Fatalf("the work is %q", got)
	}
	refunds.begin(s).End("")
	if got := branches(); len(got) != 2 || got[0] != "main: "+refunds.goal {
		t.Fatalf("the work is %q", got)
	}
	h.Git("checkout", "feature")
	brief := h.Session("codex").Start(harness.Startup)
	testbed.Has(t, brief, limiter.rule, limiter.file)
	testbed.Lacks(t, brief, refunds.facts()...)
}

func TestUnfinishedWorkGoesBeforeNewerFinishedWork(t *testing.T) {
	for name, steps := range map[string][]synth.Step{
		"answered": {synth.Edit("README.md")}, "committed": {synth.Edit("README.md"), commit("Fix a typo")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			migration.begin(started(h, "claude")).End("")
			typo := started(h, "codex")
			typo.Turn("Fix the typo in the README heading.", "Fixed the typo.", steps...)
			typo.End("")
			brief := h.Session("claude").Start(harness.Startup)
			migration.only(t, brief)
			testbed.Lacks(t, brief, "typo")
		})
	}
}

func TestCommittedWorkOnMainComesWithoutTheRulesThatEndedWithIt(t *testing.T) {
	t.Parallel()
	const general = "Never edit the generated client."
	h := testbed.NewHome(t)
	s := started(h, "claude")
	s.Turn(limiter.goal+". "+limiter.rule+". "+general, "Added the limiter and committed it.", synth.Edit(limiter.file), commit("Add the limiter"))
	next := h.Session("claude") // The first has crashed.
	reply := next.Hook(next.OnStart(harness.Startup))
	testbed.Has(t, reply.Context, limiter.goal, limiter.file, general)
	testbed.Lacks(t, reply.Context, limiter.rule)
	testbed.Has(t, reply.Notice, limiter.goal)
	next.Turn("continue", "Documented it.", synth.Edit("docs/limits.md"))
	testbed.Has(t, underRules(next.Compact()), limiter.rule, general)
}

func TestParallelSessionsGiveAShortList(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	one, two := started(h, "claude"), started(h, "codex")
	limiter.begin(one)
	migration.begin(two).End("")
	one.End("")
	next := h.Session("codex")
	list := next.Start(harness.Startup)
	isPointer(t, list, limiter.goal, migration.goal, h.Checkpoints()[1].ID)
	testbed.Lacks(t, list, limiter.rule, migration.rule)

	next.Do(synth.Prompt("The first one, please."))
	toolsOf(next).Call("workflow_checkpoint_load", `{"checkpointId":"`+h.Checkpoints()[1].ID+`","continue":true}`)
	testbed.Has(t, next.Compact(), limiter.rule, limiter.failure)
	next.End("")
	testbed.Has(t, h.Session("claude").Start(harness.Startup), limiter.rule)
}

func TestBackgroundIsGoneAfterOtherWork(t *testing.T) {
	for _, cause := range []harness.Cause{harness.Startup, harness.Clear} {
		t.Run(string(cause), func(t *testing.T) {
			testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
				first := limiter.begin(started(h, agent))
				h.Ckpt("save", "--session", first.ID, "--decision", "Count requests in Redis")
				if cause == harness.Clear {
					first.End(cause)
				} else {
					first.End("")
				}
				second := h.Session(agent)
				limiter.only(t, second.Start(cause))
				brief := refunds.begin(second).Compact()
				refunds.only(t, brief)
				testbed.Lacks(t, brief+h.Ckpt("show", "--json"), "Redis", "Retry-After")
				second.End("")
				refunds.only(t, h.Session(agent).Start(harness.Startup))
				if work := listWork(h); len(work) != 2 || work[1].Title != limiter.goal {
					t.Errorf("the work is %+v", work)
				}
			})
		})
	}
}

func TestBackgroundIsKeptByASessionThatContinuesIt(t *testing.T) {
	for name, turns := range map[string][]struct{ prompt, file string }{
		"go on":              {{"Please go on.", "docs/limits.md"}},
		"go on, then more":   {{"Please go on.", ""}, {"Now also cap the uploads.", "web/upload.go"}},
		"another language":   {{"Продолжай с того места, где остановились.", "docs/limits.md"}},
		"its words":          {{"Now send the Retry-After header when the rate limit is hit.", "web/errors.go"}},
		"its file":           {{"Premium customers should get twice the allowance.", limiter.file}},
		"its file's test":    {{"Cover the clock going backwards.", "api/limiter_test.go"}},
		"after a side issue": {{"Which Go version does the Dockerfile install?", ""}, {"Back to rate limiting: return the Retry-After header.", limiter.file}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			limiter.begin(started(h, "claude")).End("")
			s := started(h, "codex")
			for _, turn := range turns {
				if turn.file == "" {
					s.Turn(turn.prompt, "It installs 1.26.")
				} else {
					s.Turn(turn.prompt, "That is written.", synth.Edit(turn.file))
				}
			}
			testbed.Has(t, s.Compact(), "this session", limiter.rule)
			testbed.Has(t, h.Ckpt("show", "--budget", "2000"), "- (earlier session) `go test ./api`")
			if work := listWork(h, "--all"); len(work) != 1 || work[0].Title != limiter.goal || work[0].Session != s.ID {
				t.Errorf("the work is %+v", work)
			}
		})
	}
}

func TestSmallTalkDoesNotTieASessionToItsBackground(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	first := limiter.begin(started(h, "claude"))
	first.End("")
	s := started(h, "claude")
	s.Turn("ok", "What shall I do?")
	refunds.only(t, refunds.begin(s).Compact())
	for range 2 {
		if work := listWork(h); len(work) != 2 || work[1].Session != first.ID {
			t.Errorf("the work is %+v", work)
		}
		removeIndex(h)
	}
}

func TestClearInMidTaskCarriesOn(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := limiter.begin(started(h, agent))
		for _, prompt := range []string{"Make the window size configurable for the limiter.", "Now document it."} {
			s.End(harness.Clear)
			s = h.Session(agent)
			s.Start(harness.Clear)
			s.Turn(prompt, "That is written.", synth.Edit("api/"+strings.Fields(prompt)[1]+".go"))
			testbed.Has(t, s.Compact(), limiter.rule)
		}
	})
}

func TestClearOnAnotherBranchTurnsToItsWork(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "feature")
	limiter.begin(started(h, "claude")).End("")
	h.Git("checkout", "-b", "hotfix", "main")
	refunds.begin(started(h, "claude")).End(harness.Clear)
	h.Git("checkout", "feature")
	limiter.only(t, h.Session("claude").Start(harness.Clear))
}

func TestASessionThatEntersAWorkTreeTakesItsWorkThere(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	s, tree := started(h, "claude"), h.Path(".claude/worktrees/limits")
	h.Git("worktree", "add", "-b", "limits", tree)
	s.Dir = tree
	s.Do(synth.Prompt(limiter.goal+". "+limiter.rule+"."), synth.Edit(limiter.file), synth.Say("Next I will "+limiter.next+"."))
	// The client goes on naming the folder in which it was started as the project.
	h.With(s.Env()...).With("CLAUDE_PROJECT_DIR="+h.Project).Exec(string(s.OnEnd("")), testbed.Binary("ckpt-hook"), "--agent", "claude")
	if context := h.Session("codex").Start(harness.Startup); context != "" {
		t.Errorf("the main tree got %q", context)
	}
	testbed.Has(t, h.In(tree).Session("codex").Start(harness.Startup), limiter.goal, limiter.rule, "- "+limiter.file)

	h.Git("worktree", "remove", "--force", tree)
	h.Git("checkout", "limits")
	testbed.Has(t, h.Session("codex").Start(harness.Startup), limiter.goal)
}

func TestAnAgentSDKRunIsHeadless(t *testing.T) {
	t.Parallel()
	for _, entrypoint := range []string{"sdk-py", "sdk-ts"} {
		h := testbed.NewHome(t)
		limiter.begin(started(h, "claude")).End("")
		run := h.Session("claude")
		hook := func(payload []byte) string {
			return h.With(run.Env()...).With("CLAUDE_CODE_ENTRYPOINT="+entrypoint).Exec(string(payload), testbed.Binary("ckpt-hook"), "--agent", "claude").Stdout
		}
		if reply := hook(run.OnStart(harness.Startup)); reply != "" {
			t.Errorf("%s got %s", entrypoint, reply)
		}
		run.Do(synth.Prompt(refunds.goal), synth.Edit(refunds.file))
		hook(run.OnEnd(""))
		limiter.only(t, h.Session("claude").Start(harness.Startup))
		if open, all := listWork(h), listWork(h, "--all"); len(open) != 1 || len(all) != 2 {
			t.Errorf("open: %+v\nall: %+v", open, all)
		}
	}
}

func TestStatusShowsTheWorkOfEveryWorkTree(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	for name, k := range map[string]task{"one": limiter, "two": migration} {
		h.Git("worktree", "add", "-b", name, filepath.Join(h.Dir, name))
		k.begin(started(h.In(filepath.Join(h.Dir, name)), "claude"))
	}
	refunds.begin(started(h.In(t.TempDir()), "claude"))
	status := h.Ckpt("status")
	testbed.Has(t, status, "Work     "+limiter.goal, "on one", "Work     "+migration.goal, filepath.Join(h.Dir, "two"))
	testbed.Lacks(t, status, "No live session", refunds.goal)
}

func TestASaveByHandStaysWithTheWorkOfItsBranch(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "feature")
	limiter.begin(started(h, "claude")).End("")
	h.Ckpt("save", "--decision", "Count requests in Redis")
	h.Git("checkout", "-b", "hotfix", "main")
	h.Ckpt("save", "--goal", refunds.goal, "--decision", "Refund by credit note")
	testbed.Lacks(t, storeUser{h}.restored(), append(limiter.facts(), "Redis")...)
	h.Git("checkout", "feature")
	h.Ckpt("save", "--decision", "Allow bursts of ten")
	brief := h.Session("codex").Start(harness.Startup)
	limiter.only(t, brief)
	testbed.Has(t, brief, "Redis", "bursts of ten")
	testbed.Lacks(t, brief, "credit note")
}

func TestAForgottenRequestIsNoTitle(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := started(h, "claude")
	s.Turn("Never push to main. Draft the severance letter for Wilhelmina Okonkwo-Fairweather, who leaves the Rotterdam office in March.", "Drafted. Next I will proofread it.")
	s.End("")
	testbed.Has(t, h.Ckpt("resume"), "Wilhelmina")
	for _, item := range testbed.JSON[checkpoint.Checkpoint](h, "show").Items {
		if item.Section == checkpoint.Goal {
			h.Ckpt("forget", item.ID())
		}
	}
	testbed.Lacks(t, h.Ckpt("resume")+h.StoreBytes(), "Wilhelmina")
}

func TestContinuingOlderWorkByNameSetsTheNewestAside(t *testing.T) {
	t.Parallel()
	for prompt, kept := range map[string]bool{"Continue with the catalogue.": false, "Continue with the docs.": true} {
		h := testbed.NewHome(t)
		migration.begin(started(h, "claude")).End("")
		limiter.begin(started(h, "claude")).End("")
		s := h.Session("claude")
		reply := s.Hook(s.OnStart(harness.Startup))
		limiter.only(t, reply.Context)
		testbed.Has(t, reply.Notice, "Older work is open")
		s.Turn(prompt, "That is written.", synth.Edit("other/file.go"))
		if brief := s.Compact(); strings.Contains(brief, limiter.rule) != kept {
			t.Errorf("after %q:\n%s", prompt, brief)
		}
	}
}

func TestATasksRuleEndsWhenItsSessionCommitsItAndMovesOn(t *testing.T) {
	t.Parallel()
	const general = "Never edit the generated client."
	h := testbed.NewHome(t)
	s := started(h, "claude")
	s.Turn(limiter.goal+". "+limiter.rule+". "+general, "Added the limiter.", synth.Edit(limiter.file), commit("Add the limiter"))
	s.Turn("Document the rate limiting of the public API.", "Documented.", synth.Edit("docs/limits.md"), commit("Document the limiter"))
	testbed.Has(t, underRules(s.Compact()), limiter.rule)
	brief := refunds.begin(s).Compact()
	testbed.Has(t, underRules(brief), refunds.rule, general)
	testbed.Lacks(t, brief, limiter.rule)
	if work := listWork(h, "--all"); len(work) != 2 || work[0].Title != refunds.goal || !work[1].Finished {
		t.Errorf("the work is %+v", work)
	}
}
