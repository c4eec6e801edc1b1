package codex

import (
	"cmp"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// call is a tool call that waits for its output. A typed record of the same work, where the client
// writes one, is better than the output: whichever comes first gives the event, and silences the other.
type call struct {
	ID        record.ID        `json:"id"`
	Commands  []record.Command `json:"commands,omitempty"`
	Changes   []record.Change  `json:"changes,omitempty"`
	Questions []question       `json:"questions,omitempty"`
	// Script marks JavaScript, whose inner calls have ids of their own.
	Script bool `json:"script,omitempty"`
	// Process is set on a command that was left running, and Polls on a call that looks in on one.
	Process int `json:"process,omitempty"`
	Polls   int `json:"polls,omitempty"`
	// Outlived says that a turn has ended while the command was running.
	Outlived bool `json:"outlived,omitempty"`
	// Tool marks a call of an MCP tool.
	Tool bool `json:"tool,omitempty"`
	// Task is what a call that starts a subagent asks of it, and Waits marks a call that waits for some.
	Task  string `json:"task,omitempty"`
	Waits bool   `json:"waits,omitempty"`
}

type question struct {
	ID   record.ID `json:"id"`
	Text string    `json:"text"`
}

func (c call) Size() int {
	size := 128 * (len(c.Changes) + len(c.Questions))
	for _, command := range c.Commands {
		size += len(command.Line)
	}
	return size
}

func (d *decoder) responseItem(item record.Value) {
	kind := item.Member("type").Text()
	if strings.HasSuffix(kind, "_call") {
		d.emit(session.Event{Kind: session.ToolCall})
	}
	switch kind {
	case "message":
		d.agentNotification(item)
	case "function_call":
		d.functionCall(item)
	case "custom_tool_call":
		d.customCall(item)
	case "local_shell_call":
		d.await(item, d.shellCall(item.Member("action")))
	case "function_call_output", "custom_tool_call_output":
		id := record.Hash(item.Member("call_id").Text())
		if c, known := record.Take(&d.Calls, func(c call) bool { return c.ID == id }); known {
			d.output(c, item)
		}
	}
}

func (d *decoder) await(item record.Value, c call) {
	c.ID = record.Hash(item.Member("call_id").Text())
	d.Calls = record.Await(d.Calls, c)
}

func (d *decoder) functionCall(item record.Value) {
	arguments := func() record.Value { return record.Value(strings.Clone(item.Member("arguments").Text())) }
	switch name := item.Member("name").Text(); name {
	case "spawn_agent":
		d.await(item, call{Task: taskTitle(cmp.Or(arguments().Member("message").Text(), arguments().Member("task_name").Text(), name))})
	case "wait", "wait_agent":
		d.await(item, call{Waits: true})
	case "close_agent":
		d.endAgent(cmp.Or(arguments().Member("target").Text(), arguments().Member("id").Text()))
	case "exec_command", "shell_command", "shell", "container.exec":
		d.await(item, d.shellCall(arguments()))
	case "apply_patch":
		d.await(item, call{Changes: record.PatchChanges(arguments().Member("input").Text(), d.Cwd)})
	case "write_stdin":
		d.await(item, call{Polls: arguments().Member("session_id").Int()})
	case "update_plan":
		if plan := arguments().Member("plan"); plan.IsArray() {
			d.emit(session.Event{Kind: session.TaskList, Tasks: record.Tasks(plan, "step")})
		}
	case "request_user_input":
		var c call
		for asked := range arguments().Member("questions").Elements() {
			c.Questions = append(c.Questions, question{ID: record.Hash(asked.Member("id").Text()), Text: asked.Member("question").Text()})
		}
		d.await(item, c)
	default:
		if !strings.Contains(name, "__") && !strings.HasPrefix(item.Member("namespace").Text(), "mcp__") {
			return
		}
		if changes := record.ToolChanges(name, arguments(), d.Cwd); changes != nil {
			d.await(item, call{Changes: changes, Tool: true})
		}
	}
}

func (d *decoder) shellCall(arguments record.Value) (c call) {
	c.addCommand(commandLine(cmp.Or(arguments.Member("cmd"), arguments.Member("command"))),
		record.Resolve(d.Cwd, arguments.Member("workdir").Text()))
	return c
}

// addCommand adds a shell command, or the files of the patch that it stands for.
func (c *call) addCommand(command, dir string) {
	if changes := record.ShellChanges(command, dir); changes != nil {
		c.Changes = append(c.Changes, changes...)
	} else if command != "" {
		c.Commands = append(c.Commands, record.NewCommand(command, dir))
	}
}

func (d *decoder) customCall(item record.Value) {
	switch item.Member("name").Text() {
	case "apply_patch":
		d.await(item, call{Changes: record.PatchChanges(item.Member("input").Text(), d.Cwd)})
	case "exec":
		c, plan := readScript(item.Member("input").Text(), d.Cwd)
		if plan != nil {
			d.emit(session.Event{Kind: session.TaskList, Tasks: plan})
		}
		d.await(item, c)
	}
}

// commandLine returns a command that is given as a string or as an argument vector.
func commandLine(command record.Value) string {
	if !command.IsArray() {
		return command.Text()
	}
	var words []string
	for word := range command.Elements() {
		words = append(words, word.Text())
	}
	if n := len(words); n >= 3 && isShellScript(words[0], words[n-2]) {
		return words[n-1]
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"$;&|<>*") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isShellScript(program, flag string) bool {
	program = strings.TrimSuffix(program, ".exe")
	return (strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")) &&
		(flag == "-lc" || flag == "-c" || flag == "-Command")
}

func (d *decoder) edits(changes []record.Change) {
	for _, change := range changes {
		d.emit(change.Event())
	}
}
