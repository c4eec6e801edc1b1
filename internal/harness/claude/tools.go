package claude

import (
	"cmp"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// call is a tool call that waits for its result.
type call struct {
	ID   record.ID `json:"id"`
	Tool string    `json:"tool"`
	// Subject is the command, the file or the task's title.
	Subject string            `json:"subject,omitempty"`
	Changes []record.Change   `json:"changes,omitempty"`
	Tasks   []checkpoint.Task `json:"tasks,omitempty"`
}

func (c call) Size() int { return len(c.Subject) + 128*(len(c.Changes)+len(c.Tasks)) }

func isShell(tool string) bool { return tool == "Bash" || tool == "PowerShell" }

func (d *decoder) toolUse(block record.Value) {
	input := block.Member("input")
	own := func(key string) string { return strings.Clone(input.Member(key).Text()) }
	c := call{ID: record.Hash(block.Member("id").Text()), Tool: strings.Clone(block.Member("name").Text())}
	switch c.Tool {
	case "Bash", "PowerShell":
		c.Subject = own("command")
		c.Changes = record.ShellChanges(c.Subject, d.row.cwd.Text())
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		c.Subject = cmp.Or(own("file_path"), own("notebook_path"))
		if c.Subject != "" && !isPlanFile(c.Subject) {
			c.Changes = []record.Change{{Path: record.Resolve(d.row.cwd.Text(), c.Subject)}}
		}
	case "TaskCreate":
		c.Subject = own("subject")
	case "TaskUpdate":
		id := strings.Clone(input.Member("taskId").Label())
		c.Tasks = []checkpoint.Task{{ID: id, Title: own("subject"), Status: record.Status(input.Member("status").Text())}}
	case "TodoWrite":
		c.Tasks = record.Tasks(record.Value(strings.Clone(string(input.Member("todos")))), "content")
	case "ExitPlanMode", "exit_plan_mode":
		c.Subject = own("plan")
	}
	d.Calls = record.Await(d.Calls, c)
}

// isPlanFile recognises the client's own scratch file for plan mode, which is no part of the work.
func isPlanFile(path string) bool {
	return strings.Contains(path, "/.claude/plans/") || strings.Contains(path, `\.claude\plans\`)
}

func (d *decoder) takeCall(toolUseID string) (call, bool) {
	id := record.Hash(toolUseID)
	return record.Take(&d.Calls, func(c call) bool { return c.ID == id })
}

// toolResults reports whether the content held any.
func (d *decoder) toolResults(content record.Value) (found bool) {
	for block := range content.Elements() {
		var id, output record.Value
		failed := false
		for key, value := range block.Members() {
			switch key {
			case "tool_use_id":
				id = value
			case "content":
				output = value
			case "is_error":
				failed = value.True()
			}
		}
		if id == "" {
			continue
		}
		found = true
		if c, known := d.takeCall(id.Text()); known && failed {
			d.failure(c, output.Texts())
		} else if known {
			d.success(c, output)
		}
	}
	return found
}

func (d *decoder) success(c call, output record.Value) {
	result := d.row.toolResult
	for _, change := range c.Changes {
		d.emit(change.Event())
	}
	switch c.Tool {
	case "Bash", "PowerShell":
		d.shellSuccess(c, output)
	case "TaskCreate":
		task := checkpoint.Task{ID: createdTaskID(result, output), Title: c.Subject, Status: checkpoint.Pending}
		d.emit(session.Event{Kind: session.TaskChange, Tasks: []checkpoint.Task{task}})
	case "TaskUpdate":
		if result.Member("success") != "false" {
			d.emit(session.Event{Kind: session.TaskChange, Tasks: c.Tasks})
		}
	case "TodoWrite":
		d.emit(session.Event{Kind: session.TaskList, Tasks: c.Tasks})
	case "ExitPlanMode", "exit_plan_mode":
		// The result has the plan as the user edited it.
		if plan := cmp.Or(result.Member("plan").Text(), c.Subject); plan != "" {
			d.emit(session.Event{Kind: session.Plan, Text: plan})
		}
	case "Task":
		if id := result.Member("agentId").Text(); id != "" {
			d.Spawn(subagentPrefix + id)
		}
	case "AskUserQuestion":
		d.answers(result)
	}
}

func createdTaskID(result, output record.Value) string {
	_, rest, _ := strings.Cut(output.Texts(), "#")
	announced, _, _ := strings.Cut(rest, " ")
	return cmp.Or(result.Get("task.id").Label(), announced)
}

func (d *decoder) answers(result record.Value) {
	for question, answer := range result.Member("answers").Members() {
		notes := result.Member("annotations").Member(question).Member("notes").Text()
		d.emit(session.Event{
			Kind:    session.Answer,
			Subject: record.Key(question),
			Text:    strings.TrimSpace(answer.Text() + "\n" + notes),
		})
	}
}
