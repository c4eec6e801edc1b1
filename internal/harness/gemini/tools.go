package gemini

import (
	"cmp"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

const shellTool = "run_shell_command"

// toolCall reports a call if it has finished, and says whether it has.
func (d *decoder) toolCall(call record.Value) bool {
	var id, name, status string
	var args, result, display record.Value
	for key, value := range call.Members() {
		switch key {
		case "id":
			id = value.Text()
		case "name":
			name = value.Text()
		case "status":
			status = value.Text()
		case "args":
			args = value
		case "result":
			result = value
		case "resultDisplay":
			display = value
		}
	}
	if name == "invoke_agent" || name == "delegate_to_agent" {
		d.delegated(id, args, status)
	}
	switch status {
	case "success":
		d.succeeded(name, args, result, display)
	case "cancelled":
		d.cancelled(name, args, result)
	case "error":
	default:
		return false
	}
	return true
}

func response(result record.Value, field string) string {
	return result.Get("0.functionResponse.response." + field).Text()
}

func (d *decoder) succeeded(name string, args, result, display record.Value) {
	switch name {
	case shellTool:
		command := args.Member("command").Text()
		d.shell(command, record.Resolve(d.Dir, cmp.Or(args.Member("dir_path"), args.Member("directory")).Text()), response(result, "output"))
	case "list_background_processes":
		d.listedJobs(response(result, "output"))
	case "replace", "write_file":
		if path := cmp.Or(display.Member("filePath").Text(), args.Member("file_path").Text()); path != "" {
			d.emit(record.Change{Path: record.Resolve(d.Dir, path)}.Event())
		}
	case "write_todos":
		d.emit(session.Event{Kind: session.TaskList, Tasks: record.Tasks(args.Member("todos"), "description")})
	case "ask_user":
		d.answers(args, record.Value(unwrap(response(result, "output"))).Member("answers"))
	default:
		// Older releases give an MCP tool its bare name.
		for _, change := range record.ToolChanges(name, args, d.Dir) {
			d.emit(change.Event())
		}
	}
}

func (d *decoder) shell(line, dir, report string) {
	if d.startedJob(line, unwrap(report)) {
		return
	}
	output, outcome := shellResult(report)
	if outcome == session.Succeeded {
		for _, change := range record.ShellChanges(line, dir) {
			d.emit(change.Event())
		}
		d.killedJobs(line)
	}
	record.NewCommand(line, dir).Finish(outcome, func() string { return output }, d.emit)
}

// answers pairs the questions with their answers, which are keyed by position.
func (d *decoder) answers(args, answers record.Value) {
	for position, answer := range answers.Members() {
		if strings.Trim(position, "0123456789") == "" {
			question := args.Get("questions." + position + ".question").Text()
			d.emit(session.Event{Kind: session.Answer, Subject: question, Text: record.WithoutAdvice(answer.Text())})
		}
	}
}

func (d *decoder) cancelled(name string, args, result record.Value) {
	subject := cmp.Or(args.Member("command").Text(), args.Member("file_path").Text())
	switch reason := response(result, "error"); {
	case strings.Contains(reason, "User denied") || strings.Contains(reason, "User did not allow"):
		d.emit(session.Event{Kind: session.Rejection, Subject: strings.TrimSpace(name + " " + subject)})
	case name == shellTool:
		d.emit(session.Event{Kind: session.Command, Subject: subject, Outcome: session.Interrupted})
	}
}

// unwrap returns a tool's own output, without what hooks added to it.
func unwrap(output string) string {
	output = strings.TrimSpace(record.WithoutElements(output, []string{"hook_context"}))
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(output, "<untrusted_context>"), "</untrusted_context>"))
}

// shellResult takes off the fields that follow a command's output. A command that failed is still
// a call that succeeded, and an exit code of 0 is left out.
func shellResult(report string) (string, session.Outcome) {
	report = unwrap(report)
	switch {
	case strings.HasPrefix(report, "Command was "):
		return "", session.Interrupted
	case strings.HasPrefix(report, "Command: "):
		_, report, _ = strings.Cut(report, "\nOutput: ")
	}
	outcome := session.Succeeded
	for {
		end := strings.LastIndexByte(report, '\n')
		field, value, _ := strings.Cut(report[end+1:], ": ")
		switch {
		case end < 0:
			return commandOutput(report), outcome
		case field == "Process Group PGID" || field == "Background PIDs":
		case value == "(none)" || field == "Exit Code" && value == "0":
		case field == "Exit Code" || field == "Signal":
			outcome = session.Failed
		default:
			return commandOutput(report), outcome
		}
		report = report[:end]
	}
}

func commandOutput(report string) string {
	if output := strings.TrimPrefix(report, "Output: "); output != "(empty)" {
		return output
	}
	return ""
}
