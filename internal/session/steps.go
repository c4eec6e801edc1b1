package session

import (
	"strings"

	"ckpt/internal/prose"
)

// fewMessages is after how many messages the agent is taken to have moved on from a step.
const fewMessages = 3

// announces reports whether the agent speaks of a step that it has yet to take.
func (st *Statement) announces() bool {
	switch has := st.Cues.Any; {
	case st.Lead.Any(prose.Finished) && !has(prose.Resolves) && !st.Lead.All(prose.Intends|prose.Looks):
		return false
	case has(prose.Intends | prose.Question | prose.Offers), has(prose.Remains) && (st.Lead.Any(prose.Remains) || !has(prose.Finished)):
		return true
	case has(prose.Bullet):
		return st.Context.Any(prose.Remains | prose.Intends)
	case st.Closing:
		return false
	}
	// In the middle of a turn, an "-ing", a final colon or an imperative leads into the next tool call.
	return st.opensWithGerund() || st.Cues.Any(prose.LeadIn) && st.endsMessage() || st.isNoteToSelf()
}

// opensWithGerund recognises "Running the tests".
func (st *Statement) opensWithGerund() bool {
	if st.Words >= shortSentence || st.Cues.Any(prose.Finished|prose.Verified|prose.Trouble) {
		return false
	}
	first, _, _ := strings.Cut(st.Text, " ")
	return strings.HasSuffix(first, "ing") && !strings.HasSuffix(first, "thing")
}

// isNoteToSelf recognises "Update the caller" in a short message. "Build succeeded" only looks like one.
func (st *Statement) isNoteToSelf() bool {
	bareReport := st.Words <= shortReply && st.Cues.Any(prose.Finished)
	return st.Lead.Any(prose.Requests|prose.Chore) && !bareReport && st.Of < longPrompt/2
}

// hasLaterPart reports whether an announcement names one step and then another.
func (st *Statement) hasLaterPart() bool { return strings.Contains(st.Text, " then ") }

// stillAhead reports whether a step that the agent announced may still be open. "Let me" lasts
// until the agent has moved on; what it calls "next" lasts until it is reported or settled.
func (s *State) stillAhead(st *Statement) bool {
	calledNext := (st.Cues | st.Context).Any(prose.Remains)
	switch has := st.Cues.Any; {
	case s.inEarlierTurn(st):
		promised := (calledNext || has(prose.Intends)) && !has(prose.Supposes|prose.Question)
		return promised && st.Closing && st.Fate == Stands && s.age(st) <= reportLife
	case st.Closing: // A turn can be reported as ended more than once.
		return st.Message == s.Turn.Spoke || calledNext && !s.editedSince(st)
	case s.Turn.Stage == Finished:
		// A closing message that sums up the turn would have named the step again.
		noSummary, untouched := s.Turn.Curt && s.Turn.Spoke <= st.Message+1, !s.editedSince(st)
		open := calledNext && untouched && st.Lead.Any(prose.Remains) || noSummary && (calledNext || untouched)
		return open && !has(prose.Looks|prose.Question) && !s.reported(st)
	}
	return s.aheadInMidTurn(st, calledNext)
}

// aheadInMidTurn is stillAhead while the turn runs. The more a step says, the longer it stands.
func (s *State) aheadInMidTurn(st *Statement, calledNext bool) bool {
	const detailedTerms = 5
	since, detailed := s.messagesSince(st), st.Size >= detailedTerms
	switch {
	case since == 0:
		return true
	case st.Cues.Any(prose.Looks), !calledNext && s.taken(st):
		return false
	case since >= fewMessages:
		return detailed && !s.editedSince(st) && since < 2*fewMessages
	case since == 1 && detailed, st.hasLaterPart():
		return true
	}
	return st.Fate == Stands && (st.Lead.Any(prose.Remains) || detailed && !s.editedSince(st))
}

// taken reports whether edits have followed a step that was announced, and so has a check or a report.
func (s *State) taken(st *Statement) bool {
	if st.hasLaterPart() { // Only its first part may have been.
		return false
	}
	if s.checkedSince(st) && s.editedSince(st) {
		return true
	}
	return s.agentHasSince(st, func(later *Statement) bool {
		return later.Edits > st.Edits && later.Index == 0 && !later.announces() && !later.Cues.Any(prose.Trouble|prose.Diagnoses)
	})
}

// reported reports whether the agent has since said, in half of a step's terms, that it finished it.
func (s *State) reported(st *Statement) bool {
	return s.agentHasSince(st, func(later *Statement) bool {
		return later.Cues.Any(prose.Finished) && 2*st.Terms.Shared(&later.Terms) >= st.Size
	})
}

// agentHasSince reports whether a sentence of the agent's, in a message after the statement's, passes the test.
func (s *State) agentHasSince(st *Statement, test func(later *Statement) bool) bool {
	for i := len(s.Statements) - 1; i >= 0 && s.Statements[i].Message > st.Message; i-- {
		if later := &s.Statements[i]; later.Voice == Said && test(later) {
			return true
		}
	}
	return false
}

// vague reports whether an announcement names nothing to work on: "Let me build", "I'm fixing those now".
// Of the latest message, which is the step in hand, less is asked.
func (st *Statement) vague(latest bool) bool {
	const someTerms = 8
	switch {
	case st.Cues.Any(prose.Names | prose.Number | prose.Remains | prose.Decides):
		return false
	case st.Size < prose.SubjectTerms:
		return true
	}
	return !latest && st.Size <= someTerms && st.Cues.Any(prose.Looks|prose.Points) && !st.hasLaterPart()
}
