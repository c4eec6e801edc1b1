package claude

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// job is work that has started and has not been seen to end.
type job struct {
	ID      string         `json:"id"`
	Call    record.ID      `json:"call"`
	Kind    jobKind        `json:"kind"`
	Command record.Command `json:"command,omitzero"`
}

type jobKind uint8

const (
	backgroundCommand jobKind = iota
	monitor
	// foregroundCommand waits for its result, and has no id.
	foregroundCommand
	// foregroundAgent holds up its tool call, and has no id but that call's.
	foregroundAgent
	backgroundAgent
	teammate
)

func isForeground(j job) bool { return j.Kind == foregroundAgent || j.Kind == foregroundCommand }

// named matches a job by its id. A teammate's may have "@team" after it.
func named(id string) func(job) bool {
	id, _, _ = strings.Cut(id, "@")
	return func(j job) bool { return j.ID == id }
}

// startJob gives up on the oldest job when there are too many, since its end could no longer be told.
func (d *decoder) startJob(j job, subject string) {
	const maxJobs = 32
	if j.ID == "" {
		return
	}
	if d.endJobs(named(j.ID)); len(d.Jobs) == maxJobs {
		d.endJobs(named(d.Jobs[0].ID))
	}
	j.ID = strings.Clone(j.ID)
	d.Jobs = append(d.Jobs, j)
	d.emit(session.Event{Kind: session.JobStart, Job: j.ID, Subject: subject, Delegated: j.Kind >= foregroundAgent})
}

func (d *decoder) endJobs(over func(job) bool) {
	d.Jobs = slices.DeleteFunc(d.Jobs, func(j job) bool {
		if over(j) {
			d.emit(session.Event{Kind: session.JobEnd, Job: j.ID})
		}
		return over(j)
	})
}

// finishJob ends a job and, if it is a command, reports its result.
func (d *decoder) finishJob(match func(job) bool, outcome session.Outcome, output string) {
	j, known := record.Take(&d.Jobs, match)
	if !known {
		return
	}
	d.emit(session.Event{Kind: session.JobEnd, Job: j.ID})
	if j.Kind == backgroundCommand {
		j.Command.Finish(outcome, func() string { return output }, d.emit)
	}
}

// announcedID returns the id that follows a lead at the start of a tool's output.
func announcedID(output record.Value, lead string) string {
	const longestID = 64
	for part := range output.Elements() {
		output = part.Member("text")
		break
	}
	rest, found := strings.CutPrefix(output.Opening(len(lead)+longestID), lead)
	if !found {
		return ""
	}
	return rest[:strings.IndexAny(rest+" ", " .\n")]
}

// agentLaunched notes a subagent that goes on after its call has returned.
func (d *decoder) agentLaunched(c call, output record.Value) {
	result := d.row.toolResult
	switch status := result.Member("status").Text(); status {
	case "teammate_spawned":
		d.startJob(job{ID: result.Member("name").Text(), Call: c.ID, Kind: teammate}, c.Subject)
	case "async_launched", "":
		id := announcedID(output, "Async agent launched successfully.\nagentId: ")
		if status != "" {
			id = cmp.Or(result.Member("agentId").Text(), id)
		}
		d.startJob(job{ID: id, Call: c.ID, Kind: backgroundAgent}, c.Subject)
	}
}

// outcomeOf reads a job's status and exit code, and reports whether it is over.
func outcomeOf(report string) (session.Outcome, bool) {
	switch record.Inner(report, "status") {
	case "", "running", "pending":
		return session.Unreported, false
	case "completed":
		if code := record.Inner(report, "exit_code"); code == "" || code == "0" {
			return session.Succeeded, true
		}
		return session.Failed, true
	case "failed":
		return session.Failed, true
	}
	return session.Interrupted, true
}

// lookedIn reads what an output tool says of a job.
func (d *decoder) lookedIn(id, report string) {
	if outcome, over := outcomeOf(report); over {
		output := record.Inner(report, "output") + "\n" + record.Inner(report, "stdout") + "\n" + record.Inner(report, "stderr")
		d.finishJob(named(id), outcome, strings.TrimSpace(output))
	}
}

// notifications ends the jobs that a message from the client says are over.
func (d *decoder) notifications(text string) {
	if len(d.Jobs) == 0 {
		return
	}
	for _, kind := range [...][2]string{{"task-notification", "task-id"}, {"bash-notification", "shell-id"}, {"agent-notification", "agent-id"}} {
		for _, report := range record.Elements(text, kind[0]) {
			outcome, over := outcomeOf(report)
			if !over && !strings.HasPrefix(record.Inner(report, "event"), "[Monitor timed out") {
				continue
			}
			for _, id := range record.Elements(report, kind[1]) {
				d.finishJob(named(id), outcome, "")
			}
			use := record.Hash(record.Inner(report, "tool-use-id"))
			d.finishJob(func(j job) bool { return j.Call == use }, outcome, "")
		}
	}
	for _, message := range record.Elements(text, "teammate-message") {
		if kind := record.Value(message).Member("type").Text(); kind == "idle_notification" || kind == "shutdown_approved" {
			d.endJobs(named(record.Value(message).Member("from").Text()))
		}
	}
}
