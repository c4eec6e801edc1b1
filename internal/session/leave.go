package session

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/scope"
)

// EndTaskRules removes the rules that were given before a turn, or inherited, and that their own words limit to a task.
func (s *State) EndTaskRules(turn int) {
	s.dropBefore(turn, func(said Sentence) bool { return said.Rule && scope.NamesTask(said.Text) })
	s.external.items = slices.DeleteFunc(s.external.items, func(h ExternalItem) bool {
		return h.Turn < turn && h.binds() && h.Section == checkpoint.Rules && scope.NamesTask(h.Text)
	})
}

func (s *State) dropBefore(turn int, drops func(Sentence) bool) {
	for i := range s.Messages {
		if m := &s.Messages[i]; m.Turn < turn {
			m.Sentences = slices.DeleteFunc(slices.Clone(m.Sentences), drops)
		}
	}
	s.Messages = slices.DeleteFunc(s.Messages, func(m Message) bool { return len(m.Sentences) == 0 })
}

// Since returns a copy that holds only the work from a turn on. Of what came before, it keeps the pins
// and the rules that the user gave in this session without limiting them to a task.
func (s *State) Since(turn int) *State {
	s = s.clone().Alone()
	s.EndTaskRules(turn)
	s.dropBefore(turn, func(said Sentence) bool { return !said.Rule || said.DoubtedBy != 0 })
	s.Files = slices.DeleteFunc(s.Files, func(f File) bool { return f.LastTurn < turn })
	s.Failures = slices.DeleteFunc(s.Failures, func(f Failure) bool { return f.Turn < turn })
	s.Git.Commits = slices.DeleteFunc(s.Git.Commits, func(c Commit) bool { return c.Turn < turn })
	s.tasks = slices.DeleteFunc(s.tasks, func(t Task) bool { return max(t.Added, t.Changed) < turn })
	s.external.items = slices.DeleteFunc(s.external.items, func(h ExternalItem) bool { return h.Turn < turn && !h.Pinned })
	s.external.handoff, s.commands = Handoff{}, nil
	for i := range s.Failures {
		s.commands = append(s.commands, s.Failures[i].Command)
	}
	if s.check.EditedSince { // Nothing tells whether it was of this work.
		s.check = checkpoint.Check{}
	}
	return s
}
