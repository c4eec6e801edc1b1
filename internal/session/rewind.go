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
	s.recent = s.recent[:max(len(s.recent)-(s.Turn.Number-last), 0)]
	s.Turn, s.options = Turn{Number: last, Stage: Finished}, nil
	s.Statements = slices.DeleteFunc(s.Statements, func(st Statement) bool { return st.Turn > last })
	for i := range s.Statements {
		if st := &s.Statements[i]; st.FateTurn > last {
			st.Fate, st.FateTurn = Stands, 0
		}
	}
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return f.FirstTurn > last })
	s.Git.Commits = slices.DeleteFunc(s.Git.Commits, func(c Commit) bool { return c.Turn > last })
	s.rewindFailures(last)
	s.rewindTasks(last)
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
