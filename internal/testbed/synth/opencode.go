package synth

import (
	"fmt"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/tidwall/gjson"

	"ckpt/internal/checkpoint"
)

// opencode writes a line for each message, as in an export, and stores those in the client's database.
type opencode struct {
	*Session
	// stored is the size of the lines that are in the database.
	stored int
}

// OpenCodeSchema has the tables, columns and indexes of OpenCode's database that ckpt uses.
const OpenCodeSchema = `
CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text, revert text, permission text, time_created integer, time_updated integer);
CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text);
CREATE INDEX IF NOT EXISTS session_parent_idx ON session (parent_id);
CREATE INDEX IF NOT EXISTS message_session_time_created_id_idx ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS part_message_id_id_idx ON part (message_id, id);`

// store gives each message an id that starts with its place among the lines, by which a rewind finds it.
func (o *opencode) store(lines []byte, erased int) error {
	var script strings.Builder
	id, now, permission := sqlite3.Quote(o.ID), time.Now().UnixMilli(), "null"
	if o.Headless {
		permission = `[{"permission":"question","pattern":"*","action":"deny"}]`
	}
	fmt.Fprintf(&script, "%s INSERT OR REPLACE INTO session VALUES (%s, NULL, %s, NULL, '%s', %d, %[5]d);", OpenCodeSchema, id, sqlite3.Quote(o.Dir), permission, now)
	if erased >= 0 {
		fmt.Fprintf(&script, "DELETE FROM part WHERE session_id = %s AND id >= '%012d'; DELETE FROM message WHERE session_id = %[1]s AND id >= '%012[2]d';", id, erased)
		o.stored = erased
	}
	for line := range strings.Lines(string(lines)) {
		message, created := fmt.Sprintf("%012d-%s-%d", o.stored, o.ID, o.serial), gjson.Get(line, "info.time.created").Int()
		fmt.Fprintf(&script, "INSERT INTO message VALUES ('%s', %s, %d, %[3]d, %s);", message, id, created, sqlite3.Quote(gjson.Get(line, "info").Raw))
		for i, part := range gjson.Get(line, "parts").Array() {
			fmt.Fprintf(&script, "INSERT INTO part VALUES ('%s-%d', '%[1]s', %[3]s, %d, %[4]d, %s);", message, i, id, created, sqlite3.Quote(part.Raw))
		}
		o.stored += len(line)
	}
	return execute(strings.TrimSuffix(o.Path, "#"+o.ID), script.String())
}

func (o *opencode) message(info string, parts ...string) {
	o.stamp()
	o.serial++
	o.line(`{"info":{%s,"sessionID":%s,"time":{"created":%d,"completed":%[3]d}},"parts":[%s]}`, info, quote(o.ID), o.At.UnixMilli(), strings.Join(parts, ","))
}

func (o *opencode) respond(reason, more string, parts ...string) {
	finish := fmt.Sprintf(`{"type":"step-finish","reason":%q,"tokens":{"total":%d}}`, reason, o.tokens)
	o.message(fmt.Sprintf(`"role":"assistant","modelID":%q,"path":{"cwd":%s}%s`, o.Model, quote(o.Dir), more), append(parts, finish)...)
}

func spoken(text string) string { return `{"type":"text","text":` + quote(text) + `}` }

func (o *opencode) tool(name, input, output, metadata string) {
	o.respond("tool-calls", "", fmt.Sprintf(`{"type":"tool","tool":%q,"state":{"status":"completed","input":%s,"output":%s,"metadata":{%s}}}`, name, input, quote(output), metadata))
}

func (o *opencode) open() {}

func (o *opencode) prompt(text string) {
	o.beginTurn()
	o.queue(text)
}

func (o *opencode) queue(text string) { o.message(`"role":"user"`, spoken(text)) }

func (o *opencode) say(text string) { o.respond("tool-calls", "", spoken(text)) }

func (o *opencode) ask(question, answer string) {
	o.tool("question", `{"questions":[{"question":`+quote(question)+`}]}`, "User has answered.", `"answers":[[`+quote(answer)+`]]`)
}

func (o *opencode) edit(path string) {
	o.tool("edit", `{"filePath":`+quote(path)+`,"oldString":"a","newString":"b"}`, "Edit applied successfully.", "")
}

func (o *opencode) run(command, output string, exitCode int) {
	o.tool("bash", `{"command":`+quote(command)+`}`, output, fmt.Sprintf(`"output":%s,"exit":%d`, quote(output), exitCode))
}

func (o *opencode) read(path, content string) {
	o.tool("read", `{"filePath":`+quote(path)+`}`, content, "")
}

func (o *opencode) tasks(tasks []checkpoint.Task) {
	o.tool("todowrite", `{"todos":`+taskList(tasks, "content")+`}`, "", "")
}

func (o *opencode) usage() { o.respond("tool-calls", "") }

func (o *opencode) inject(text string) {
	o.message(`"role":"user"`, `{"type":"text","synthetic":true,"text":`+quote(text)+`}`)
}

func (o *opencode) compact() {
	o.message(`"role":"user"`, `{"type":"compaction","auto":false}`)
	o.respond("stop", `,"summary":true`, spoken("A summary of the conversation so far."))
}

func (o *opencode) endTurn(interrupted bool) {
	if !interrupted {
		o.respond("stop", "")
	}
}

func (o *opencode) rewind(turns int) { o.erase(turns) }

func (o *opencode) payload(event string, members []string) []byte {
	if event == "UserPromptSubmit" {
		event = "BeforeRequest"
	}
	if command := gjson.Get("{"+strings.Join(members, ",")+"}", "tool_input.command"); command.Exists() {
		members = []string{`"command":` + command.Raw}
	}
	common := fmt.Sprintf(`"hook_event_name":%q,"session_id":%s,"cwd":%s,"pid":%d,"headless":%t`, event, quote(o.ID), quote(o.Dir), o.PID, o.Headless)
	return []byte("{" + strings.Join(append([]string{common}, members...), ",") + "}")
}
