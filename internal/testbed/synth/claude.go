package synth

import (
	"fmt"

	"ckpt/internal/checkpoint"
)

type claude struct {
	*Session
	// parent is the quoted id of the last row, and branches holds that of each prompt's parent.
	parent   string
	branches []string
}

func (c *claude) entrypoint() string {
	if c.Headless {
		return "sdk-cli"
	}
	return "cli"
}

func (c *claude) row(format string, args ...any) {
	id := c.newID("")
	c.line(`{"parentUuid":%s,"isSidechain":false,%s,"uuid":%s,"timestamp":%s,"userType":"external","entrypoint":%q,"cwd":%s,"sessionId":%s,"version":"2.1.358","gitBranch":"main"}`,
		c.parent, fmt.Sprintf(format, args...), id, c.stamp(), c.entrypoint(), quote(c.Dir), quote(c.ID))
	c.parent = id
}

// respond writes one response, a row to each block.
func (c *claude) respond(blocks ...string) {
	id := c.newID("msg_")
	for i, block := range blocks {
		c.row(`"message":{"id":%s,"type":"message","role":"assistant","model":%q,"content":[%s],"stop_reason":null,"stop_sequence":null,`+
			`"usage":{"input_tokens":0,"cache_creation_input_tokens":0,"cache_read_input_tokens":%d,"output_tokens":%d,"service_tier":"standard","iterations":[]}},`+
			`"apiBlockIndex":%d,"requestedModel":%[2]q,"type":"assistant"`, id, c.Model, block, c.tokens-c.tokens/100, c.tokens/100, i)
	}
}

const thinkingBlock = `{"type":"thinking","thinking":"Take the next step.","signature":"c2ln"}`

func (c *claude) tool(name, input, output, result string, failed bool) {
	id := c.newID("toolu_")
	c.respond(thinkingBlock, fmt.Sprintf(`{"type":"tool_use","id":%s,"name":%q,"input":%s}`, id, name, input))
	c.row(`"type":"user","message":{"role":"user","content":[{"tool_use_id":%s,"type":"tool_result","content":%s,"is_error":%t}]},"toolUseResult":%s`,
		id, quote(output), failed, result)
}

func (c *claude) open() {
	c.line(`{"type":"permission-mode","permissionMode":"acceptEdits","sessionId":%s}`, quote(c.ID))
}

func (c *claude) prompt(text string) {
	c.branches = append(c.branches, c.parent)
	origin := `"origin":{"kind":"human"},"promptSource":"typed"`
	if c.Headless {
		origin = `"promptSource":"sdk"`
	}
	c.row(`"type":"user","message":{"role":"user","content":%s},%s`, quote(text), origin)
}

func (c *claude) queue(text string) {
	c.line(`{"type":"queue-operation","operation":"enqueue","timestamp":%s,"sessionId":%s,"content":%s}`, c.stamp(), quote(c.ID), quote(text))
	c.row(`"attachment":{"type":"queued_command","prompt":%s,"commandMode":"prompt","origin":{"kind":"human"}},"type":"attachment"`, quote(text))
}

func (c *claude) say(text string) { c.respond(`{"type":"text","text":` + quote(text) + `}`) }

func (c *claude) ask(question, answer string) {
	c.tool("AskUserQuestion", `{"questions":[{"question":`+quote(question)+`}]}`, "Your questions have been answered.",
		fmt.Sprintf(`{"answers":{%s:%s}}`, quote(question), quote(answer)), false)
}

func (c *claude) edit(path string) {
	c.tool("Edit", `{"file_path":`+quote(path)+`,"old_string":"a","new_string":"b"}`, "The file has been updated successfully.",
		`{"filePath":`+quote(path)+`,"oldString":"a","newString":"b","originalFile":"a\n","structuredPatch":[]}`, false)
}

func (c *claude) run(command, output string, exitCode int) {
	result := `{"stdout":` + quote(output) + `,"stderr":"","interrupted":false}`
	if exitCode != 0 {
		output = fmt.Sprintf("Exit code %d\n%s", exitCode, output)
		result = quote("Error: " + output)
	}
	c.tool("Bash", `{"command":`+quote(command)+`}`, output, result, exitCode != 0)
}

func (c *claude) read(path, content string) {
	c.tool("Read", `{"file_path":`+quote(path)+`}`, content,
		fmt.Sprintf(`{"type":"text","file":{"filePath":%s,"content":%s}}`, quote(path), quote(content)), false)
}

func (c *claude) tasks(tasks []checkpoint.Task) {
	list := taskList(tasks, "content")
	c.tool("TodoWrite", `{"todos":`+list+`}`, "Todos have been modified successfully.", `{"newTodos":`+list+`}`, false)
}

func (c *claude) usage() { c.respond(thinkingBlock) }

func (c *claude) inject(text string) {
	c.row(`"attachment":{"type":"hook_additional_context","content":[%s],"hookEvent":"SessionStart"},"type":"attachment"`, quote(text))
}

func (c *claude) compact() {
	last := c.parent
	c.parent = "null"
	c.row(`"logicalParentUuid":%s,"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"auto","postTokens":%d}`, last, c.tokens)
	c.row(`"type":"user","message":{"role":"user","content":"A summary of the conversation so far."},"isCompactSummary":true`)
}

func (c *claude) endTurn(interrupted bool) {
	if interrupted {
		c.row(`"type":"user","message":{"role":"user","content":[{"type":"text","text":"[Request interrupted by user]"}]}`)
		return
	}
	c.row(`"type":"system","subtype":"turn_duration","durationMs":1000`)
}

func (c *claude) rewind(turns int) {
	if kept := max(len(c.branches)-turns, 0); kept < len(c.branches) {
		c.parent, c.branches = c.branches[kept], c.branches[:kept]
	}
}
