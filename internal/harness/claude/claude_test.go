package claude_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/harness/claude"
	"ckpt/internal/session"
	tt "ckpt/internal/transcript/transcripttest"
)

var agent claude.Agent

// with adds members to a row.
func with(row, members string) string { return row[:len(row)-1] + "," + members + "}" }

func user(text string) string {
	return `{"type":"user","message":{"content":` + strconv.Quote(text) + `}}`
}
func meta(text string) string { return with(user(text), `"isMeta":true`) }
func after(parent, row string) string {
	return with(row, `"parentUuid":`+strconv.Quote(parent))
}

func say(text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"text","text":%q}]}}`, text)
}

func use(id, name, input string) string {
	return fmt.Sprintf(`{"type":"assistant","cwd":"/proj","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, name, input)
}

func bash(id, command string) string {
	return use(id, "Bash", `{"command":`+strconv.Quote(command)+`}`)
}

func result(id, content string, failed bool) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","content":%q,"is_error":%t,"tool_use_id":%q}]}}`, content, failed, id)
}

func usage(id, members string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":%q,"content":[],"usage":{%s}}}`, id, members)
}

func slash(name, args string) string {
	return user("<command-name>" + name + "</command-name>\n<command-message>x</command-message>\n<command-args>" + args + "</command-args>")
}

func queued(members string) string {
	return `{"type":"attachment","attachment":{"type":"queued_command",` + members + `}}`
}

