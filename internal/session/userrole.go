package session

import (
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

func (s *State) userRole(st *Statement) role {
	const saysHow = prose.Directs | prose.Contrasts | prose.Forbids
	switch has := st.Cues.Any; {
	case st.IsFirmRule():
		return role{checkpoint.Rules, "the user said that it always holds, or forbade it"}
	case st.IsRule() && s.carriedOut(st):
		return role{checkpoint.Decisions, "how the user wanted a change that has been made"}
	case st.IsRule():
		return role{checkpoint.Rules, "the user's instruction or set-up"}
	case st.IsStatedDecision():
		return role{checkpoint.Decisions, "the user's choice"}
	case has(prose.Trouble|prose.Refutes) && !has(prose.Wants|prose.Directs) && st.Size >= prose.SubjectTerms:
		return s.problem(st, "a problem that the user reported, with no fix since")
	case st.spentRemark():
		return role{}
	case has(prose.Requests) && s.inEarlierTurn(st) && s.stillWanted(st):
		return role{checkpoint.Goal, "a recent request that no finished work has answered"}
	case s.inEarlierTurn(st) && has(prose.Wants) && (st.Fate == Settled || !has(saysHow)),
		s.inEarlierTurn(st) && st.aloneLedToEdits() && !has(saysHow|prose.Chooses|prose.Hedges):
		return role{checkpoint.Done, "an earlier request"}
	case has(prose.Wants) && !has(saysHow):
		return role{checkpoint.Goal, "a request of this turn"}
	}
	return role{checkpoint.Decisions, "how the user wants it"}
}

// aloneLedToEdits needs no cue: in any language, a prompt of one sentence that led to edits asked for them.
func (st *Statement) aloneLedToEdits() bool {
	return st.Of == 1 && st.Voice == Typed && st.Worked && st.Fate == Settled
}

// carriedOut reports whether what sounds like a rule was the point of a finished turn of edits, and
// speaks of something at hand, as "These should be sorted" does.
func (s *State) carriedOut(st *Statement) bool {
	return st.Worked && s.inEarlierTurn(st) && st.Cues.Any(prose.Points|prose.Assents) && !st.Cues.Any(prose.Setup|prose.Forbids)
}

// stillWanted reports whether the turn of a recent request was cut off, or only led to talk before the work now under way.
func (s *State) stillWanted(st *Statement) bool {
	if st.Cues.Any(prose.Chore) || s.Turn.Stage == Finished {
		return false
	}
	onlyTalked := s.age(st) <= reportLife && st.Fate == Stands && !st.Worked
	return s.inTurnBefore(st) && st.CutOff || onlyTalked && s.Turn.Edits > 0
}

// spentRemark reports whether a sentence of the user's that is no rule or choice has served its purpose.
func (st *Statement) spentRemark() bool {
	switch has := st.Cues.Any; {
	case st.isFragment(), st.IsSlashCommand():
		return true
	case st.Voice == Refused:
		return has(prose.Question) && st.Words <= shortSentence
	case st.Worked && st.Of < longPrompt && st.Words > shortSentence && has(prose.Wants): // It tells what the work was for.
		return false
	case has(prose.Question) && !has(prose.Wants), st.Lead.Any(prose.Chore) && !has(prose.Requests): // Its own turn answers it.
		return true
	case st.Fate != Settled, has(prose.Directs | prose.Rejects):
		return false
	case st.Of >= longPrompt:
		return true
	case has(prose.Wants):
		return st.isErrand()
	}
	return st.setTheScene()
}

// isFragment reports whether a sentence is too little to be read alone.
func (st *Statement) isFragment() bool {
	const leastWords = 3
	return st.Size < prose.SubjectTerms || st.Words < leastWords || st.IsEmpty() || prose.Dangles(st.Text) || st.Cues.Any(prose.LeadIn)
}

// isErrand reports whether a request is too slight to be told once it is done.
func (st *Statement) isErrand() bool {
	const leastTerms = 4
	return st.Cues.Any(prose.Chore) || st.Lead.Any(prose.Question) || st.Size < leastTerms && !st.Cues.Any(prose.Names|prose.Number)
}

// setTheScene reports whether a sentence that asks for nothing described a situation, which later edits have changed.
func (st *Statement) setTheScene() bool {
	background := st.Of > 1 && (st.Worked || st.Of >= longPrompt/2)
	return background && !st.statesFact() || st.Cues.Any(prose.Passing|prose.Leans|prose.Hedges)
}

// statesFact recognises a short, plain sentence such as "Commits are signed".
func (st *Statement) statesFact() bool {
	return st.Words <= shortSentence && !st.Cues.Any(prose.Worded|prose.Points)
}

// IsSlashCommand reports whether the statement is a call such as "/review 12".
func (st *Statement) IsSlashCommand() bool { return strings.HasPrefix(st.Text, "/") }
