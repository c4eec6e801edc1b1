package gemini

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// startJob gives up on the oldest job when there are too many, since its end could no longer be told.
func (d *decoder) startJob(event session.Event) {
	const maxJobs = 12
	if event.Job == "" || slices.Contains(d.Jobs, event.Job) {
		return
	}
	if len(d.Jobs) == maxJobs {
		d.endJob(d.Jobs[0])
	}
	d.Jobs, event.Kind = append(d.Jobs, strings.Clone(event.Job)), session.JobStart
	d.emit(event)
}

func (d *decoder) endJob(id string) {
	if _, known := record.Take(&d.Jobs, func(job string) bool { return job == id }); known {
		d.emit(session.Event{Kind: session.JobEnd, Job: id})
	}
}

// pidIn returns the number after the first "PID" in a text.
func pidIn(text string) string {
	_, rest, _ := strings.Cut(text, "PID")
	rest = strings.TrimLeft(rest, ": ")
	return rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
}

// startedJob reports whether the shell tool has left the command running.
func (d *decoder) startedJob(command, report string) bool {
	running := record.StartsWithAny(report, "Command moved to background", "Command is running in background")
	if running {
		d.startJob(session.Event{Job: pidIn(report), Subject: command})
	}
	return running
}

// killedJobs ends the jobs whose process a command has killed. The client has no tool for that.
func (d *decoder) killedJobs(command string) {
	_, targets, found := strings.Cut(command, "kill ")
	if !found || strings.HasPrefix(targets, "-0 ") {
		return
	}
	for target := range strings.FieldsSeq(targets) {
		d.endJob(strings.Trim(target, "-;"))
	}
}

// listedJobs reads the client's list of background processes, which has a line for each.
func (d *decoder) listedJobs(list string) {
	for line := range strings.Lines(list) {
		if state, _, _ := strings.Cut(line, ":"); strings.Contains(state, "EXITED") {
			d.endJob(pidIn(line))
		}
	}
}

// delegated follows a call that runs a subagent, which has no id but the call's.
func (d *decoder) delegated(id string, args record.Value, status string) {
	switch status {
	case "success", "cancelled", "error":
		d.endJob(id)
	default:
		task := cmp.Or(args.Member("prompt"), args.Member("objective"), args.Member("agent_name")).Text()
		title, _, _ := strings.Cut(task, "\n")
		d.startJob(session.Event{Job: id, Subject: title, Delegated: true})
	}
}
