package synth

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"

	"ckpt/internal/checkpoint"
)

type copilot struct {
	*Session
	// todos is the task list, while it is not yet in the session's database.
	todos []checkpoint.Task
}

func (c *copilot) record(kind, format string, args ...any) {
	c.line(`{"type":%q,"data":{%s},"id":%s,"timestamp":%s}`, kind, fmt.Sprintf(format, args...), c.newID(""), c.stamp())
}

func (c *copilot) respond(text, calls string) {
	c.record("session.usage_record", `"usage":{"model":%q,"inputTokens":%d,"outputTokens":0,"interactionType":"conversation-agent","maxPromptTokens":200000}`, c.Model, c.tokens)
	c.record("assistant.message", `"content":%s,"toolRequests":[%s]`, quote(text), calls)
}

func (c *copilot) tool(name, args, output string) {
	id := c.newID("call_")
	c.respond("", fmt.Sprintf(`{"toolCallId":%s,"name":%q,"arguments":%s}`, id, name, args))
	c.record("tool.execution_start", `"toolCallId":%s,"toolName":%q,"arguments":%s`, id, name, args)
	c.record("tool.execution_complete", `"toolCallId":%s,"success":true,"result":{"content":%s}`, id, quote(output))
	c.record("assistant.turn_end", "")
}

func (c *copilot) open() {
	c.record("session.start", `"sessionId":%s,"producer":"copilot-agent","copilotVersion":"1.0.102","context":{"cwd":%s,"branch":"main"}`, quote(c.ID), quote(c.Dir))
	c.record("system.message", `"content":"You MUST follow the house style."`)
}

func (c *copilot) prompt(text string) {
	c.beginTurn()
	c.record("user.message", `"content":%s,"delivery":"idle"`, quote(text))
}

func (c *copilot) queue(text string) {
	c.record("user.message", `"content":%s,"delivery":"steering"`, quote(text))
}

func (c *copilot) say(text string) { c.respond(text, "") }

func (c *copilot) ask(question, answer string) {
	c.tool("ask_user", `{"message":`+quote(question)+`}`, "User responded: "+answer)
}

func (c *copilot) edit(path string) {
	c.tool("edit", `{"path":`+quote(path)+`,"old_str":"a","new_str":"b"}`, "File updated with changes.")
}

func (c *copilot) run(command, output string, exitCode int) {
	c.tool("bash", `{"command":`+quote(command)+`}`, fmt.Sprintf("%s\n<shellId: 0 completed with exit code %d>", output, exitCode))
}

func (c *copilot) read(path, content string) { c.tool("view", `{"path":`+quote(path)+`}`, content) }

func (c *copilot) tasks(tasks []checkpoint.Task) {
	c.todos = append([]checkpoint.Task{}, tasks...)
	c.tool("sql", `{"query":"UPDATE todos SET status = 'done' WHERE id = 'first'"}`, "1 row(s) updated.")
}

func (c *copilot) storeTasks() error {
	if c.todos == nil {
		return nil
	}
	script := []string{"CREATE TABLE IF NOT EXISTS todos (title TEXT, status TEXT); DELETE FROM todos;"}
	for _, task := range c.todos {
		status := strings.Replace(string(task.Status), "completed", "done", 1)
		script = append(script, fmt.Sprintf("INSERT INTO todos VALUES (%s, %s);", sqlite3.Quote(task.Title), sqlite3.Quote(status)))
	}
	c.todos = nil
	return execute(filepath.Join(filepath.Dir(c.Path), "session.db"), strings.Join(script, ""))
}

func execute(database, script string) error {
	conn, err := sqlite3.Open(database)
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;"+script+"COMMIT"), conn.Close())
}

func (c *copilot) usage() { c.respond("", "") }

func (c *copilot) inject(text string) {
	c.record("hook.end", `"output":{"additionalContext":%s}`, quote(text))
}

func (c *copilot) compact() {
	c.record("session.compaction_complete", `"success":true,"summaryContent":"A summary of the conversation so far.","postCompactionTokens":%d`, c.tokens)
}

func (c *copilot) endTurn(interrupted bool) {
	if interrupted {
		c.record("abort", `"reason":"user_initiated"`)
	} else {
		c.record("assistant.turn_end", "")
	}
}

func (c *copilot) rewind(turns int) { c.erase(turns) }

func (c *copilot) payload(event string, members []string) []byte {
	given := gjson.Parse("{" + strings.Join(members, ",") + "}")
	own := map[string]string{
		"SessionStart":     `,"source":` + strings.NewReplacer("startup", "new", "clear", "new", "fork", "resume").Replace(given.Get("source").Raw),
		"UserPromptSubmit": `,"prompt":` + given.Get("prompt").Raw,
		"PreToolUse":       `,"toolName":"bash","toolArgs":` + given.Get("tool_input").Raw,
		"PreCompact":       `,"trigger":` + given.Get("trigger").Raw,
		"Stop":             `,"stopReason":"end_turn"`,
		"SessionEnd":       `,"reason":"user_exit"`,
	}[event]
	return fmt.Appendf(nil, `{"sessionId":%s,"timestamp":%d,"cwd":%s%s}`, quote(c.ID), c.At.UnixMilli(), quote(c.Dir), own)
}
