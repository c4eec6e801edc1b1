package session

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

// reportLife is for how many turns a report of a problem stands if nothing is done about it.
const reportLife = 2

// role is the section that a statement belongs in now, and why. That of a spent statement is empty.
//
// Each voice has a function that gives the role. Its cases are in order: the first that holds wins.
type role struct {
	section checkpoint.Section
	reason  string
}

func (s *State) role(st *Statement) role {
	switch {
	case st.Fate == Replaced, st.Cues.Any(prose.Pasted | prose.Heading):
		return role{}
	case st.Voice == Answered && st.Cues.Any(prose.Chore) && st.Fate == Settled, st.Voice == Agreed && st.IsOffer():
		return role{} // The user only allowed a step, and chose nothing that lasts.
	case st.Voice == Answered:
		return role{checkpoint.Decisions, "the user's answer to a question"}
	case st.Voice == Agreed:
		return role{checkpoint.Decisions, "a proposal that the user accepted"}
	case st.Voice == Shown:
		return s.problem(st, "an error that the user pasted, with no fix since")
	case st.Voice == Planned:
		return s.planRole(st)
	case st.Voice == Said:
		return s.agentRole(st)
	}
	return s.userRole(st)
}

// problem is the role of a report of trouble, which is spent once it is dealt with or old.
func (s *State) problem(st *Statement, reason string) role {
	if st.Fate != Stands || s.age(st) > reportLife {
		return role{}
	}
	return role{checkpoint.Failing, reason}
}
