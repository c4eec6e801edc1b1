package session

import (
	"cmp"
	"slices"
)

// rewind discards the last turns, and undoes what they did to all that came before.
func (s *State) rewind(turns int) {
	last := s.turnBefore(turns)
	if last == s.Turn.Number {
		return
	}
	s.Turn = Turn{Number: last, Stage: Finished}
	s.Messages = slices.DeleteFunc(s.Messages, func(m Message) bool { return m.Turn > last })
	if s.messages = 0; len(s.Messages) > 0 {
		s.messages = s.Messages[len(s.Messages)-1].Order
	}
	if s.external.handoff.Turn > last {
		s.external.handoff = Handoff{}
	}
	s.undoubt(s.messages)
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return f.FirstTurn > last })
	s.Git.Commits = slices.DeleteFunc(s.Git.Commits, func(c Commit) bool { return c.Turn > last })
	s.rewindFailures(last)
	s.rewindTasks(last)
}

// undoubt lets stand again what the messages after this one put in doubt.
func (s *State) undoubt(last int) {
	reset := func(doubtedBy *int) {
		if *doubtedBy > last {
			*doubtedBy = 0
		}
	}
	for i := range s.Messages {
		for j := range s.Messages[i].Sentences {
			reset(&s.Messages[i].Sentences[j].DoubtedBy)
		}
	}
	for h := range s.external.all {
		reset(&h.DoubtedBy)
	}
}

func (s *State) rewindFailures(last int) {
	s.Failures = slices.DeleteFunc(s.Failures, func(f Failure) bool { return f.Turn > last })
	for i := range s.Failures {
		if f := &s.Failures[i]; f.FixedTurn > last {
			f.Fixed, f.FixedTurn = false, 0
		}
	}
}

func (s *State) rewindTasks(last int) {
	s.tasks = slices.DeleteFunc(s.tasks, func(t Task) bool { return t.Added > last })
	for i := range s.tasks {
		if t := &s.tasks[i]; t.Changed > last {
			t.Status, t.Changed = cmp.Or(t.before, t.Status), last
		}
	}
}
