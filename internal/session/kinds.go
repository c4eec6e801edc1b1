package session

import (
	"strings"

	"ckpt/internal/prose"
)

const (
	// longPrompt is the number of sentences from which a prompt is a document, not a remark.
	longPrompt = 16
	// shortSentence is the most words in a sentence that makes only one point. Past longSentence, a
	// cue may be a word that came up by the way.
	shortSentence, longSentence = 12, 24
)

// IsFirmRule reports whether the user said in so many words that this holds from now on, or forbade it.
func (st *Statement) IsFirmRule() bool {
	switch cues := st.Cues; {
	case !st.ByUser(), st.Voice == Answered, cues.Any(prose.Heading | prose.LeadIn), st.IsEmpty():
		return false
	case cues.Any(prose.Question):
		return cues.Any(prose.Standing) && cues.Any(prose.Asks)
	case cues.Any(prose.Standing), st.Context.Any(prose.Standing) && cues.Any(prose.Bullet):
		return true
	case st.Of >= longPrompt: // A document forbids much that holds only for its own task.
		return strings.HasPrefix(st.Text, "Do not ") || strings.HasPrefix(st.Text, "Don't ")
	}
	return st.Lead.Any(prose.Forbids) || st.Cues.Any(prose.Forbids) && !st.Cues.Any(prose.Requests|prose.Chore|prose.Hedges)
}

// IsRule reports whether the statement is an instruction, preference or fact of the user's that outlasts its turn.
func (st *Statement) IsRule() bool { return st.IsFirmRule() || st.isPreference() }

// isPreference recognises "Use tabs" or "I'm on Windows": a rule, though no word says that it lasts.
func (st *Statement) isPreference() bool {
	const once = prose.Question | prose.Requests | prose.Chore | prose.Trouble | prose.Hedges | prose.Refutes | prose.Decides |
		prose.Heading | prose.LeadIn
	if !st.ByUser() || st.Voice == Answered || st.Cues.Any(once) || st.Of >= longPrompt {
		return false
	}
	instructs := st.Cues.Any(prose.Directs) || st.Cues.Any(prose.Setup) && st.Words <= longSentence
	return instructs && !st.IsEmpty() && !st.opensInPassing()
}

// opensInPassing recognises a step to take once, and a recollection that may be mistaken.
func (st *Statement) opensInPassing() bool {
	return strings.HasPrefix(st.Text, "First, ") || strings.HasPrefix(st.Text, "I thought ") || strings.HasPrefix(st.Text, "i thought ")
}

// IsStatedDecision reports whether the user made a choice, or accepted one in a proposal or a plan.
func (st *Statement) IsStatedDecision() bool {
	switch has := st.Cues.Any; {
	case st.Voice == Agreed:
		return !st.IsOffer()
	case st.Voice == Answered:
		return true
	case st.Size == 0, has(prose.Heading | prose.LeadIn):
		return false
	case st.Voice == Planned: // An item of the plan's list of decisions.
		return st.Context.Any(prose.Decides) && has(prose.Bullet) && !st.Follows && !has(prose.Nested)
	case !st.ByUser(), !has(prose.Decides), has(prose.Question | prose.Hedges), st.Lead.Any(prose.Chore):
		return false
	case st.Lead.Any(prose.Decides): // "Let's go with that, please" asks for a step.
		return !st.Cues.All(prose.Points | prose.Asks)
	}
	return !st.Cues.Any(prose.Leans | prose.Points) // The choice is in another sentence.
}

// IsOffer reports whether what the user accepted was a step to take, which is spent once taken, and not a choice.
func (st *Statement) IsOffer() bool {
	return !st.Cues.Any(prose.Numbered | prose.Proposes | prose.Decides | prose.Rejects)
}

// IsPlanTitle reports whether the statement is the heading that an approved plan starts with.
func (st *Statement) IsPlanTitle() bool {
	return st.Voice == Planned && st.Index == 0 && st.Cues.Any(prose.Heading) && st.Size >= prose.SubjectTerms
}

// IsTask reports whether the user asks for a piece of work, or reports a problem, in words that name it.
func (st *Statement) IsTask() bool {
	has := st.Cues.Any
	if st.Voice != Typed || has(prose.Pasted|prose.Refutes) || st.Size < prose.SubjectTerms {
		return false
	}
	return has(prose.Wants) || has(prose.Trouble|prose.Directs) && !has(prose.Question) || st.Words > shortSentence
}

// IsReasonedChoice reports whether the statement gives a decision or a dead end, with its reason or the alternative.
func (st *Statement) IsReasonedChoice() bool {
	return st.Cues.Any(prose.Decides|prose.DeadEnd) && st.Cues.Any(prose.Reasons|prose.Rejects) && !st.Cues.Any(prose.Intends)
}
