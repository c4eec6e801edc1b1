package session

import "ckpt/internal/prose"

// outdated reports whether later events have overtaken something that the agent said. Choices and
// reports of work outlast them; diagnoses, states, guesses and remarks made in passing do not.
func (s *State) outdated(st *Statement) bool {
	lasts := st.Cues.Any(prose.Chooses|prose.Finished|prose.Ticket) || st.Context.Any(prose.Chooses) || s.establishes(st)
	switch {
	case st.onlyLeadsOn(lasts), s.passNoLongerHolds(st), !st.Closing && s.overtaken(st, lasts), s.passedOver(st):
		return true
	case st.Fate == Settled:
		return s.outdatedByEdits(st, lasts)
	}
	return !st.Closing && !lasts && s.farBack(st)
}

// establishes reports whether the agent stressed a plain fact in this turn, or gave it as its answer to the user.
func (s *State) establishes(st *Statement) bool {
	const unsure = prose.Trouble | prose.Diagnoses | prose.Passing | prose.Hedges | prose.Supposes | prose.Proposes |
		prose.Intends | prose.LeadIn
	if st.Cues.Any(unsure) || st.Words <= shortSentence/2 {
		return false
	}
	stressed := !s.inEarlierTurn(st) && st.Cues.Any(prose.Strong) && !st.Cues.Any(prose.Bullet)
	return stressed || st.Closing && st.Index == 0
}

// onlyLeadsOn recognises a sentence that introduces a look at something, or a block that is not kept.
func (st *Statement) onlyLeadsOn(lasts bool) bool {
	looks, short := st.Lead.Any(prose.Looks), st.Words < shortSentence
	return looks && short && !st.Closing || st.Cues.Any(prose.LeadIn) && (looks || short && !lasts)
}

// passNoLongerHolds recognises "All tests pass" once there have been edits, and the latest check has failed.
func (s *State) passNoLongerHolds(st *Statement) bool {
	return st.Cues.Any(prose.Verified) && st.Words <= shortSentence && s.editedSince(st) && s.check.Command != "" && !s.check.Passed
}

// overtaken reports whether the next steps have passed a guess, a state or a pass that was reported on the way.
func (s *State) overtaken(st *Statement, lasts bool) bool {
	since, has := s.messagesSince(st), st.Cues.Any
	switch {
	case has(prose.Hedges) && !lasts && (since > 1 || s.inEarlierTurn(st)): // A guess.
		return true
	case has(prose.Verified) && !has(prose.Chooses|prose.Names) && s.editedSince(st): // A bare pass.
		return true
	case since < fewMessages:
		return false
	case has(prose.Passing) && !has(prose.Chooses|prose.Rejects|prose.Trouble|prose.Names): // A bare state.
		return true
	}
	theory := has(prose.Diagnoses) && !lasts || st.Lead.Any(prose.Hedges) && !has(prose.Decides|prose.Finished)
	return theory && s.editedSince(st)
}

// passedOver recognises a proposal, or an item under one, from an earlier turn that the user did not accept.
func (s *State) passedOver(st *Statement) bool {
	if !s.inEarlierTurn(st) || st.Endorsed {
		return false
	}
	return st.Cues.Any(prose.Proposes) && st.Fate == Settled || st.Context.Any(prose.Proposes) && st.Cues.Any(prose.Bullet)
}

// farBack reports whether so much has been said since a remark that it is unlikely to hold.
func (s *State) farBack(st *Statement) bool {
	const remarkLife, stateLife = 12, 6 // Messages.
	since := s.messagesSince(st)
	return since > remarkLife && !st.Cues.Any(prose.Rejects) || since > stateLife && st.Cues.Any(prose.Trouble|prose.Passing|prose.Proposes)
}

// outdatedByEdits is outdated for a statement that later edits have settled.
func (s *State) outdatedByEdits(st *Statement, lasts bool) bool {
	const state = prose.Passing | prose.Diagnoses | prose.Trouble
	switch has, earlier := st.Cues.Any, s.inEarlierTurn(st); {
	case has(prose.Decides), st.Lead.Any(prose.Finished):
		return false
	case st.Lead.Any(prose.Supposes | prose.Hedges), earlier && st.Lead.Any(prose.Diagnoses|prose.Passing):
		return true
	case lasts, st.sumsUp() && has(prose.Names) && !st.Lead.Any(state): // The latter is part of a report.
		return false
	case has(state), earlier && !st.Worked && !st.Endorsed: // The latter was mere talk.
		return true
	case st.Closing, has(prose.Rejects):
		return false
	}
	// Of the remarks between steps, only a contrast stands, while its turn runs.
	return s.turnIsOver(st) || st.announces() || !st.Cues.Any(prose.Contrasts)
}
