package codex_test

import (
	"testing"

	"ckpt/internal/session"
	tt "ckpt/internal/transcript/transcripttest"
)

func TestRequestsAndWork(t *testing.T) {
	t.Parallel()
	goal := func(objective, status string) string {
		return event(`"type":"thread_goal_updated","goal":{"objective":%q,"status":%q}`, objective, status)
	}
	started, complete := event(`"type":"task_started"`), event(`"type":"task_complete"`)
	for name, c := range map[string]struct{ lines, want []string }{
		"a goal is given once for each objective": {
			[]string{
				goal("Port it", "active"), started, user("<goal_context>Keep going</goal_context>"), goal("Port it", "active"), goal("Port it", "complete"), complete,
				user("/goal Test it"), goal("Test it", "active"), goal("Ship it", "active"), user("Ship it"),
			},
			[]string{"prompt: Port it", "end ok", "prompt: /goal Test it", "prompt: Ship it"},
		},
		"the apps' framing": {
			[]string{
				user("# Files mentioned by the user:\n\n## a.go: /proj/a.go\n\n## My request:\nSplit it"), user("## My request for Codex:\nJoin it"),
				user("# Background\nSlow.\n## My request:\nCache it"), user(`[$fix](/s/SKILL.md) "the cart"`), user("/compact"), user("$audit the login"),
			},
			[]string{"prompt: Split it", "prompt: Join it", `prompt: # Background\nSlow.\n## My request:\nCache it`, `prompt: $fix "the cart"`, "prompt: $audit the login"},
		},
		"edits by the shell and by MCP": {
			[]string{
				call("1", "exec_command", `{"cmd":"rm a.go","workdir":"api"}`), output("1", "Process exited with code 0\nOutput:\n"),
				call("2", "mcp__fs__write_file", `{"path":"b.go"}`),
				event(`"type":"mcp_tool_call_end","call_id":"2","invocation":{"tool":"write_file","arguments":{"path":"b.go"}},"result":{"Ok":{}}`), output("2", "Wrote"),
				call("3", "mcp__fs__write_file", `{"path":"c.go"}`), output("3", "Error: denied"),
				item(`"type":"CommandExecution","id":"4","command":["sh","-c","touch d.go"],"cwd":"file:///proj/my%20dir","exit_code":0`),
				item(`"type":"McpToolCall","id":"5","tool":"edit_file","arguments":{"path":"e.go"},"status":"completed"`),
			},
			[]string{"edit [/proj/api/a.go] deleted", "command [rm a.go] ok", "edit [/proj/b.go]", "edit [/proj/my dir/d.go]", "command [touch d.go] ok", "edit [/proj/e.go]"},
		},
		"a script's command runs until its item": {
			[]string{
				item(`"type":"AgentMessage"`), custom("1", "exec", `text(await tools.exec_command({cmd: "make"}))`), scriptOutput("1", "completed", `{"session_id":7,"output":""}`),
				item(`"type":"CommandExecution","id":"exec-1","process_id":"7","command":["make"],"exit_code":0`),
			},
			[]string{"started [make] job=7", "ended job=7", "command [make] ok"},
		},
		"a check that nobody looks at again ends, and a server does not": {
			[]string{
				call("1", "exec_command", `{"cmd":"make"}`), output("1", running),
				call("2", "exec_command", `{"cmd":"npm run dev"}`), output("2", "Process running with session ID 8\nOutput:\n"), complete, complete,
			},
			[]string{"started [make] job=7", "started [npm run dev] job=8", "end ok", "ended job=7", "end ok"},
		},
		"subagents": {
			[]string{
				started, call("1", "spawn_agent", `{"message":"Audit\nall of it"}`), event(`"type":"collab_agent_spawn_end","new_thread_id":"a","prompt":"Audit"`), output("1", `{"agent_id":"a"}`),
				line("response_item", `"type":"message","role":"user","content":[{"text":%q}]`, `<subagent_notification>{"agent_path":"a","status":{"completed":"x"}}</subagent_notification>`),
				call("2", "spawn_agent", `{"task_name":"kid","message":"Port"}`), item(`"type":"SubAgentActivity","id":"2","kind":"started","agent_path":"/root/kid"`),
				output("2", `{"task_name":"/root/kid"}`), item(`"type":"SubAgentActivity","kind":"completed","agent_path":"/root/kid"`),
			},
			[]string{"started [Audit] job=a delegated", "ended job=a", "started [Port] job=/root/kid delegated", "ended job=/root/kid"},
		},
		"a subagent's mail is not the agent's prose": {
			[]string{
				started, call("1", "spawn_agent", `{"message":"Audit"}`), output("1", `{"agent_id":"a"}`),
				line("response_item", `"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]`,
					`{"author":"a","recipient":"/root","content":"<subagent_notification>{\"agent_path\":\"a\",\"status\":{\"completed\":\"x\"}}</subagent_notification>"}`),
			},
			[]string{"started [Audit] job=a delegated", "ended job=a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			events := tt.Decode(t, agent, append([]string{line("session_meta", `"id":"t","cwd":"/proj"`)}, c.lines...)...)
			tt.Expect(t, tt.Except(events, session.Setting), c.want...)
		})
	}
}
