package gemini_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/harness/gemini"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

var agent gemini.Agent

const (
	header   = `{"sessionId":"s1","projectHash":"00"}`
	touched  = `{"$set":{"lastUpdated":"2027-01-02T03:04:05Z"}}`
	reopened = `{"$set":{"sessionId":"s1"}}`
	removed  = `{"$patch":{"removeIds":["1"]}}`
	canned   = `{"id":"c","type":"gemini","content":[{"text":"Got it."}]}`
)

func user(id, text string) string {
	return fmt.Sprintf(`{"id":%q,"type":"user","content":[{"text":%q}]}`, id, text)
}

func reply(id, members string) string {
	return fmt.Sprintf(`{"id":%q,"type":"gemini","content":"",%s}`, id, members)
}

func call(name, args, status, field, text string) string {
	return fmt.Sprintf(`{"name":%q,"args":%s,"status":%q,"result":[{"functionResponse":{"response":{%q:%q}}}]}`, name, args, status, field, text)
}

func shell(command, status, output string) string {
	return call("run_shell_command", fmt.Sprintf(`{"command":%q}`, command), status, "output", output)
}

func calls(id string, calls ...string) string {
	return reply(id, `"toolCalls":[`+strings.Join(calls, ",")+`]`)
}

func TestDecoding(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ lines, want []string }{
		"calls that finish one by one": {
			[]string{
				reply("1", `"tokens":null`), reply("1", `"tokens":{"total":9}`),
				calls("1", shell("a", "executing", ""), shell("b", "success", "Output: (empty)")),
				calls("1", shell("a", "success", "Output: x\nExit Code: 2\nProcess Group PGID: 1"), shell("b", "success", "Output: (empty)")),
			},
			[]string{"usage tokens=9 spent=9", "command [b] ok", "command [a] failed: x"},
		},
		"outcomes": {
			[]string{calls("1",
				shell("old", "success", "Command: old\nDirectory: (root)\nOutput: x\nError: (none)\nExit Code: 0\nSignal: (none)\nProcess Group PGID: 1"),
				shell("quoting", "success", "Output: Exit Code: 1\nfine\nProcess Group PGID: 1"),
				shell("killed", "success", "Output: x\nSignal: 9"), shell("slow", "cancelled", ""),
				shell("serve", "success", "Command moved to background (PID: 2)."),
				call("replace", `{"file_path":"a"}`, "cancelled", "error", "[Operation Cancelled] Reason: User denied execution."),
				call("replace", `{"file_path":"b"}`, "error", "error", "no match"),
			)},
			[]string{
				"command [old] ok: x", `command [quoting] ok: Exit Code: 1\nfine`, "command [killed] failed: x", "command [slow] interrupted",
				"started [serve] job=2", "rejection [replace a]",
			},
		},
		"a summary without its tag": {
			[]string{user("1", "Go"), touched, reopened, user("2", "We fixed it."), canned, user("3", "Go"), removed, touched, user("4", "Next")},
			[]string{"prompt: Go", "compaction", "summary: We fixed it.", "prompt: Next"},
		},
		"a summary after the model's reasoning": {
			[]string{reopened, user("2", "Let me see.\n<state_snapshot>x</state_snapshot>"), canned, removed, user("3", "What is <state_snapshot>?")},
			[]string{"compaction", "summary: x", "prompt: What is <state_snapshot>?"},
		},
		"a resume that rewrites nothing": {
			[]string{user("1", "Go"), touched, reopened, user("2", "Again"), touched},
			[]string{"prompt: Go", "prompt: Again"},
		},
		"a resume that drops notices": {[]string{user("1", "Go"), reopened, removed, touched}, []string{"prompt: Go"}},
		"rewinds": {
			[]string{
				user("1", "A"), reply("r", `"thoughts":[]`), user("2", "B"), user("2", "B"), user("3", "C"),
				`{"$rewindTo":"3"}`, `{"$rewindTo":"unknown"}`, user("4", "D"), `{"$rewindTo":"r"}`, `{"$undo":1}`,
			},
			[]string{"prompt: A", "prompt: B", "prompt: C", "rewind 1", "prompt: D", "rewind 2", "unknown [$undo]"},
		},
		"what the client adds": {
			[]string{
				`{"id":"1","type":"user","content":[{"text":"Explain @a.md"},{"text":"\n--- Content from referenced files ---"},{"text":"NEVER"}]}`,
				`{"id":"2","type":"user","content":[{"text":"You MUST review"}],"displayContent":"/review"}`,
				user("3", "Please continue."), user("4", "I ran the following shell command:\n```sh\nmake\n```\n\nThis produced the following result:\n```\nbuilt\n```"),
			},
			[]string{"prompt: Explain @a.md", "prompt: /review", "command [make]: built"},
		},
	} {
		t.Run(name, func(t *testing.T) { tt.Expect(t, tt.Decode(t, agent, c.lines...), c.want...) })
	}
}

func TestProjectAndSubagentsAreFoundBesideTheLog(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path := filepath.Join(dir, "chats", "session-1.jsonl")
	tt.Append(t, filepath.Join(dir, ".project_root"), "/proj\n")
	tt.Append(t, path, header+"\n"+user("1", "Go")+"\n")
	tt.Append(t, filepath.Join(dir, "chats", "s1", "kid.jsonl"),
		`{"sessionId":"kid","projectHash":"00"}`+"\n"+user("1", "Write")+"\n"+calls("2", call("write_file", `{"file_path":"a"}`, "success", "output", ""))+"\n")
	tt.Expect(t, tt.Events(t, agent, path), "setting dir=/proj", "prompt: Go", "edit [/proj/a] subagent")
}

func TestAnOlderReleasesDocumentIsReadAsItIsRewritten(t *testing.T) {
	t.Parallel()
	path, follower := filepath.Join(t.TempDir(), "session-1.json"), tt.Follow(agent)
	messages := []string{user("1", "Go"), calls("2", shell("make", "success", "Output: built"))}
	for n := range messages {
		var document bytes.Buffer
		expect.OK(t, json.Indent(&document, []byte(`{"sessionId":"s1","projectHash":"00","messages":[`+strings.Join(messages[:n+1], ",")+`]}`), "", "  "))
		expect.OK(t, os.WriteFile(path, document.Bytes(), 0o600))
		follower.Sync(t, path)
	}
	tt.Expect(t, follower.Events, "prompt: Go", "command [make] ok: built")
	if _, err := transcript.Identify(path, []harness.Agent{agent}); err != nil {
		t.Error(err)
	}

	tt.Append(t, path+"l", header+"\n"+user("1", "Go")+"\n"+user("3", "Resumed")+"\n")
	follower.Sync(t, path)
	tt.Expect(t, tt.Only(follower.Events, session.Prompt), "prompt: Go", "prompt: Resumed")
}
