package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/notes/formats"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

const (
	exportGoal     = "Move invoice exports to the queue"
	exportDecision = "Split on --- and | only, never on ## Rules"
	exportPin      = "Never migrate the staging database"
	exportNote     = "Yen has no minor unit"
)

func homeWithWork(t testing.TB) *testbed.Home {
	h := testbed.NewHome(t)
	h.Ckpt("save", "--goal", exportGoal, "--decision", exportDecision, "--next", "Add the retry", "--blocker", "No sandbox key", "--done", "Queue table")
	h.Ckpt("remember", "--critical", exportPin)
	h.Ckpt("remember", "edge-case: "+exportNote+" [tags: money]")
	return h
}

// refused runs a command that must fail with this cause.
func refused(h *testbed.Home, cause string, args ...string) {
	h.T.Helper()
	if result := h.Try(args...); result.Code == 0 || !strings.Contains(result.Stderr, cause) {
		h.T.Errorf("ckpt %q: exit %d, want a failure with %q:\n%s", args, result.Code, cause, result.Stderr)
	}
}

func TestTheHandoffSkillLeavesAFileWithOnlyRealSteps(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("install", "--agent", "claude")
	h.Session("claude").Turn(exportGoal+".", "Moved them.", synth.Edit("queue.go"))
	_, command, _ := strings.Cut(h.Read(h.Dir+"/.claude/skills/whats-next/SKILL.md"), "run `ckpt ")
	command, _, _ = strings.Cut(command, "`")
	h.Ckpt(strings.Fields(command)...)
	testbed.Has(t, h.Read("whats-next.md"), exportGoal)
	testbed.Has(t, h.Ckpt("show"), "the turn is over")
	testbed.Lacks(t, h.Read("whats-next.md")+h.Ckpt("export", "--format", "json")+h.Ckpt("export", "--format", "handoff"), "the turn is over")
}

func TestEveryFormSurvivesARoundTrip(t *testing.T) {
	t.Parallel()
	from := homeWithWork(t)
	from.Ckpt("remember", "--global", "--critical", "My own habit")
	work := []string{exportGoal, exportDecision, exportPin, "Add the retry", "No sandbox key", "Queue table"}
	for _, name := range formats.Names() {
		want := work
		switch formats.Format(name) {
		case formats.Learnings, formats.EdgeCases:
			want = []string{exportNote, "money"}
		case formats.History:
			want = []string{exportGoal}
		default:
		}
		path := gjson.Get(from.Ckpt("export", "--format", name, "--write", "--json"), "path").Str
		if from.Read(path) != from.Ckpt("export", "--format", name) {
			t.Errorf("%s differs from what goes to stdout", path)
		}
		to := testbed.NewHome(t)
		saved := to.Write("saved.txt", "\uFEFF"+strings.ReplaceAll(from.Read(path), "\n", "\r\n"))
		if got := gjson.Get(to.Ckpt("import", saved, "--json"), "format").Str; got != name {
			t.Errorf("%s was taken for %s", name, got)
		}
		again := strings.ReplaceAll(to.Ckpt("export", "--format", name), `\x2d`, "-")
		testbed.Has(t, again, want...)
		testbed.Lacks(t, again, "My own habit")

		before := to.Ckpt("list", "--json") + to.Ckpt("export", "--format", "learnings")
		to.Ckpt("import", saved)
		if after := to.Ckpt("list", "--json") + to.Ckpt("export", "--format", "learnings"); after != before {
			t.Errorf("a second import of %s changed\n%s\nto\n%s", name, before, after)
		}
	}
}

