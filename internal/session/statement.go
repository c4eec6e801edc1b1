package session

import (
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

// UserSide reports whether the voice comes from the user: their own words, or an error that they pasted.
func (v Voice) UserSide() bool { return v <= Shown }

// ownWords reports whether the voice is one in which the user writes.
func (v Voice) ownWords() bool { return v <= Refused }

// Fate is what later events did to a statement.
type Fate uint8

// The fates. Each can give way only to a later one.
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

// codeWording lists the fields that are set once, and codeLife the rest, which are saved apart from them.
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
func (st *Statement) ByUser() bool { return st.Voice.ownWords() && !st.Cues.Any(prose.Pasted) }

func (st *Statement) endsMessage() bool { return st.Index == st.Of-1 }

func (st *Statement) seal(fate Fate, turn int) {
	if fate > st.Fate {
		st.Fate, st.FateTurn = fate, turn
	}
}
