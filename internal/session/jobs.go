package session

import (
	"slices"
	"strings"

	"ckpt/internal/session/prose"
)

const maxJobs, maxJobBytes = 8, 100

// Awaited stands for the id of the command whose result the agent is waiting for.
const Awaited = "awaited"

// Job is work that was started and has not been seen to end: a command, or a subagent's task.
type Job struct {
	ID, Subject string
	Delegated   bool
	Turn        int
}

func (j *Job) code(c *codec) {
	text(c, &j.ID, &j.Subject)
	c.flags(&j.Delegated)
	number(c, &j.Turn)
}

func (s *State) applyJob(e Event) {
	id := prose.Clip(e.Job, maxJobBytes)
	s.Jobs = slices.DeleteFunc(s.Jobs, func(j Job) bool { return j.ID == id })
	if e.Kind == JobStart && e.Subject+e.Job != "" {
		subject, _, _ := strings.Cut(strings.TrimSpace(e.Subject), "\n")
		job := Job{ID: strings.Clone(id), Subject: strings.Clone(prose.Clip(subject, maxJobBytes)), Delegated: e.Delegated, Turn: s.Turn.Number}
		s.Jobs = appendBounded(s.Jobs, job, maxJobs)
	}
}
