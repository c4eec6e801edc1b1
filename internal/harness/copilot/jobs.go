package copilot

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
	"ckpt/internal/shell/shellrun"
)

// job is a subagent, or a command that goes on in the background.
type job struct {
	ID      string `json:"id"`
	Command string `json:"command,omitempty"`
	// Over says that only the command's output is still awaited.
	Over bool `json:"over,omitempty"`
}

// shellReport splits what a shell tool returns into the output and the last line, such as
// "<shellId: 0 completed with exit code 1>", which alone says how the command stands.
func shellReport(report string) (output, status string, outcome session.Outcome) {
	report = strings.TrimRight(report, "\n")
	start := strings.LastIndexByte(report, '\n') + 1
	if !record.StartsWithAny(report[start:], "<shellId", "<command", "<exited") {
		return report, "", session.Unreported
	}
	output, status = strings.TrimSuffix(report[:start], "\n"), report[start:]
	if _, code, found := strings.Cut(status, "exit code "); code == "0>" {
		outcome = session.Succeeded
	} else if found {
		outcome = session.Failed
	}
	return output, status, outcome
}

// await notes the command whose result the agent waits for, which is in flight if the client dies.
func (d *decoder) await(c call) {
	if d.subagent == "" && !shellrun.OnlyShows(c.Subject) {
		firstLine, _, _ := strings.Cut(c.Subject, "\n")
		d.Awaited = c.ID
		d.startJob(job{ID: session.Awaited}, session.Event{Subject: firstLine})
	}
}

func (d *decoder) ran(c call, report string) {
	output, status, outcome := shellReport(report)
	if _, rest, running := strings.Cut(status, "shellId: "); running && outcome == session.Unreported {
		id, _, _ := strings.Cut(strings.TrimSuffix(rest, ">"), " ")
		d.startJob(job{ID: strings.Clone(id), Command: c.Subject}, session.Event{Subject: c.Subject})
		return
	}
	if outcome == session.Succeeded {
		d.changed(c.Changes)
	}
	record.NewCommand(c.Subject, d.Dir).Finish(outcome, func() string { return output }, d.emit)
}

// readShell reports a background command once its end has been read, which the client does by itself.
func (d *decoder) readShell(id, report string) {
	if output, _, outcome := shellReport(report); outcome != session.Unreported {
		if command := d.endJob(id); command != "" {
			record.NewCommand(command, d.Dir).Finish(outcome, func() string { return output }, d.emit)
		}
	}
}

func (d *decoder) notified(kind record.Value) {
	id := kind.Member("shellId").Text()
	if i := slices.IndexFunc(d.Jobs, func(j job) bool { return j.ID == id && !j.Over }); i >= 0 {
		d.Jobs[i].Over = true
		d.emitOwn(session.Event{Kind: session.JobEnd, Job: id})
	}
}

// delegated follows a subagent, whose first and last records are its own.
func (d *decoder) delegated(started bool, data record.Value) {
	id := strings.Clone(cmp.Or(d.subagent, data.Member("toolCallId").Text()))
	if !started {
		d.endJob(id)
		return
	}
	title := cmp.Or(data.Member("agentDescription"), data.Member("agentName")).Text()
	d.startJob(job{ID: id}, session.Event{Subject: title, Delegated: true})
}

// startJob gives up on the oldest job when there are too many, since its end could no longer be told.
func (d *decoder) startJob(j job, event session.Event) {
	const maxJobs = 12
	if d.endJob(j.ID); len(d.Jobs) == maxJobs {
		d.endJob(d.Jobs[0].ID)
	}
	d.Jobs, event.Kind, event.Job = append(d.Jobs, j), session.JobStart, j.ID
	d.emitOwn(event)
}

// endJob returns the job's command, if it has one.
func (d *decoder) endJob(id string) string {
	j, found := record.Take(&d.Jobs, func(j job) bool { return j.ID == id })
	if found && !j.Over {
		d.emitOwn(session.Event{Kind: session.JobEnd, Job: j.ID})
	}
	return j.Command
}

// endJobs ends those of an earlier process, whose ids mean nothing to this one.
func (d *decoder) endJobs() {
	for len(d.Jobs) > 0 {
		d.endJob(d.Jobs[0].ID)
	}
}

// emitOwn gives an event to the session, whoever wrote the line.
func (d *decoder) emitOwn(event session.Event) {
	event.At = d.at
	d.sink(event)
}
