package session

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/scope"
)

// WithoutRules returns the state without some of the rules that the user gave before a turn. ends gets
// each with the words that lead into its list. The result shares all else with s.
func (s *State) WithoutRules(turn int, ends func(lead, rule string) bool) *State {
	other := *s
	other.Messages = slices.Clone(s.Messages)
	other.dropBefore(turn, func(m *Message, i int) bool {
		said, lead := &m.Sentences[i], ""
		if at := m.LeadOf(i); at >= 0 {
			lead = m.Sentences[at].Text
		}
		return (said.Rule || m.leadsIntoRule(i)) && ends(lead, said.Text)
	})
	return &other
}

func (m *Message) leadsIntoRule(i int) bool {
	return slices.ContainsFunc(m.Sentences[i+1:], func(s Sentence) bool { return s.Rule && s.Index-s.Lead == m.Sentences[i].Index })
}

func (s *State) dropBefore(turn int, drops func(m *Message, sentence int) bool) {
	for at := range s.Messages {
		if m := &s.Messages[at]; m.Turn < turn {
			var kept []Sentence
			for i := range m.Sentences {
				if !drops(m, i) {
					kept = append(kept, m.Sentences[i])
				}
			}
			m.Sentences = kept
		}
	}
	s.Messages = slices.DeleteFunc(s.Messages, func(m Message) bool { return len(m.Sentences) == 0 })
}

// Since returns a copy that holds only the work from a turn on. Of what came before, it keeps the pins
// and the rules that the user gave in this session.
func (s *State) Since(turn int) *State {
	s = s.clone().Alone()
	s.dropBefore(turn, func(m *Message, i int) bool {
		said := &m.Sentences[i]
		return said.DoubtedBy != 0 || !said.Rule && (!m.leadsIntoRule(i) || !scope.Governs(said.Text))
	})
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
