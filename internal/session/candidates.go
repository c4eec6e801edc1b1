package session

import (
	"cmp"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

// Candidate is a statement that still stands, with its place in a brief and its worth.
type Candidate struct {
	*Statement
	Section checkpoint.Section
	Reason  string
	Signs   Signs
	// Worth is the log-odds that a resuming agent needs it.
	Worth float32
}

// Candidates returns the statements that still stand, in the order in which they were made.
func (s *State) Candidates() []Candidate {
	topic := s.Topic()
	candidates := make([]Candidate, 0, len(s.Statements))
	for i := range s.Statements {
		if c := s.assess(&s.Statements[i], &topic); c.Section != "" {
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// assess gives a statement its role and worth. One that a pattern of the user's matches is never spent, only replaced.
func (s *State) assess(st *Statement, topic *prose.Terms) Candidate {
	role := s.role(st)
	c := Candidate{Statement: st, Section: role.section, Reason: role.reason}
	if st.Layer != "" {
		c.Reason = PatternReason(st.Layer)
		if st.Fate != Replaced && (c.Section == "" || st.ByUser() && c.Section != checkpoint.Rules) {
			c.Section = checkpoint.Decisions
		}
	}
	if c.Section != "" {
		c.Signs = s.signs(st, c.Section, topic)
		c.Worth = cmp.Or(s.weights, &fitted).worth(c.Signs, st.Voice)
	}
	return c
}
