package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

// Other clients run the hooks in Claude Code's settings and in its plugins.
func TestClientsThatBorrowClaudesHooksLeaveNoTrace(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	earlier := h.Session("claude")
	earlier.Turn("Add a health endpoint.", "Added it.")
	earlier.End("")
	state := func() string { return h.Ckpt("list", "--json") + h.Ckpt("status", "--json") }
	before := state()

	// These are written from the documentation of Cursor, VS Code and Devin CLI.
	payloads := []string{
		`{"hook_event_name":"sessionStart","conversation_id":"c","cursor_version":"2.4","workspace_roots":["/home/dev/proj"]}`,
		`{"hook_event_name":"SessionStart","session_id":"c","conversation_id":"c","source":"startup","cwd":"/home/dev/proj"}`,
		`{"hook_event_name":"SessionStart","session_id":"v","timestamp":"2027-01-02T13:10:45Z","source":"new","cwd":"/home/dev/proj",
			"transcript_path":"/storage/GitHub.copilot-chat/transcripts/v.jsonl"}`,
		`{"hook_event_name":"SessionStart","session_id":"d","source":"startup"}`,
		`{"hook_event_name":"SessionStart","source":"startup"}`,
	}
	recorded, _ := filepath.Glob(filepath.Join(testbed.Root(), "internal/harness/agents/testdata/borrowed/*.json"))
	if len(recorded) == 0 {
		t.Fatal("there are no recorded payloads")
	}
	for _, path := range recorded {
		data, err := os.ReadFile(path)
		expect.OK(t, err)
		payloads = append(payloads, string(data))
	}
	here := strings.NewReplacer("/home/dev/proj", filepath.ToSlash(h.Project), "python3 -B test_calc.py", "git reset --hard")
	borrower := h.With("CLAUDE_PROJECT_DIR="+h.Project, "DEVIN_PROJECT_DIR="+h.Project)
	deliver := func(agent, payload string) {
		expect.Equal(t, borrower.Exec(here.Replace(payload), testbed.Binary("ckpt-hook"), "--agent", agent), testbed.Result{})
	}
	for _, payload := range payloads {
		deliver("claude", payload)
		deliver("auto", payload)
	}
	deliver("claude", `{"hook_event_name":"SessionStart","session_id":"x","cwd":"/home/dev/proj","transcript_path":"/home/.codex/sessions/rollout-1.jsonl"}`)
	expect.Equal(t, state(), before)
	testbed.Lacks(t, h.Try("doctor").Stdout, "payload")
}
