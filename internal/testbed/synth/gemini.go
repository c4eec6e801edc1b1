package synth

import (
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
)

type gemini struct {
	*Session
	// prompts holds the quoted id of each prompt.
	prompts    []string
	lastPrompt string
}

func (g *gemini) touch() { g.line(`{"$set":{"lastUpdated":%s}}`, g.stamp()) }

// record writes a message that is not a response, and returns its id.
func (g *gemini) record(kind, part string) string {
	id := g.newID("")
	g.line(`{"id":%s,"timestamp":%s,"type":%q,"content":[%s]}`, id, g.stamp(), kind, part)
	return id
}

func textPart(text string) string { return `{"text":` + quote(text) + `}` }

// respond writes a response, and returns its line without the closing brace.
func (g *gemini) respond(text string) string {
	start := fmt.Sprintf(`{"id":%s,"timestamp":%s,"type":"gemini","content":%s,"thoughts":[],"tokens":{"input":%d,"output":0,"total":%[4]d},"model":%q`,
		g.newID(""), g.stamp(), quote(text), g.tokens, g.Model)
	g.line(`%s}`, start)
	g.touch()
	return start
}

func (g *gemini) tool(name, args, output string) {
	message, id := g.respond(""), g.newID(name+"_")
	call := fmt.Sprintf(`"toolCalls":[{"id":%s,"name":%q,"args":%s`, id, name, args)
	result := fmt.Sprintf(`{"functionResponse":{"id":%s,"name":%q,"response":{"output":%s}}}`, id, name, quote(output))
	g.line(`%s,%s,"status":"scheduled"}]}`, message, call)
	g.line(`%s,%s,"status":"success","result":[%s]}]}`, message, call, result)
	g.record("user", result)
	g.touch()
}

func (g *gemini) open() {
	g.line(`{"sessionId":%s,"projectHash":%q,"startTime":%s,"lastUpdated":%[3]s,"kind":"main"}`, quote(g.ID), strings.Repeat("0", 64), g.stamp())
	g.record("user", textPart("<session_context>\nYou MUST follow the house style.\n</session_context>"))
	g.touch()
}

func (g *gemini) prompt(text string) {
	g.prompts, g.lastPrompt = append(g.prompts, g.record("user", textPart(text))), text
	g.touch()
}

func (g *gemini) queue(text string) { g.prompt(text) }

func (g *gemini) say(text string) { g.respond(text) }

func (g *gemini) ask(question, answer string) {
	g.tool("ask_user", `{"questions":[{"question":`+quote(question)+`}]}`, `{"answers":{"0":`+quote(answer)+`}}`)
}

func (g *gemini) edit(path string) {
	g.tool("replace", `{"file_path":`+quote(path)+`,"old_string":"a","new_string":"b"}`, "Successfully modified file.")
}

func (g *gemini) run(command, output string, exitCode int) {
	if exitCode != 0 {
		output += fmt.Sprintf("\nExit Code: %d", exitCode)
	}
	g.tool("run_shell_command", `{"command":`+quote(command)+`}`, "<untrusted_context>\nOutput: "+output+"\nProcess Group PGID: 100\n</untrusted_context>")
}

func (g *gemini) read(path, content string) {
	g.tool("read_file", `{"file_path":`+quote(path)+`}`, content)
}

func (g *gemini) tasks(tasks []checkpoint.Task) {
	g.tool("write_todos", `{"todos":`+taskList(tasks, "description")+`}`, "Successfully updated the todo list.")
}

func (g *gemini) usage() { g.respond("") }

func (g *gemini) inject(text string) {
	escaped := strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(text)
	g.record("user", textPart("<hook_context>"+escaped+"</hook_context>"))
	g.touch()
}

// compact keeps the last prompt, as a copy under a new id.
func (g *gemini) compact() {
	g.line(`{"$set":{"sessionId":%s}}`, quote(g.ID))
	g.record("user", textPart("<state_snapshot>A summary of the conversation so far.</state_snapshot>"))
	g.record("gemini", textPart("Got it."))
	removed := ""
	if n := len(g.prompts); n > 0 && g.lastPrompt != "" {
		removed, g.prompts[n-1] = g.prompts[n-1], g.record("user", textPart(g.lastPrompt))
	}
	g.line(`{"$patch":{"removeIds":[%s]}}`, removed)
	g.touch()
}

func (g *gemini) endTurn(interrupted bool) {
	if interrupted {
		g.record("info", textPart("Request cancelled."))
		g.touch()
	}
}

func (g *gemini) rewind(turns int) {
	if kept := max(len(g.prompts)-turns, 0); kept < len(g.prompts) {
		g.line(`{"$rewindTo":%s}`, g.prompts[kept])
		g.prompts, g.lastPrompt = g.prompts[:kept], ""
	}
}
