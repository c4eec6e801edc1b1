package claude_test

import "testing"

func returned(id, result string) string {
	return with(`{"type":"user","message":{"content":[{"type":"tool_result","content":"","tool_use_id":"`+id+`"}]}}`, `"toolUseResult":`+result)
}

func TestWork(t *testing.T) {
	scenarios{
		"edits by the shell and by MCP": {
			[]string{
				bash("1", "cd web && touch a.ts /tmp/b && npm test && rm c.ts"), result("1", "Exit code 1", true),
				bash("2", "rm gone.go"), result("2", "Exit code 1", true),
				use("3", "mcp__fs__edit_file", `{"path":"d.go"}`), result("3", "", false),
				use("4", "mcp__fs__edit_file", `{"path":"e.go"}`), result("4", "no match", true),
			},
			[]string{
				"edit [/proj/web/a.ts]", "command [cd web && touch a.ts /tmp/b && npm test && rm c.ts] failed",
				"command [rm gone.go] failed", "edit [/proj/d.go]", "tool error [mcp__fs__edit_file]: no match",
			},
		},
		"commands in the background": {
			[]string{
				bash("1", "npm run dev"), result("1", "Command running in background with ID: b1. Output is elsewhere", false),
				bash("2", "make"), returned("2", `{"backgroundTaskId":"b2"}`),
				use("3", "TaskOutput", `{"task_id":"b2"}`), result("3", "<status>running</status>", false),
				use("4", "BashOutput", `{"bash_id":"b2"}`), result("4", "<status>completed</status><exit_code>2</exit_code><stderr>broke</stderr>", false),
				use("5", "TaskStop", `{"task_id":"b1"}`), returned("5", "{}"),
			},
			[]string{
				"started [npm run dev] job=b1", "started [make] job=b2", "ended job=b2", "command [make] failed: broke",
				"ended job=b1", "command [npm run dev] interrupted",
			},
		},
		"subagents": {
			[]string{
				use("1", "Agent", `{"description":"Audit"}`), returned("1", `{"status":"async_launched","agentId":"a1"}`),
				operation("enqueue", "<task-notification><task-id>a1</task-id><status>completed</status></task-notification>"),
				use("2", "Agent", `{"description":"Port"}`), returned("2", `{"status":"teammate_spawned","name":"kim"}`),
				user(`<teammate-message teammate_id="kim">{"type":"idle_notification","from":"kim"}</teammate-message>`),
				use("3", "Task", `{"description":"Lost"}`), user("Next"),
			},
			[]string{
				"started [Audit] job=1 delegated", "ended job=1", "started [Audit] job=a1 delegated", "ended job=a1",
				"started [Port] job=2 delegated", "ended job=2", "started [Port] job=kim delegated", "ended job=kim",
				"started [Lost] job=3 delegated", "ended job=3", "prompt: Next",
			},
		},
	}.run(t)
}
