package gemini_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

func TestAHooksRetryIsNoPrompt(t *testing.T) {
	t.Parallel()
	tt.Expect(t, tt.Decode(t, agent, user("1", "Go"),
		`{"id":"2","type":"user","content":[{"text":"Lint first"}],"displayContent":[{"text":"Go"}]}`,
		`{"id":"3","type":"warning","content":"Agent execution blocked: Test first"}`, user("4", "Test first"),
		`{"id":"5","type":"user","content":[{"text":"Go"},{"text":"<hook_context>x</hook_context>"}],"displayContent":[{"text":"Go"}]}`,
		`{"id":"6","type":"warning","content":"Agent execution blocked: No secrets"}`, user("7", "Stop"), user("8", "/compress"),
	), "prompt: Go", "prompt: Go", "prompt: Stop")
}

func TestEditsAndJobs(t *testing.T) {
	t.Parallel()
	shell := func(command, output string) string {
		return call("run_shell_command", `{"command":"`+command+`","dir_path":"/proj"}`, "success", "output", output)
	}
	var lines []string
	for i, c := range []string{
		shell("sed -i s/a/b/ a.go", "Output: (empty)"), call("mcp_fs_write_file", `{"path":"/proj/b.go"}`, "success", "output", ""),
		shell("serve", "Command is running in background. PID: 41. Initial output:"), shell("make", "Command moved to background (PID: 42)."),
		call("list_background_processes", "{}", "success", "output", "- [PID 41] RUNNING: `serve`\n- [PID 42] EXITED: `make` (Exit Code: 0)"),
		shell("kill 41", "Output: (empty)"),
	} {
		lines = append(lines, reply(string(rune('a'+i)), `"toolCalls":[`+c+`]`))
	}
	tt.Expect(t, tt.Except(tt.Decode(t, agent, lines...), session.Command),
		"edit [/proj/a.go]", "edit [/proj/b.go]", "started [serve] job=41", "started [make] job=42", "ended job=42", "ended job=41")
}

func TestADocumentWithSortedKeysAndAnyIndent(t *testing.T) {
	t.Parallel()
	messages := slices.Repeat([]any{map[string]any{"type": "info", "content": "x"}}, 40)
	messages = append(messages, map[string]any{"id": "1", "type": "user", "content": []any{map[string]any{"text": "Go"}}})
	document := map[string]any{"sessionId": "s", "projectHash": "00", "lastUpdated": "2027-01-02T03:04:05Z", "messages": messages}
	for _, indent := range []string{"  ", "\t", "    ", ""} {
		text, err := json.MarshalIndent(document, "", indent)
		if indent == "" {
			text, err = json.Marshal(document)
		}
		expect.OK(t, err)
		path := filepath.Join(t.TempDir(), "session-1.json")
		tt.Append(t, path, string(text)+"\n")
		_, err = transcript.Identify(path, []harness.Agent{agent})
		expect.OK(t, err)
		tt.Expect(t, tt.Events(t, agent, path), "prompt: Go")
	}
}
