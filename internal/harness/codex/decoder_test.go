package codex_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"ckpt/internal/session"
	tt "ckpt/internal/transcript/transcripttest"
)

var quote = strconv.Quote

func line(kind, format string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":"2027-01-02T03:04:05Z","type":%q,"payload":{%s}}`, kind, fmt.Sprintf(format, args...))
}

func event(format string, args ...any) string { return line("event_msg", format, args...) }
func user(text string) string                 { return event(`"type":"user_message","message":%q`, text) }
func item(members string) string {
	return event(`"type":"item_completed","item":{%s}`, members)
}

func call(id, name, arguments string) string {
	return line("response_item", `"type":"function_call","name":%q,"arguments":%q,"call_id":%q`, name, arguments, id)
}

func custom(id, name, input string) string {
	return line("response_item", `"type":"custom_tool_call","name":%q,"input":%q,"call_id":%q`, name, input, id)
}

func output(id, text string) string {
	return line("response_item", `"type":"function_call_output","call_id":%q,"output":%q`, id, text)
}

func scriptOutput(id, status, printed string) string {
	return line("response_item", `"type":"custom_tool_call_output","call_id":%q,"output":[{"text":%q},{"text":%q}]`,
		id, "Script "+status+"\nWall time 0.1 seconds\nOutput:\n", printed)
}

func makeEnded(exitCode int) string {
	return event(`"type":"exec_command_end","call_id":"1","command":["/bin/zsh","-lc","make"],"aggregated_output":"typed","exit_code":%d`, exitCode)
}

func usage(total, last int) string {
	return event(`"type":"token_count","info":{"total_token_usage":{"total_tokens":%d},"last_token_usage":{"total_tokens":%d}}`, total, last)
}

const (
	patch   = "*** Begin Patch\n*** Update File: a.go\n@@\n-x\n+*** Add File: no\n*** End Patch"
	running = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"
)

