package session

import (
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

// Voice says who made a statement, and how.
type Voice uint8

// The voices. The first three are the user's.
const (
	Typed    Voice = iota // in a prompt
	Answered              // the user's choice in reply to a question
	Refused               // the user's reason for refusing a tool call
	Shown                 // an error that the user pasted
	Said                  // the agent's prose
	Planned               // a plan that the user approved
	Agreed                // a proposal that the user accepted
)

// Fate is what later events did to a statement.
type Fate uint8

// The fates.
const (
	Stands   Fate = iota
	Settled       // edits followed it, and then a pass, a commit or the end of the turn
	Refuted       // the user replied that it was wrong or did not work
	Replaced      // a later statement repeats it or says otherwise
)

// Statement is one sentence of the conversation, with what is known of its life since.
type Statement struct {
	Text string
	prose.Reading
	// Context holds the cues of the heading and lead-in above it.
	Context prose.Cues
	Voice   Voice
	// Layer is set if one of the user's patterns matched.
	Layer checkpoint.Layer

	// It is sentence Index, of Of, in the session's Message'th message.
	Turn, Message, Index, Of int
	// Follows says that the sentence before it is on the same line.
	Follows bool
	// Edits is Progress.Edits when it was made.
	Edits int
	// Closing marks the last message of a turn, and Worked a turn that changed files.
	Closing, Worked bool
	// CutOff marks a turn that the agent did not finish.
	CutOff bool
	// Echoes counts the later messages that took up its terms, and Repeats the times that it was said before.
	Echoes, Repeats int
	// Disputed says that the user later objected to something with the same terms.
	Disputed bool
	// Endorsed says that the user answered its message with "ok" or a choice.
	Endorsed bool

	Fate Fate
	// FateTurn is the turn that sealed its fate, so that a rewind can undo it.
	FateTurn int
}

func (st *Statement) codeWording(c *codec) {
	text(c, &st.Text, (*string)(&st.Layer))
	codeReading(&st.Reading, c)
	number(c, &st.Context)
	number(c, &st.Voice)
	number(c, &st.Turn, &st.Message, &st.Index, &st.Of, &st.Edits)
}

func (st *Statement) codeLife(c *codec) {
	number(c, &st.Fate)
	number(c, &st.Echoes, &st.Repeats, &st.FateTurn)
	c.flags(&st.Follows, &st.Closing, &st.Worked, &st.CutOff, &st.Disputed, &st.Endorsed)
}

// ByUser reports whether the words are the user's own.
func (st *Statement) ByUser() bool { return st.Voice <= Refused && !st.Cues.Any(prose.Pasted) }

const (
	// longPrompt is the number of sentences from which a prompt is a document, not a remark.
	longPrompt = 16
	// shortSentence is the most words in a sentence that makes only one point.
	shortSentence = 12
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
	case st.Of >= longPrompt:
		return strings.HasPrefix(st.Text, "Do not ") || strings.HasPrefix(st.Text, "Don't ")
	}
	return st.Lead.Any(prose.Forbids) || st.Cues.Any(prose.Forbids) && !st.Cues.Any(prose.Requests|prose.Chore|prose.Hedges)
}

// IsRule reports whether the statement is an instruction, preference or fact of the user's that outlasts its turn.
func (st *Statement) IsRule() bool {
	const once = prose.Question | prose.Requests | prose.Chore | prose.Trouble | prose.Hedges | prose.Refutes | prose.Decides | prose.Heading | prose.LeadIn
	return st.IsFirmRule() ||
		st.ByUser() && st.Voice != Answered && (st.Cues.Any(prose.Directs) || st.Cues.Any(prose.Setup) && st.Words <= 2*shortSentence) && !st.Cues.Any(once) && st.Of < longPrompt && !st.IsEmpty() && !st.opensInPassing()
}

// opensInPassing recognises a step to take once, and a recollection that may be mistaken.
func (st *Statement) opensInPassing() bool {
	return strings.HasPrefix(st.Text, "First, ") || strings.HasPrefix(st.Text, "I thought ") || strings.HasPrefix(st.Text, "i thought ")
}

// IsStatedDecision reports whether the user made a choice, or accepted one in a proposal or a plan.
func (st *Statement) IsStatedDecision() bool {
	if st.Voice == Agreed {
		return !st.IsOffer()
	}
	if st.Size == 0 || st.Cues.Any(prose.Heading|prose.LeadIn) {
		return st.Voice == Answered
	}
	return st.Voice == Answered || st.Voice == Planned && st.Context.Any(prose.Decides) && st.Cues.Any(prose.Bullet) && !st.Follows && !st.Cues.Any(prose.Nested) ||
		st.ByUser() && st.Cues.Any(prose.Decides) && !st.Cues.Any(prose.Question|prose.Hedges) && (!st.Cues.Any(prose.Leans) || st.Lead.Any(prose.Decides)) &&
			!st.Lead.Any(prose.Chore) && (!st.Cues.Any(prose.Points) || st.Lead.Any(prose.Decides) && !st.Cues.Any(prose.Asks))
}

// IsOffer reports whether what the user accepted was a step to take, which is spent once taken, and not a choice.
func (st *Statement) IsOffer() bool {
	return !st.Cues.Any(prose.Numbered | prose.Proposes | prose.Decides | prose.Rejects)
}

func (st *Statement) seal(fate Fate, turn int) {
	if fate > st.Fate {
		st.Fate, st.FateTurn = fate, turn
	}
}

// IsPlanTitle reports whether the statement is the heading that an approved plan starts with.
func (st *Statement) IsPlanTitle() bool {
	return st.Voice == Planned && st.Index == 0 && st.Cues.Any(prose.Heading) && st.Size > 1
}

// IsTask reports whether the user asks for a piece of work, or reports a problem, in words that name it.
func (st *Statement) IsTask() bool {
	return st.ByUser() && st.Voice == Typed && st.Size >= 2 && !st.Cues.Any(prose.Refutes) &&
		(st.Cues.Any(prose.Requests|prose.Asks) || st.Cues.Any(prose.Trouble|prose.Directs) && !st.Cues.Any(prose.Question) || st.Words > shortSentence)
}

// IsReasonedChoice reports whether the statement gives a decision or a dead end, with its reason or the alternative.
func (st *Statement) IsReasonedChoice() bool {
	return st.Cues.Any(prose.Decides|prose.DeadEnd) && st.Cues.Any(prose.Reasons|prose.Rejects) && !st.Cues.Any(prose.Intends)
}
