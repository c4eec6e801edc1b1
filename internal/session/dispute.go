package session

import (
	"slices"

	"ckpt/internal/prose"
)

// refutes recognises "Still broken". In a question or a later clause, the cue counts only if the sentence is short.
func refutes(s prose.Sentence) bool {
	opensWithIt := s.Lead.Any(prose.Refutes) && !s.Cues.Any(prose.Question)
	return !s.Cues.Any(prose.Pasted) && (opensWithIt || s.Cues.Any(prose.Refutes) && s.Words <= shortSentence)
}

// repeatsError reports whether the user pasted the same error in the turn before.
func (s *State) repeatsError(line string) bool {
	return line != "" && slices.ContainsFunc(s.Statements, func(st Statement) bool {
		return st.Voice == Shown && s.inTurnBefore(&st) && withoutFigures(st.Text) == withoutFigures(line)
	})
}

// refute marks what the agent claimed in the turn before. What it chose, and why, is no claim.
// Only a turn that set out to fix something can have failed to; any other is merely in doubt.
func (s *State) refute() {
	fixing := slices.ContainsFunc(s.Statements, func(st Statement) bool {
		return s.inTurnBefore(&st) && (st.Voice == Shown || st.Cues.Any(prose.Trouble|prose.Refutes|prose.Diagnoses))
	})
	for i := range s.Statements {
		if st := &s.Statements[i]; st.Voice == Said && s.inTurnBefore(st) && !st.IsReasonedChoice() {
			st.seal(Refuted, s.Turn.Number)
			st.Disputed = st.Disputed || !fixing
		}
	}
}

// dispute marks the report of the turn before, if the user answers it with an error, or with an
// objection in its own terms: that work is about to be redone.
func (s *State) dispute(sentences []prose.Sentence, showsError bool) {
	reports := func(st *Statement) bool { return s.inTurnBefore(st) && st.Voice == Said && st.Worked }
	var report, objection prose.Terms
	for i := range s.Statements {
		if reports(&s.Statements[i]) && s.Statements[i].Closing {
			report.Merge(&s.Statements[i].Terms)
		}
	}
	for i := range opening(sentences) {
		if sentences[i].Cues.Any(objects) && !sentences[i].Cues.Any(prose.Requests|prose.Question) {
			objection.Merge(&sentences[i].Terms)
		}
	}
	if shared := objection.Shared(&report); !showsError && (shared < prose.SubjectTerms || 2*shared < objection.Len()) {
		return
	}
	for i := range s.Statements {
		if st := &s.Statements[i]; reports(st) && (showsError || st.Terms.Shared(&objection) > 0) {
			st.Disputed = true
		}
	}
}