func TestImportingOnesOwnExportAddsNothing(t *testing.T) {
	t.Parallel()
	h := homeWithWork(t)
	for _, name := range formats.Names() {
		result := h.Exec(h.Ckpt("export", "--format", name), testbed.Binary("ckpt"), "import", "-", "--json")
		if added := gjson.Get(result.Stdout, "added"); !added.Exists() || added.Int() != 0 {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestWriteLeavesOtherPeoplesTextAlone(t *testing.T) {
	t.Parallel()
	h := homeWithWork(t)
	h.Write("CHECKPOINT.md", "my own words")
	refused(h, "--force", "export", "--write")
	h.Ckpt("export", "--write", "--force")
	h.Ckpt("save", "--next", "Write the docs")
	h.Ckpt("export", "--write")
	testbed.Has(t, h.Read("CHECKPOINT.md"), "Write the docs")
	h.Ckpt("export", "--format", "handoff", "--to", "reviewer", "--output", "out/h.json")
	testbed.Has(t, h.Read("out/h.json"), `"toSession": "reviewer"`)
	testbed.Has(t, h.Ckpt("export", "--output", os.DevNull), os.DevNull)
}

func TestExportOfAnOlderCheckpoint(t *testing.T) {
	t.Parallel()
	h := homeWithWork(t)
	first := gjson.Get(h.Ckpt("list", "--json"), "0.id").Str
	second := gjson.Get(h.Ckpt("save", "--next", "Write the docs", "--tokens", "900", "--json"), "id").Str
	testbed.Has(t, h.Ckpt("export", "--format", "route"), first, second, "checkpoint_count: 2", "tokens_at_checkpoint: 900", `agent_type: "executor"`)
	older := h.Ckpt("export", first, "--format", "route")
	testbed.Has(t, older, "checkpoint_count: 1")
	testbed.Lacks(t, older, second, "Write the docs")
}

func TestExportErrors(t *testing.T) {
	t.Parallel()
	refused(testbed.NewHome(t), "no checkpoint here yet", "export")
	h := homeWithWork(t)
	refused(h, "use one of brief, whats-next", "export", "--format", "pdf")
	refused(h, "`ckpt list` shows the ids", "export", "cp-nope")
	refused(h, "leave the id out", "export", "cp-", "--format", "history")
	refused(h, "--budget is for the brief", "export", "--format", "route", "--budget", "900")
	refused(h, "is Markdown", "export", "--format", "route", "--json")
	refused(h, "is a folder", "export", "--output", ".")
	refused(h.With("CKPT_EXPORT_AUTO=pdf"), "export.auto", "list")
	testbed.Has(t, h.Ckpt("__complete", "export", "--format", ""), formats.Names()...)
}

func TestAutomaticExports(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Write(".ckpt.yaml", "export: {auto: [json]}")
	h.Ckpt("save", "--goal", exportGoal)
	if _, err := os.Stat(h.Path(".ai")); err == nil {
		t.Error("a project's own settings turned an export on")
	}
	outside := filepath.Dir(h.Write(h.Dir+"/outside/keep", ""))
	if err := os.Symlink(outside, h.Path(".ai")); err != nil {
		t.Skip(err)
	}
	h.Write("CHECKPOINT.md", "my own words")
	h.Configure("export: {auto: [brief, handoff, whats-next, route]}")
	s := startScribe(h, "claude")
	for round := range 3 {
		s.writes("THOUGHTS.md", fmt.Sprintf("Decision: use %d workers\n", round+7))
		s.stops()
		testbed.Has(t, h.Read("whats-next.md")+h.Read(".autonomous/context/routes/default.md"), fmt.Sprintf("- use %d workers", round+7), "DEC-1")
	}
	if entries, _ := os.ReadDir(outside); len(entries) != 1 || h.Read("CHECKPOINT.md") != "my own words" {
		t.Errorf("wrote %v outside the project, or over CHECKPOINT.md", entries)
	}

	edited := h.Read("whats-next.md") + "Blocker: the bank is closed\n"
	s.writes("whats-next.md", edited)
	s.Do(synth.Say("Noted."))
	s.stops()
	taken := gjson.Get(h.Ckpt("show", "--json"), `items.#(source=="whats-next.md")#.text`).Raw
	if taken != `["the bank is closed"]` || h.Read("whats-next.md") != edited {
		t.Errorf("took %s from the edited export, which is now:\n%s", taken, h.Read("whats-next.md"))
	}
}