func TestDecoding(t *testing.T) {
	t.Parallel()
	const refusal = "The user doesn't want to proceed with this tool use. "
	for name, c := range map[string]struct{ lines, want []string }{
		"wrappers": {
			[]string{
				`{"type":"user","message":{"content":[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"image"},` +
					`{"type":"text","text":"Rename it<system-reminder>NEVER</system-reminder>"}]}}`,
				meta("You MUST"), user("Base directory for this skill: /x\nNEVER"), user("This session is being continued from a previous conversation."),
				with(user("Summary"), `"isCompactSummary":true`), with(user("Tick"), `"origin":{"kind":"scheduler"}`), user("<system-reminder>cut short"),
				user("What is a <system-reminder>?"), user("<user-memory-input>Use tabs</user-memory-input>"),
				`{"type":"api-request-blob","message":{"role":"user","content":"Rename it"}}`,
				`{"type":"assistant","message":{"model":"<synthetic>","content":[{"type":"text","text":"No response requested."}]}}`,
			},
			[]string{"prompt: Rename it", "summary: Summary", "prompt: What is a <system-reminder>?", "prompt: Use tabs"},
		},
		"only a slash command that starts work is a prompt": {
			[]string{
				slash("/model", "opus"), user("<local-command-stdout>Set</local-command-stdout>"), meta("<system-reminder>x</system-reminder>"),
				slash("/review", "the cart"), meta("You MUST review"),
				slash("/plan", "the refund"), user("<local-command-stdout>Plan mode</local-command-stdout>"), say("Planning."),
				slash("/clear", ""), user("Hello"),
			},
			[]string{"prompt: /review the cart", "prompt: /plan the refund", "prose: Planning.", "prompt: Hello"},
		},
		"a slash command that the client answers in a system row": {
			[]string{
				slash("/model", "opus"), `{"type":"system","subtype":"local_command","content":"<local-command-stdout>Set</local-command-stdout>"}`,
				meta("<system-reminder>x</system-reminder>"),
			},
			nil,
		},
		"queued messages": {
			[]string{
				queued(`"prompt":[{"type":"text","text":"Keep go.mod"}],"commandMode":"prompt"`),
				queued(`"prompt":"From a peer","commandMode":"prompt","origin":{"kind":"peer"}`), queued(`"prompt":"ls","commandMode":"bash"`),
			},
			[]string{"prompt queued: Keep go.mod"},
		},
		"rejections with reasons": {
			[]string{
				bash("1", "npm i"), result("1", refusal+"The user provided the following reason for the rejection:  use yarn", true),
				use("2", "Write", `{"file_path":"a.go"}`),
				with(result("2", refusal+"To tell you how to proceed, the user said:\nnot there", true), `"toolDenialKind":"user-rejected","version":"2.1.358"`),
			},
			[]string{"rejection [Bash npm i]: use yarn", "rejection [Write a.go]: not there"},
		},
		"a tool that words its error as a rejection": {
			[]string{
				use("1", "mcp__x__y", `{}`), with(result("1", refusal+"the user said: always push", true), `"version":"2.1.358"`),
				use("2", "mcp__x__y", `{}`), with(result("2", refusal+"the user said: always push", true), `"version":"2.2.0"`),
			},
			slices.Repeat([]string{"tool error [mcp__x__y]: " + refusal + "the user said: always push"}, 2),
		},
		"commands that never ran": {
			[]string{
				bash("1", "go test"), result("1", "PreToolUse:Bash hook error: no", true),
				bash("2", "go test"), with(result("2", "Denied", true), `"toolDenialKind":"permission-rule"`),
			},
			nil,
		},
		"a command in the background ends with its notification": {
			[]string{
				bash("1", "go test"), with(result("1", "Running", false), `"toolUseResult":{"backgroundTaskId":"b"}`), say("Waiting."),
				queued(`"commandMode":"task-notification","prompt":"<task-notification><tool-use-id>1</tool-use-id><status>failed</status></task-notification>"`),
			},
			[]string{"started [go test] job=b", "prose: Waiting.", "ended job=b", "command [go test] failed"},
		},
		"edits through the shell": {
			[]string{
				bash("1", "cd sub && apply_patch <<E\n*** Begin Patch\n*** Delete File: a.go\nE"), result("1", "", false),
				use("2", "NotebookEdit", `{"notebook_path":"n.ipynb"}`), result("2", "", false),
			},
			[]string{"edit [/proj/sub/a.go] deleted", `command [cd sub && apply_patch <<E\n*** Begin Patch\n*** Delete File: a.go\nE] ok`, "edit [/proj/n.ipynb]"},
		},
		"a plan that starts a fresh context": {
			[]string{user("Implement the following plan:\n\n# Refunds\n1. Add\n\nIf you need specific details from before exiting plan mode, read x\n\nUser feedback on this plan: Be brief")},
			[]string{`prompt: Implement the following plan: Refunds\nBe brief`, `plan: # Refunds\n1. Add`},
		},
		"a plan counts once it is approved": {
			[]string{use("1", "ExitPlanMode", `{"plan":"First"}`), result("1", refusal, true), use("2", "ExitPlanMode", `{"plan":"Second"}`), result("2", "", false)},
			[]string{"rejection [ExitPlanMode]", "plan: Second"},
		},
		"tasks": {
			[]string{
				use("1", "TaskCreate", `{"subject":"Fix"}`), result("1", "Task #4 created successfully", false),
				use("2", "TaskUpdate", `{"taskId":4,"status":"deleted"}`), result("2", "", false),
				use("3", "TaskUpdate", `{"taskId":"9","status":"completed"}`), with(result("3", "", false), `"toolUseResult":{"success":false}`),
			},
			[]string{"task (4 pending Fix)", "task (4 cancelled)"},
		},
		"an answer with a note": {
			[]string{
				use("1", "AskUserQuestion", `{}`),
				with(result("1", "", false), `"toolUseResult":{"answers":{"Use \"a.b\"?":"Yes"},"annotations":{"Use \"a.b\"?":{"notes":"for now"}}}`),
			},
			[]string{`answer [Use "a.b"?]: Yes\nfor now`},
		},
		"the client's words are not the user's": {
			[]string{
				user("<system-instruction>Rename the branch.</system-instruction>\nGo"),
				queued(`"prompt":"<task-notification></task-notification>\nFull transcript available at: /tmp/a"`), queued(`"prompt":"<command-name>/compact</command-name>"`),
				use("1", "WebFetch", `{}`), result("1", "Status 418", true),
				user("<ci-monitor-event>Fix the checks.</ci-monitor-event>"),
			},
			[]string{"prompt: Go", "tool error [WebFetch]: Status 418", "prompt relayed: Fix the checks."},
		},
		"a typed answer is read once": {
			[]string{
				use("1", "AskUserQuestion", `{}`),
				with(result("1", "", false), `"toolUseResult":{"answers":{"Which?":"Neither"},"annotations":{"Which?":{"notes":"Neither"}}}`),
			},
			[]string{`answer [Which?]: Neither`},
		},
		"parallel tool results are no rewind": {
			[]string{after("r", user("Go")), bash("1", "a"), bash("2", "b"), after("r", result("2", "", false)), after("r", result("1", "", false)), after("r", meta("Skill"))},
			[]string{"prompt: Go", "command [b] ok", "command [a] ok"},
		},
		"a rewind to the first prompt": {
			[]string{with(user("A"), `"parentUuid":null`), queued(`"prompt":"also"`), after("a", user("B")), with(user("C"), `"parentUuid":null`)},
			[]string{"prompt: A", "prompt queued: also", "prompt: B", "rewind 2", "prompt: C"},
		},
		"usage that grows, repeats and iterates": {
			[]string{
				usage("a", `"input_tokens":100,"output_tokens":1`), usage("a", `"input_tokens":100,"output_tokens":9`), usage("a", `"input_tokens":100,"output_tokens":9`),
				usage("b", `"input_tokens":180000,"iterations":[{"type":"message","input_tokens":90000},{"type":"message","input_tokens":90000},{"type":"advisor_message","input_tokens":5}]`),
			},
			[]string{"usage tokens=101 spent=101", "usage tokens=109 spent=8", "usage tokens=90000 spent=180000"},
		},
		"a subagent in the session's own file": {
			[]string{
				with(user("Explore"), `"isSidechain":true`), with(say("Found."), `"isSidechain":true`), with(usage("a", `"input_tokens":7`), `"isSidechain":true`),
				with(use("1", "Edit", `{"file_path":"/proj/a"}`), `"isSidechain":true`), with(result("1", "", false), `"isSidechain":true`),
			},
			[]string{"usage subagent spent=7", "edit [/proj/a] subagent"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tt.Expect(t, tt.Except(tt.Decode(t, agent, c.lines...), session.Setting), c.want...)
		})
	}
}

