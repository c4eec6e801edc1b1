package session

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

func (s *State) planRole(st *Statement) role {
	switch has := st.Cues.Any; {
	case has(prose.LeadIn):
		return role{}
	case st.IsStatedDecision(): // It outlasts the work.
	case st.Context.Any(prose.Checklist) && (!has(prose.Requests) || !s.stepIsOpen(st)): // What should come true is not true yet.
		return role{}
	case s.editedSince(st) && st.describesBefore():
		return role{}
	case has(prose.Bullet) && !st.Follows && s.stepIsOpen(st):
		return role{checkpoint.Next, "a step of the approved plan, with no sign that it was taken"}
	case s.planIsDone(st) && st.Lead.Any(prose.Requests) && !has(prose.Rejects|prose.Forbids):
		return role{checkpoint.Done, "a step of a plan that has been carried out"}
	}
	return role{checkpoint.Decisions, "part of a plan that the user approved"}
}

// planIsDone waits for the end of the turn, since a pass on the way settles the steps that are yet to come too.
func (s *State) planIsDone(st *Statement) bool { return st.Fate == Settled && s.turnIsOver(st) }

// describesBefore reports whether a sentence of a plan tells how things stood, which the plan sets out to change.
func (st *Statement) describesBefore() bool {
	const state = prose.Trouble | prose.Passing
	if st.Lead.Any(state) {
		return true
	}
	return (st.Cues.Any(state) || st.Context.Any(prose.Passing)) && !st.wantsChange()
}

func (st *Statement) wantsChange() bool {
	return st.Cues.Any(prose.Rejects|prose.Requests) || strings.Contains(st.Text, " should ") || strings.Contains(st.Text, " want")
}

// stepIsOpen reports whether an item of the plan in hand is still to do. One that names a file is
// open until that file changes. For the others, the agent's task list knows better if there is one.
func (s *State) stepIsOpen(st *Statement) bool {
	if s.age(st) > 1 || s.planIsDone(st) {
		return false
	}
	isStep := st.Cues.Any(prose.Numbered | prose.Requests)
	if name := prose.FileIn(st.Text); name != "" {
		changed := func(f File) bool { return f.LastEdit > st.Edits && strings.HasSuffix(f.Path, name) }
		return (len(s.tasks) == 0 || isStep) && !slices.ContainsFunc(s.Files, changed)
	}
	return len(s.tasks) == 0 && isStep && !s.reported(st)
}
