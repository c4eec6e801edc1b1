package copilot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/harness/copilot"
	"ckpt/internal/testbed/expect"
	tt "ckpt/internal/transcript/transcripttest"
)

var agent = copilot.Agent{}

type env map[string]string

func (e env) signal(t *testing.T, payload string) harness.Signal {
	t.Helper()
	signal, err := agent.Signal([]byte(payload), func(name string) string { return e[name] })
	expect.OK(t, err)
	return signal
}

const start = `{"sessionId":"s","timestamp":1,"cwd":"/proj","source":"new"}`

func TestOnlyTheClientsOwnSessionsCount(t *testing.T) {
	t.Parallel()
	for _, signal := range []harness.Signal{
		env{}.signal(t, `{"hook_event_name":"SessionStart","session_id":"s","timestamp":"2027-01-02T13:10:39Z","cwd":"/proj","source":"new"}`),
		env{}.signal(t, `{"hookEventName":"SessionStart","sessionId":"s","cwd":"/proj","source":"new"}`),
		env{"COPILOT_DETACHED_SESSION": "1"}.signal(t, start),
	} {
		expect.Equal(t, signal.Moment, harness.Other)
	}
	if _, err := agent.Signal([]byte(`{"sessionId":"../x","source":"new"}`), func(name string) string { return env{"HOME": "/home"}[name] }); err == nil {
		t.Error("a session outside the client's folder was accepted")
	}
}

func TestHowASessionIsRun(t *testing.T) {
	t.Parallel()
	home, pid := t.TempDir(), os.Getpid()
	dir := filepath.Join(home, "session-state", "s")
	tt.Append(t, filepath.Join(dir, "inuse.0.lock"), "")
	tt.Append(t, filepath.Join(dir, fmt.Sprintf("inuse.%d.lock", pid)), "")
	facts := func(s harness.Signal) []any { return []any{s.Session, s.PID, s.Headless, s.Cause, s.CanNotify} }
	plain, terminal := env{"COPILOT_HOME": home}, env{"COPILOT_HOME": home, "COPILOT_LOADER_PID": strconv.Itoa(pid)}

	expect.Equal(t, facts(plain.signal(t, start)), []any{"s", pid, false, harness.Startup, false}) // Inside an editor.
	tt.Append(t, filepath.Join(dir, "workspace.yaml"), "id: s\r\nclient_name: github/cli\r\n")
	expect.Equal(t, facts(plain.signal(t, start)), []any{"s", pid, true, harness.Startup, false})
	expect.Equal(t, facts(terminal.signal(t, start)), []any{"s", pid, false, harness.Clear, true})

	nested := terminal.signal(t, `{"sessionId":"b","parentAgentId":"a","toolName":"powershell","toolArgs":"{\"command\":\"rm x\"}"}`)
	expect.Equal(t, []any{nested.Session, nested.Subagent, nested.Command, nested.PowerShell}, []any{"s", true, "rm x", true})
}

func row(kind, data string) string { return fmt.Sprintf(`{"type":%q,"data":{%s}}`, kind, data) }

// These follow the client's published schema.
func TestRecordsThatNoRecordingHas(t *testing.T) {
	t.Parallel()
	tt.Expect(t, tt.Decode(t, agent,
		row("user.message", `"content":"Never stop","source":"skill-pdf"`),
		row("user.message", `"content":"Keep going","isAutopilotContinuation":true`),
		row("tool.execution_start", `"toolCallId":"1","toolName":"edit","arguments":{"path":"/a.go"}`),
		row("permission.completed", `"toolCallId":"1","result":{"kind":"denied-interactively-by-user","feedback":"Not that file"}`),
		row("tool.execution_complete", `"toolCallId":"1","success":false`),
		row("tool.execution_start", `"toolCallId":"2","toolName":"apply_patch","arguments":"*** Begin Patch\n*** Delete File: /b.go\n*** End Patch"`),
		row("tool.execution_complete", `"toolCallId":"2","success":true`),
		row("session.compaction_complete", `"success":false`),
		row("tool.execution_start", `"toolCallId":"3","toolName":"bash","arguments":{"command":"npm start"}`),
		row("tool.execution_complete", `"toolCallId":"3","success":true,"result":{"content":"up\n<command started in background with shellId: 7>"}`),
		row("session.resume", ""),
	), "rejection [edit /a.go]: Not that file", "edit [/b.go] deleted", "started [npm start] job=7", "ended job=7")
}

func TestOnlySavingIsPermitted(t *testing.T) {
	t.Parallel()
	for tool, want := range map[string]string{
		"ckpt/" + harness.SaveTool: `{"behavior":"allow"}` + "\n", "ckpt/" + harness.PinTool: "", "ckpt/recall": "", "other/" + harness.SaveTool: "", "bash": "",
	} {
		signal := env{}.signal(t, fmt.Sprintf(`{"hookName":"permissionRequest","sessionId":"s","toolInput":{"toolName":"ckpt/workflow_checkpoint_save"},"toolName":%q}`, tool))
		expect.Equal(t, string(agent.Encode(signal, harness.Reply{})), want)
	}
}
