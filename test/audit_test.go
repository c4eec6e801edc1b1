package test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/notes/audit"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// wantFindings checks the kinds of the findings and the exit status, and returns their text.
func (c coder) wantFindings(kinds string, flags ...string) string {
	c.T.Helper()
	result := c.Try(append([]string{"audit", "--json"}, flags...)...)
	var findings []audit.Finding
	if err := json.Unmarshal([]byte(result.Stdout), &findings); err != nil {
		c.T.Fatalf("%v in %+v", err, result)
	}
	var got []string
	for _, finding := range findings {
		got = append(got, string(finding.Kind))
	}
	if strings.Join(got, " ") != kinds || result.Code != min(len(kinds), 1) {
		c.T.Errorf("want %q, got %+v", kinds, result)
	}
	return c.Try(append([]string{"audit"}, flags...)...).Stdout
}

func TestAuditFollowsTheWork(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	passes := synth.Run("go test ./...", "ok  \tapp\t0.1s", 0)
	testbed.Has(t, c.wantFindings(""), "No findings")

	c.Write("app.go", "edited\n")
	c.session.Do(synth.Edit(c.Path("app.go")), synth.Run("go test ./...", "--- FAIL: TestLimit\nFAIL", 1))
	testbed.Has(t, c.wantFindings("check unsaved"), "the last check failed (go test ./...)", "in app.go")
	c.wantFindings("check unsaved", "--quick")
	c.session.Do(passes)
	c.save()
	c.wantFindings("")

	c.Write("pkg/by-hand.go", "no transcript knows of this\n")
	testbed.Has(t, c.wantFindings("check unsaved"), "before the last edit", "pkg/by-hand.go")
	c.wantFindings("", "--quick")
	c.Git("add", "pkg")
	c.session.Do(passes)
	c.wantFindings("")
	c.session.Do(synth.Edit(c.Path("app.go")))
	c.wantFindings("check")

	c.session.Do(passes, synth.Tasks(checkpoint.Task{Title: "Write the docs", Status: checkpoint.Pending}, checkpoint.Task{Title: "Add it", Status: checkpoint.Completed}))
	c.session.End("")
	testbed.Has(t, c.wantFindings("task"), "Write the docs")
}

func TestAuditFindsStagedSecretsAndDoesNotShowThem(t *testing.T) {
	t.Parallel()
	c := coder{Home: testbed.NewHome(t)}
	c.Write("conf.go", "package conf\n\nconst token = \""+madeUpToken+"\"\n")
	c.wantFindings("unsaved")
	c.Git("add", "conf.go")
	c.Write("conf.go", "package conf\n")
	text := c.wantFindings("secret", "--quick")
	testbed.Has(t, text, "conf.go line 3")
	testbed.Lacks(t, text, madeUpToken)
	c.shell("git commit -qm leak; git add conf.go")
	c.wantFindings("")
}

func TestAuditComparesTheTracker(t *testing.T) {
	t.Parallel()
	const rows = `# Tasks

## Phase 1

| ID | Task | Status | Output |
|---|---|---|---|
| 1.1 | Add the limiter | ✅ | pkg/limit.go |
| 1.2 | Test it | ✅ | Passed |
| 1.3 | Tune it | 🔄 | |
| 1.4 | Log refusals | ⏳ | |
| 1.5 | Ship it | ✅ | |
| 1.5 | Ship it | ❌ | |

## Phase 2

| ID | Task | Status | Output |
|---|---|---|---|
| 2.1 | Some day | ⏳ | |
`
	for _, saved := range []string{rows, "\ufeff" + strings.ReplaceAll(rows, "\n", "\r\n")} {
		c := newCoder(testbed.NewHome(t), "codex")
		c.Write("TASK_TRACKER.md", saved)
		c.session.Do(synth.Tasks(checkpoint.Task{Title: "1.2: test it", Status: checkpoint.InProgress}, checkpoint.Task{Title: "Tune it", Status: checkpoint.Completed}))
		text := c.wantFindings("tracker tracker tracker task tracker")
		testbed.Has(t, text, "pkg/limit.go does not exist", "list has it as in_progress", "list has it as completed", "1.4 Log refusals", "line 11 has it as completed")
		testbed.Lacks(t, text, "Some day")
	}
}

func TestAuditIsAnMCPTool(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "codex")
	c.session.Do(synth.Run("npm test", "1 failing", 1))
	testbed.Has(t, c.MCP("--agent", "codex").Call("audit", `{"quick":true}`), "the last check failed (npm test)")
}

func TestAuditFollowsNoLinkOutOfTheProject(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	outside := h.Write(h.Dir+"/diary.md", "| Task | Status |\n|---|---|\n| Feed the walrus | pending |\n")
	if err := os.Symlink(outside, h.Path("TASK_TRACKER.md")); err != nil {
		t.Skip(err)
	}
	result := h.Try("audit", "--quick")
	testbed.Lacks(t, result.Stdout, "walrus")
	testbed.Has(t, result.Stderr, "TASK_TRACKER.md")
}

func TestAuditKnowsOfACheckBeforeClear(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.Turn("Port the lexer.", "The tests pass.", synth.Edit("lexer.go"), synth.Run("go test ./...", "ok", 0))
	s.End(harness.Clear)
	s = h.Session("claude")
	s.Start(harness.Clear)
	h.Ckpt("audit", "--quick")
	s.Turn("Port the parser.", "Ported it.", synth.Edit("parser.go"))
	testbed.Has(t, h.Try("audit", "--quick").Stdout, "before the last edit", "go test")
}
