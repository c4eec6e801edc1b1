package claude

import (
	"cmp"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
	"ckpt/internal/shell/shellrun"
)

// call is a tool call that waits for its result.
type call struct {
	ID   record.ID `json:"id"`
	Tool string    `json:"tool"`
	// Subject is the file, the plan, the task's title or the id of a job.
	Subject string            `json:"subject,omitempty"`
	Command record.Command    `json:"command,omitzero"`
	Changes []record.Change   `json:"changes,omitempty"`
	Tasks   []checkpoint.Task `json:"tasks,omitempty"`
}

func (c call) Size() int {
	return len(c.Subject) + len(c.Command.Line) + 128*(len(c.Changes)+len(c.Tasks))
}

func isShell(tool string) bool { return tool == "Bash" || tool == "PowerShell" }

func (d *decoder) toolUse(block record.Value) {
	input := block.Member("input")
	own := func(key string) string { return strings.Clone(input.Member(key).Text()) }
	c := call{ID: record.Hash(block.Member("id").Text()), Tool: strings.Clone(block.Member("name").Text())}
	switch c.Tool {
	case "Bash", "PowerShell":
		c.Command = record.NewCommand(input.Member("command").Text(), d.row.cwd.Text())
		c.Changes = record.ShellChanges(c.Command.Line, d.row.cwd.Text())
		if !d.delegated() && !shellrun.OnlyShows(c.Command.Line) {
			firstLine, _, _ := strings.Cut(c.Command.Line, "\n")
			d.startJob(job{ID: session.Awaited, Call: c.ID, Kind: foregroundCommand}, firstLine)
		}
	case "Agent", "Task":
		c.Subject = cmp.Or(own("description"), own("name"), own("subagent_type"))
		if !d.delegated() {
			d.startJob(job{ID: block.Member("id").Text(), Call: c.ID, Kind: foregroundAgent}, c.Subject)
		}
	case "Monitor":
		c.Subject = cmp.Or(own("description"), own("command"))
	case "TaskStop", "KillShell", "KillBash", "TaskOutput", "BashOutput", "AgentOutputTool":
		c.Subject = cmp.Or(own("task_id"), own("shell_id"), own("bash_id"), own("agentId"))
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
	default:
		if strings.HasPrefix(c.Tool, "mcp__") {
			c.Changes = record.ToolChanges(c.Tool, input, d.row.cwd.Text())
		}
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
		id := block.Member("tool_use_id")
		if id == "" {
			continue
		}
		found = true
		c, known := d.takeCall(id.Text())
		d.endJobs(func(j job) bool { return known && j.Call == c.ID && isForeground(j) })
		if known && block.Member("is_error").True() {
			d.failure(c, block.Member("content").Texts())
		} else if known {
			d.success(c, block)
		}
	}
	return found
}

// success reads the output in a result block only for the tools whose events need it.
func (d *decoder) success(c call, block record.Value) {
	result := d.row.toolResult
	output := func() record.Value { return block.Member("content") }
	for _, change := range c.Changes {
		d.emit(change.Event())
	}
	switch c.Tool {
	case "Bash", "PowerShell":
		d.shellSuccess(c, output())
	case "TaskCreate":
		task := checkpoint.Task{ID: createdTaskID(result, output()), Title: c.Subject, Status: checkpoint.Pending}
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
	case "Agent", "Task":
		if id := result.Member("agentId").Text(); id != "" && c.Tool == "Task" {
			d.Spawn(subagentPrefix + id)
		}
		d.agentLaunched(c, output())
	case "Monitor":
		d.startJob(job{ID: result.Member("taskId").Text(), Call: c.ID, Kind: monitor}, c.Subject)
	case "TaskStop", "KillShell", "KillBash":
		d.finishJob(named(c.Subject), session.Interrupted, "")
	case "TaskOutput", "BashOutput", "AgentOutputTool":
		d.lookedIn(c.Subject, output().Texts())
	case "TeamDelete":
		d.endJobs(func(j job) bool { return j.Kind == teammate })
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
		if notes == answer.Text() { // The client gives a typed answer as both.
			notes = ""
		}
		d.emit(session.Event{
			Kind:    session.Answer,
			Subject: question,
			Text:    strings.TrimSpace(record.WithoutAdvice(answer.Text()) + "\n" + notes),
		})
	}
}