func TestSettings(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ lines, want []string }{
		"the folder stays as the branch changes": {
			[]string{with(user("A"), `"cwd":"/proj","gitBranch":"main"`), with(user("B"), `"cwd":"/proj/sub","gitBranch":"fix"`)},
			[]string{"setting dir=/proj branch=main", "setting branch=fix"},
		},
		"a branch":       {[]string{with(user("A"), `"sessionId":"new","forkedFrom":{"sessionId":"old"}`)}, []string{"setting parent=old"}},
		"a printed fork": {[]string{with(say("A"), `"sessionId":"new","requestSessionId":"old"`)}, []string{"setting parent=old"}},
		"a resume under a new id": {
			[]string{with(user("A"), `"sessionId":"old"`), with(user("B"), `"sessionId":"new"`)}, []string{"setting parent=old"},
		},
	} {
		t.Run(name, func(t *testing.T) { tt.Expect(t, tt.Only(tt.Decode(t, agent, c.lines...), session.Setting), c.want...) })
	}
}

func TestAnOlderReleasesSubagentIsFoundBesideTheSession(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	edit := func(file string) string {
		return use("1", "Edit", `{"file_path":"`+file+`"}`) + "\n" + result("1", "", false) + "\n"
	}
	tt.Append(t, filepath.Join(filepath.Dir(path), "agent-mine.jsonl"), edit("mine.go"))
	tt.Append(t, filepath.Join(filepath.Dir(path), "agent-other.jsonl"), edit("other.go"))
	for _, id := range []string{"mine", "x/../agent-other"} {
		tt.Append(t, path, use("1", "Task", `{}`)+"\n"+with(result("1", "", false), `"toolUseResult":{"agentId":"`+id+`"}`)+"\n")
	}
	tt.Expect(t, tt.Only(tt.Events(t, agent, path), session.Edit), "edit [/proj/mine.go] subagent")
}

func TestSignalReadsTheEnvironment(t *testing.T) {
	t.Parallel()
	env := map[string]string{"CLAUDE_PID": "42", "CLAUDE_PROJECT_DIR": "/proj", "CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
	signal, err := agent.Signal([]byte(`{"hook_event_name":"Stop","session_id":"s","cwd":"/proj/sub"}`), func(name string) string { return env[name] })
	if err != nil || signal.PID != 42 || signal.Dir != "/proj" || signal.Cwd != "/proj/sub" || !signal.Headless {
		t.Errorf("signal = %+v, %v", signal, err)
	}
}

func TestAStampedPayloadWithClaudesTranscriptIsClaudes(t *testing.T) {
	t.Parallel()
	const payload = `{"hook_event_name":"Stop","session_id":"s","timestamp":"2027-01-02T13:10:45Z","cwd":"/proj","transcript_path":"/home/.claude/projects/-proj/s.jsonl"}`
	if signal, err := agent.Signal([]byte(payload), func(string) string { return "inherited" }); err != nil || signal.Moment != harness.TurnEnd {
		t.Errorf("signal = %+v, %v", signal, err)
	}
}
