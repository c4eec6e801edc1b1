package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness/clientdb"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// call is a tool call that waits for its result.
type call struct {
	ID   record.ID `json:"id"`
	Tool string    `json:"tool"`
	// Subject is the command, file, question, query or shell that the call is about.
	Subject string          `json:"subject,omitempty"`
	Changes []record.Change `json:"changes,omitempty"`
}

func (c call) Size() int { return len(c.Subject) + 100*len(c.Changes) }

func (d *decoder) called(data record.Value) {
	d.emit(session.Event{Kind: session.ToolCall})
	args := data.Member("arguments")
	own := func(key string) string { return strings.Clone(args.Member(key).Text()) }
	c := call{ID: record.Hash(data.Member("toolCallId").Text()), Tool: strings.Clone(data.Member("toolName").Text())}
	switch c.Tool {
	case "bash", "powershell", "local_shell":
		c.Subject = own("command")
		c.Changes = record.ShellChanges(c.Subject, d.Dir)
		d.await(c)
	case "read_bash", "read_powershell", "stop_bash", "stop_powershell":
		c.Subject = own("shellId")
	case "edit", "create":
		if c.Subject = own("path"); c.Subject != "" {
			c.Changes = []record.Change{{Path: record.Resolve(d.Dir, c.Subject)}}
		}
	case "apply_patch":
		c.Changes = record.PatchChanges(cmp.Or(args.Text(), own("input"), own("patch")), d.Dir)
	case "ask_user":
		c.Subject = cmp.Or(own("message"), own("question"))
	case "sql":
		query := strings.ToLower(strings.TrimSpace(args.Member("query").Text()))
		if !strings.Contains(query, "todos") || strings.HasPrefix(query, "select") && !strings.Contains(strings.TrimSuffix(query, ";"), ";") {
			return
		}
	default:
		if tool := data.Member("mcpToolName").Text(); tool != "" {
			c.Changes = record.ToolChanges(tool, args, d.Dir)
		}
	}
	d.Calls = record.Await(slices.DeleteFunc(d.Calls, func(other call) bool { return other.ID == c.ID }), c)
}

func (d *decoder) take(data record.Value) (call, bool) {
	id := record.Hash(data.Member("toolCallId").Text())
	if id == d.Awaited {
		d.endJob(session.Awaited)
	}
	return record.Take(&d.Calls, func(c call) bool { return c.ID == id })
}

// judged reports a call that the user refused.
func (d *decoder) judged(data record.Value) {
	if result := data.Member("result"); result.Member("kind").Text() == "denied-interactively-by-user" {
		c, _ := d.take(data)
		d.emit(session.Event{Kind: session.Rejection, Subject: strings.TrimSpace(c.Tool + " " + c.Subject), Text: result.Member("feedback").Text()})
	}
}

func (d *decoder) completed(data record.Value) {
	c, found := d.take(data)
	if !found || !data.Member("success").True() {
		return
	}
	// What hooks added follows the tool's own output.
	output := func() string {
		own, _, _ := strings.Cut(data.Get("result.content").Text(), "\n\nTool \""+c.Tool+"\" succeeded. Additional guidance")
		return own
	}
	switch c.Tool {
	case "bash", "powershell", "local_shell":
		d.ran(c, output())
	case "read_bash", "read_powershell":
		d.readShell(c.Subject, output())
	case "stop_bash", "stop_powershell":
		d.endJob(c.Subject)
	case "ask_user":
		if label, answer, _ := strings.Cut(output(), ":"); label == "User responded" || label == "User selected" {
			d.emit(session.Event{Kind: session.Answer, Subject: c.Subject, Text: record.WithoutAdvice(strings.TrimSpace(answer))})
		}
	case "sql":
		d.listTasks()
	default:
		d.changed(c.Changes)
	}
}

func (d *decoder) changed(changes []record.Change) {
	for _, change := range changes {
		d.emit(change.Event())
	}
}

// listTasks reads the table in which the agent keeps its tasks. The transcript has only the SQL that
// changed them, so a past change is reported with the tasks as they stand now.
func (d *decoder) listTasks() {
	const maxTasks = 500
	path := filepath.Join(filepath.Dir(d.source.Path), "session.db")
	if exists, _ := record.Exists(path); !exists || d.subagent != "" {
		return
	}
	if d.tasks == nil {
		db := clientdb.Open(path)
		defer db.Close()
		tasks := []checkpoint.Task{}
		for rows := db.Query("SELECT title, status FROM todos ORDER BY rowid LIMIT ?", int64(maxTasks)); rows.Next(); {
			tasks = append(tasks, record.Task(rows.Text(0), strings.Replace(rows.Text(1), "done", string(checkpoint.Completed), 1)))
		}
		if db.Err() != nil {
			return // The agent may have dropped or altered the table.
		}
		d.tasks = tasks
	}
	d.emit(session.Event{Kind: session.TaskList, Tasks: d.tasks})
}
