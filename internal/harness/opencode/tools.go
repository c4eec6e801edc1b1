package opencode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// tool decodes a tool call that has finished, or never will.
func (d *decoder) tool(name string, state record.Value) {
	d.emit(session.Event{Kind: session.ToolCall})
	input := state.Member("input")
	switch state.Member("status").Text() {
	case "completed":
		d.succeeded(name, input, state)
	case "error":
		if reason, refused := strings.CutPrefix(state.Member("error").Text(), "The user rejected permission"); refused {
			_, feedback, _ := strings.Cut(reason, "feedback: ")
			subject := cmp.Or(input.Member("command"), input.Member("filePath")).Text()
			d.emit(session.Event{Kind: session.Rejection, Subject: strings.TrimSpace(name + " " + subject), Text: feedback})
		}
	}
}

func (d *decoder) succeeded(name string, input, state record.Value) {
	switch name {
	case "read", "grep", "glob", "list", "webfetch", "websearch", "skill", "task":
		return
	}
	if ended := timeAt(state.Get("time.end")); !ended.IsZero() {
		d.at = ended
	}
	switch name {
	case "bash":
		d.shell(input, state)
	case "edit", "write", "multiedit":
		if file := input.Member("filePath").Text(); file != "" {
			d.emit(record.Change{Path: record.Resolve(d.Dir, file)}.Event())
		}
	case "apply_patch", "patch":
		d.changed(record.PatchChanges(input.Member("patchText").Text(), d.Dir))
	case "todowrite":
		d.emit(session.Event{Kind: session.TaskList, Tasks: record.Tasks(input.Member("todos"), "content")})
	case "question":
		d.answers(input, state.Get("metadata.answers"))
	default:
		d.changed(record.ToolChanges(name, input, d.Dir))
	}
}

func (d *decoder) changed(changes []record.Change) {
	for _, change := range changes {
		d.emit(change.Event())
	}
}

// shell decodes a command. One that failed is still a call that was completed.
func (d *decoder) shell(input, state record.Value) {
	line, dir := input.Member("command").Text(), record.Resolve(d.Dir, input.Member("workdir").Text())
	metadata := state.Member("metadata")
	outcome := session.Failed
	switch metadata.Member("exit") {
	case "0":
		outcome = session.Succeeded
		d.changed(record.ShellChanges(line, dir))
	case "null":
		outcome = session.Interrupted
	case "": // The user ran it with "!".
		outcome = session.Unreported
	}
	record.NewCommand(line, dir).Finish(outcome, func() string {
		// The other copy has what plugins added.
		output := cmp.Or(metadata.Member("output"), state.Member("output")).Text()
		return strings.TrimPrefix(strings.TrimSpace(record.WithoutElements(output, []string{"shell_metadata", "bash_metadata"})), "(no output)")
	}, d.emit)
}

// answers pairs each question with the labels that were chosen for it.
func (d *decoder) answers(input, answers record.Value) {
	for i, answer := range slices.Collect(answers.Elements()) {
		var chosen []string
		for label := range answer.Elements() {
			chosen = append(chosen, label.Text())
		}
		if len(chosen) > 0 {
			question := input.Get("questions." + strconv.Itoa(i) + ".question").Text()
			d.emit(session.Event{Kind: session.Answer, Subject: question, Text: record.WithoutAdvice(strings.Join(chosen, ", "))})
		}
	}
}