func TestDecoding(t *testing.T) {
	t.Parallel()
	started, completed := event(`"type":"task_started"`), event(`"type":"task_complete"`)
	for name, c := range map[string]struct{ lines, want []string }{
		"a typed record before the output": {
			[]string{call("1", "exec_command", `{"cmd":"make"}`), makeEnded(2), output("1", "Process exited with code 2\nOutput:\nraw")},
			[]string{"command [make] failed: typed"},
		},
		"a typed record after the output": {
			[]string{call("1", "shell_command", `{"command":"make"}`), output("1", "Exit code: 0\nOutput:\nraw"), makeEnded(0)},
			[]string{"command [make] ok: raw"},
		},
		"a command that is polled until it ends": {
			[]string{
				call("1", "exec_command", `{"cmd":"make"}`), output("1", running),
				call("2", "write_stdin", `{"session_id":7}`), output("2", running),
				call("3", "write_stdin", `{"session_id":7}`), output("3", "Process exited with code 1\nOutput:\nbroke"), makeEnded(1),
			},
			[]string{"started [make] job=7", "ended job=7", "command [make] failed: broke"},
		},
		"a command that ends between polls": {
			[]string{
				call("1", "exec_command", `{"cmd":"make"}`), output("1", running), makeEnded(130),
				call("2", "write_stdin", `{"session_id":7}`), output("2", "Process exited with code 130\nOutput:\n"),
			},
			[]string{"started [make] job=7", "ended job=7", "command [make] interrupted: typed"},
		},
		"a header in the output itself": {
			[]string{call("1", "exec_command", `{"cmd":"make"}`), output("1", "Process exited with code 0\nOutput:\nExit code: 1\nOutput:\nx")},
			[]string{`command [make] ok: Exit code: 1\nOutput:\nx`},
		},
		"a long file that is only shown": {
			[]string{
				call("1", "exec_command", `{"cmd":"cat a"}`), output("1", "Process exited with code 0\nOutput:\n"+strings.Repeat("\n", 600)),
				call("2", "exec_command", `{"cmd":"cat a b"}`), output("2", "Process exited with code 1\nOutput:\n"+strings.Repeat("a", 600)+" no b"),
			},
			[]string{"command [cat a] ok", "command [cat a b] failed: " + strings.Repeat("a", 600) + " no b"},
		},
		"commands that did not run to their end": {
			[]string{
				call("1", "shell", `{"command":["git","commit","-m","it's done"]}`), output("1", "failed in sandbox: denied"),
				call("2", "exec_command", `{"cmd":"make"}`), output("2", "aborted by user after 2s"),
				call("3", "exec_command", `{"cmd":"rm x"}`), output("3", "exec command rejected by user"),
				item(`"type":"CommandExecution","id":"4","command":["bash","-c","rm y"],"status":"declined"`),
			},
			[]string{`command [git commit -m 'it'\''s done'] failed: failed in sandbox: denied`, "command [make] interrupted", "rejection [rm x]", "rejection [rm y]"},
		},
		"a patch through the shell": {
			[]string{
				call("1", "exec_command", `{"workdir":"sub","cmd":`+quote("apply_patch <<'EOF'\n"+patch+"\nEOF")+`}`), output("1", "Exit code: 0\nOutput:\nSuccess."),
				custom("2", "apply_patch", patch), output("2", "apply_patch verification failed: no such line"),
			},
			[]string{"edit [/proj/sub/a.go]"},
		},
		"typed patches": {
			[]string{
				custom("1", "apply_patch", patch),
				event(`"type":"patch_apply_end","call_id":"1","success":true,"changes":{"/proj/b":{"type":"delete"},"/proj/a":{"type":"update","move_path":"/proj/c"}}`),
				output("1", "Exit code: 0\nOutput:\nSuccess."),
				item(`"type":"FileChange","id":"2","status":"failed","changes":{"/proj/d":{"type":"add"}}`),
				item(`"type":"FileChange","id":"3","status":"declined","changes":{"/proj/e":{"type":"add"}}`),
			},
			[]string{"edit [/proj/a] deleted", "edit [/proj/b] deleted", "edit [/proj/c]", "rejection [apply_patch /proj/e]"},
		},
		"scripts with no typed record": {
			[]string{
				item(`"type":"SubAgentActivity"`),
				custom("1", "exec", "// it's a test\nconst c = 'go test \\'./x\\''; /* {cmd: \"no\"} */ const r = await tools.exec_command({cmd: c}); text(r.output)"),
				scriptOutput("1", "completed", "FAIL"),
				custom("2", "exec", "const p = String.raw`"+patch+"`; await tools.apply_patch(p)"), scriptOutput("2", "completed", "{}"),
				custom("3", "exec", "await tools.apply_patch("+quote(patch)+")"), scriptOutput("3", "failed", "Script error"),
				custom("4", "exec", "await tools.update_plan({plan: [{status: 'completed', step: `Fix`}, {step: \"Sh\\u0069p\", status: 'odd'},]})"),
			},
			[]string{"command [go test './x']: FAIL", "edit [/proj/a.go]", "tasks (completed Fix) (pending Ship)"},
		},
		"an item that lands after its script": {
			[]string{
				item(`"type":"UserMessage","content":[{"text":"Go"}]`), custom("1", "exec", `tools.exec_command({cmd:"make"})`), scriptOutput("1", "completed", ""),
				item(`"type":"CommandExecution","id":"exec-1","command":["bash","-lc","make"],"exit_code":3`),
			},
			[]string{"prompt: Go", "command [make] failed"},
		},
		"a message in both forms, and one that is really sent twice": {
			[]string{user("yes"), item(`"type":"UserMessage","content":[{"text":"yes"}]`), user("yes"), user("yes")},
			[]string{"prompt: yes", "prompt: yes", "prompt: yes"},
		},
		"wrappers": {
			[]string{
				user("# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\nRename it\n"),
				user("# AGENTS.md instructions for /proj\nNEVER"), user("<skill>\nNEVER</skill>"), user(`<hook_prompt id="1">Go on</hook_prompt>`),
				user("Why is <skill> escaped?"),
			},
			[]string{"prompt: Rename it", "prompt: Why is <skill> escaped?"},
		},
		"a rollback counts messages and a rewind turns": {
			[]string{started, user("A"), completed, started, user("B"), user("also C"), completed, event(`"type":"thread_rolled_back","num_turns":2`)},
			[]string{"prompt: A", "end ok", "prompt: B", "prompt queued: also C", "end ok", "rewind 1"},
		},
		"turns that do not finish": {
			[]string{started, user("A"), event(`"type":"turn_aborted"`), started, completed, started, user("B"), event(`"type":"task_complete","error":{"message":"x"}`)},
			[]string{"prompt: A", "end interrupted", "prompt: B", "end failed"},
		},
		"a plan counts once it is approved": {
			[]string{
				item(`"type":"Plan","text":"First"`), user("Shorter"), item(`"type":"Plan","text":"Second"`), user("Implement the plan."),
				user("PLEASE IMPLEMENT THIS PLAN:\nThird"),
			},
			[]string{"prose: First", "prompt: Shorter", "prose: Second", "prompt: Implement the plan.", "plan: Second", "prompt: Implement the plan.", "plan: Third"},
		},
		"repeated usage": {
			[]string{event(`"type":"token_count","info":null`), usage(90, 90), usage(90, 90), usage(180, 90), usage(180, 5)},
			[]string{"usage tokens=90 spent=90", "usage tokens=90 spent=90", "usage tokens=5"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			events := tt.Decode(t, agent, append([]string{line("session_meta", `"id":"t","cwd":"/proj"`)}, c.lines...)...)
			tt.Expect(t, tt.Except(events, session.Setting), c.want...)
		})
	}
}

func TestOnlyTheLatestCommandsLeftRunningAreAwaited(t *testing.T) {
	const count = 40
	var started, polls []string
	for i := 1; i <= count; i++ {
		id := fmt.Sprint(i)
		started = append(started, call(id, "exec_command", `{"cmd":"make `+id+`"}`), output(id, "Process running with session ID "+id+"\nOutput:\n"))
		polls = append(polls, call("poll"+id, "write_stdin", `{"session_id":`+id+`}`), output("poll"+id, "Process exited with code 1\nOutput:\n"))
	}
	ended := tt.Only(tt.Decode(t, agent, append(started, polls...)...), session.Command)
	if len(ended) != 12 || ended[0].Subject != "make 29" || ended[11].Outcome != session.Failed {
		t.Errorf("got %q", tt.Describe(ended))
	}
}

func TestTheOldestRolloutsNameTheirFolderInAMessage(t *testing.T) {
	t.Parallel()
	tt.Expect(t, tt.Decode(t, agent,
		`{"type":"message","role":"user","content":[{"text":"<environment_context><cwd>/proj</cwd></environment_context>"}]}`,
		`{"type":"message","role":"assistant","content":[{"text":"Hello."}]}`,
		`{"type":"local_shell_call","call_id":"1","action":{"command":["apply_patch",`+quote(patch)+`]}}`,
		`{"type":"function_call_output","call_id":"1","output":`+quote(`{"output":"","metadata":{"exit_code":0}}`)+`}`,
	), "setting dir=/proj", "prose: Hello.", "edit [/proj/a.go]")
}
