package synth

import (
	"fmt"

	"ckpt/internal/checkpoint"
)

type codex struct {
	*Session
	ordinal, total int
	// messages holds how many the user sent in each turn.
	messages []int
}

func (c *codex) row(kind, format string, args ...any) {
	c.line(`{"timestamp":%s,"ordinal":%d,"type":%q,"payload":{%s}}`, c.stamp(), c.ordinal, kind, fmt.Sprintf(format, args...))
	c.ordinal++
}

func (c *codex) item(format string, args ...any) {
	c.row("event_msg", `"type":"item_completed","thread_id":%s,"item":{%s}`, quote(c.ID), fmt.Sprintf(format, args...))
}

func (c *codex) message(role, part, text string) {
	c.row("response_item", `"type":"message","role":%q,"content":[{"type":%q,"text":%s}]`, role, part, quote(text))
}

// script writes a call in code mode, with the items of its inner calls before its output.
func (c *codex) script(source, output string, items func()) {
	id := c.newID("call_")
	c.row("response_item", `"type":"custom_tool_call","call_id":%s,"name":"exec","input":%s`, id, quote("text(await tools."+source+");"))
	items()
	c.row("response_item", `"type":"custom_tool_call_output","call_id":%s,"output":[{"type":"input_text","text":"Script completed\nWall time 0.1 seconds\nOutput:\n"},{"type":"input_text","text":%s}]`,
		id, quote(output))
	c.usage()
}

func (c *codex) open() {
	client := `"originator":"codex-tui","source":"vscode"`
	if c.Headless {
		client = `"originator":"codex_exec","source":"exec"`
	}
	c.row("session_meta", `"session_id":%s,"id":%[1]s,"cwd":%s,%s,"cli_version":"0.177.4","history_mode":"paginated","git":{"branch":"main"}`,
		quote(c.ID), quote(c.Dir), client)
	c.message("user", "input_text", "# AGENTS.md instructions for "+c.Dir+"\n\n<INSTRUCTIONS>\nYou MUST follow the house style.\n</INSTRUCTIONS>")
}

func (c *codex) prompt(text string) {
	c.row("event_msg", `"type":"task_started","model_context_window":258400`)
	c.row("turn_context", `"cwd":%s,"model":%q`, quote(c.Dir), c.Model)
	c.messages = append(c.messages, 0)
	c.queue(text)
}

func (c *codex) queue(text string) {
	if n := len(c.messages); n > 0 {
		c.messages[n-1]++
	}
	c.message("user", "input_text", text)
	c.item(`"type":"UserMessage","id":%s,"content":[{"type":"text","text":%s}]`, c.newID(""), quote(text))
}

func (c *codex) say(text string) {
	c.item(`"type":"AgentMessage","id":%s,"content":[{"type":"Text","text":%s}]`, c.newID("msg_"), quote(text))
	c.message("assistant", "output_text", text)
	c.usage()
}

func (c *codex) ask(question, answer string) {
	id := c.newID("call_")
	c.row("response_item", `"type":"function_call","name":"request_user_input","arguments":%s,"call_id":%s`,
		quote(`{"questions":[{"id":"q","question":`+quote(question)+`}]}`), id)
	c.row("response_item", `"type":"function_call_output","call_id":%s,"output":%s`, id, quote(`{"answers":{"q":{"answers":[`+quote(answer)+`]}}}`))
	c.usage()
}

func (c *codex) edit(path string) {
	c.script("apply_patch("+quote("*** Begin Patch\n*** Update File: "+path+"\n@@\n-a\n+b\n*** End Patch\n")+")", "{}", func() {
		c.item(`"type":"FileChange","id":%s,"changes":{%s:{"type":"update","unified_diff":"@@ -1 +1 @@\n-a\n+b\n","move_path":null}},"status":"completed"`,
			c.newID("exec-"), quote(path))
	})
}

func (c *codex) run(command, output string, exitCode int) {
	status := "completed"
	if exitCode != 0 {
		status = "failed"
	}
	c.script("exec_command({cmd: "+quote(command)+"})", fmt.Sprintf(`{"exit_code":%d,"output":%s}`, exitCode, quote(output)), func() {
		c.item(`"type":"CommandExecution","id":%s,"command":["/bin/bash","-lc",%s],"cwd":%s,"status":%q,"aggregated_output":%s,"exit_code":%d`,
			c.newID("exec-"), quote(command), quote("file://"+c.Dir), status, quote(output), exitCode)
	})
}

func (c *codex) read(path, content string) {
	c.script("mcp__files__read({path: "+quote(path)+"})", content, func() {
		c.item(`"type":"McpToolCall","id":%s,"server":"files","tool":"read","status":"completed","result":{"content":[{"type":"text","text":%s}]}`,
			c.newID("exec-"), quote(content))
	})
}

func (c *codex) tasks(tasks []checkpoint.Task) {
	c.script("update_plan({plan: "+taskList(tasks, "step")+"})", "{}", func() {})
}

func (c *codex) usage() {
	c.total += c.tokens
	c.count()
}

func (c *codex) count() {
	c.row("event_msg", `"type":"token_count","info":{"total_token_usage":{"total_tokens":%d},"last_token_usage":{"total_tokens":%d},"model_context_window":258400}`,
		c.total, c.tokens)
}

func (c *codex) inject(text string) { c.message("developer", "input_text", text) }

func (c *codex) compact() {
	c.row("compacted", `"message":"","replacement_history":[{"type":"compaction","encrypted_content":"OPAQUE"}]`)
	c.count()
	c.item(`"type":"ContextCompaction","id":%s`, c.newID(""))
}

func (c *codex) endTurn(interrupted bool) {
	if interrupted {
		c.row("event_msg", `"type":"turn_aborted","reason":"interrupted"`)
		return
	}
	c.row("event_msg", `"type":"task_complete"`)
}

func (c *codex) rewind(turns int) {
	kept, messages := max(len(c.messages)-turns, 0), 0
	for _, sent := range c.messages[kept:] {
		messages += sent
	}
	c.messages = c.messages[:kept]
	c.row("event_msg", `"type":"thread_rolled_back","num_turns":%d`, messages)
}
