package codex

import (
	"cmp"
	"strconv"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"

	"ckpt/internal/shell/shellrun"
)

// result is what a tool's output says of the process behind it.
type result struct {
	outcome session.Outcome
	text    string
	// process is set while it is still running.
	process int
}

func outcomeOf(exitCode string) session.Outcome {
	const interrupt = 130
	switch code, err := strconv.Atoi(exitCode); {
	case err != nil:
		return session.Unreported
	case code == 0:
		return session.Succeeded
	case code == interrupt:
		return session.Interrupted
	}
	return session.Failed
}

// readResult understands the JSON and the header lines in which releases wrap a tool's output.
func readResult(output string) result {
	if wrapped := record.Value(output); wrapped.Member("output") != "" {
		exitCode := wrapped.Member("exit_code")
		if exitCode == "" {
			exitCode = wrapped.Member("metadata").Member("exit_code")
		}
		return result{outcome: outcomeOf(string(exitCode)), text: wrapped.Member("output").Text(), process: wrapped.Member("session_id").Int()}
	}
	header, text, found := strings.Cut(output, "\nOutput:")
	if !found {
		return unframedResult(output)
	}
	r := result{text: strings.TrimPrefix(text, "\n")}
	for line := range strings.SplitSeq(header, "\n") {
		number := line[strings.LastIndexByte(line, ' ')+1:]
		switch strings.TrimSuffix(line, number) {
		case "Exit code: ", "Process exited with code ":
			r.outcome = outcomeOf(number)
		case "Process running with session ID ":
			r.process, _ = strconv.Atoi(number)
		}
	}
	return r
}

func unframedResult(output string) result {
	switch {
	case strings.HasPrefix(output, "aborted"):
		return result{outcome: session.Interrupted}
	case record.StartsWithAny(output, "failed in sandbox", "execution error", "exec_command failed"):
		return result{outcome: session.Failed, text: output}
	case strings.HasPrefix(output, "Success."):
		return result{outcome: session.Succeeded, text: output}
	}
	return result{text: output}
}

// output reports the work of a call that no typed record has reported or will.
func (d *decoder) output(c call, item record.Value) {
	switch {
	case c.Questions != nil:
		d.answers(c.Questions, record.Value(item.Member("output").Texts()).Member("answers"))
	case c.Task != "":
		spawned := record.Value(item.Member("output").Texts())
		d.startAgent(cmp.Or(spawned.Member("agent_id").Text(), spawned.Member("task_name").Text()), c.Task)
	case c.Waits:
		d.agentStatuses(record.Value(item.Member("output").Texts()).Member("status"))
	case c.Polls != 0:
		d.polled(c.Polls, item.Member("output").Texts())
	case c.Commands == nil && c.Changes == nil:
	case d.Itemised:
		d.stillRunning(c, item.Member("output").Parts())
	case c.Tool:
		d.toolOutput(c, item.Member("output").Texts())
	case c.Script:
		d.scriptOutput(c, item.Member("output").Parts())
	default:
		d.directOutput(c, neededOutput(c, item.Member("output")))
	}
}

// neededOutput stops after the header where that shows that the rest will not be used.
func neededOutput(c call, output record.Value) string {
	const usualHeader = 512
	if len(c.Commands) == 1 && shellrun.OnlyShows(c.Commands[0].Line) {
		if opening := output.Opening(usualHeader); readResult(opening).outcome == session.Succeeded {
			return opening
		}
	}
	return output.Texts()
}

func (r result) output() string { return r.text }

// toolOutput reports the changes of an MCP tool, whose failure only the words of its output tell.
func (d *decoder) toolOutput(c call, output string) {
	text := strings.ToLower(readResult(output).text)
	text = strings.TrimPrefix(strings.TrimSpace(text), `[{"type":"text","text":"`)
	if !record.StartsWithAny(text, "err", "tool call error", "failed", "user ", "aborted") && !strings.Contains(text, `"iserror":true`) {
		d.finish(c, result{outcome: session.Succeeded})
	}
}

func (d *decoder) directOutput(c call, output string) {
	const maxRejection = 200
	if len(output) < maxRejection && strings.Contains(output, "rejected by user") && !strings.Contains(output, "\n") {
		var subject string
		if c.Changes != nil {
			subject = "apply_patch " + c.Changes[0].Path
		} else {
			subject = c.Commands[0].Line
		}
		d.report(c)
		d.emit(session.Event{Kind: session.Rejection, Subject: subject})
		return
	}
	r := readResult(output)
	if c.Process = r.process; c.Process != 0 {
		d.leaveRunning(c)
		return
	}
	d.finish(c, r)
}

func (d *decoder) finish(c call, r result) {
	d.report(c)
	if r.outcome == session.Succeeded {
		d.edits(c.Changes)
	}
	for _, command := range c.Commands {
		command.Finish(r.outcome, r.output, d.emit)
	}
}

func (d *decoder) report(c call) {
	const maxReported = 16
	d.Reported = record.Push(d.Reported, c.ID, maxReported)
}

// scriptOutput reports a script's work. That the script completed does not mean that its commands
// passed: their results are known only if it printed one for each.
func (d *decoder) scriptOutput(c call, parts []string) {
	if len(parts) == 0 {
		return
	}
	whole := strings.Join(parts, "\n")
	completed := strings.HasPrefix(whole, "Script completed")
	if completed && !strings.Contains(whole, "apply_patch verification failed") {
		d.edits(c.Changes)
	}
	var results []result
	for _, part := range parts[1:] {
		if r := readResult(part); r.outcome != session.Unreported {
			results = append(results, r)
		}
	}
	if len(results) != len(c.Commands) {
		results = make([]result, len(c.Commands))
		if len(results) == 1 {
			results[0].text = strings.TrimSpace(readResult(whole).text)
		}
	}
	for i, command := range c.Commands {
		if results[i].outcome == session.Unreported && !completed {
			// The script may have stopped before it.
			command.Writes = false
		}
		command.Finish(results[i].outcome, results[i].output, d.emit)
	}
}

func (d *decoder) answers(questions []question, answers record.Value) {
	for _, asked := range questions {
		var chosen []string
		for id, answer := range answers.Members() {
			if record.Hash(id) != asked.ID {
				continue
			}
			for choice := range answer.Member("answers").Elements() {
				chosen = append(chosen, record.WithoutAdvice(strings.TrimPrefix(choice.Text(), "user_note: ")))
			}
		}
		if chosen != nil {
			d.emit(session.Event{Kind: session.Answer, Subject: asked.Text, Text: strings.Join(chosen, "\n")})
		}
	}
}
