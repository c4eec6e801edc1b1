package session

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
)

// Message is what is kept of one thing that was said.
type Message struct {
	Kind checkpoint.Kind
	// Order counts all messages. Turn, Edits and Commits say how far the session had got.
	Order, Turn, Edits, Commits int
	// Length is the number of sentences that it had.
	Length    int
	Sentences []Sentence
	// Opening is the reading of a prompt's first words, taken as one text.
	Opening rank.Reading
	// Queued marks a prompt sent in mid-turn, Closing the last reply of a turn, and Worked a turn that changed files.
	Queued, Closing, Worked bool
	// Steps counts the edits and commands of its turn before it, and AfterStop says that the user had just stopped the agent.
	Steps     int
	AfterStop bool
}

// Sentence is one sentence of a message.
type Sentence struct {
	prose.Sentence
	rank.Reading
	// Index is its place in the whole message.
	Index int
	// Layer is set if one of the user's patterns matched.
	Layer checkpoint.Layer
	// Pasted marks text in a prompt that the user did not write, and Own that which they surely did.
	Pasted, Own bool
	// Rule marks a standing instruction.
	Rule bool
	// Doubts says that it may take back a rule or a note, and DoubtedBy is the Order of a message that may take this back.
	Doubts    bool
	DoubtedBy int
}

func (m *Message) code(c *codec) {
	text(c, &m.Kind)
	number(c, &m.Order, &m.Turn, &m.Edits, &m.Commits, &m.Length, &m.Steps)
	codeReading(&m.Opening, c)
	c.flags(&m.Queued, &m.Closing, &m.Worked, &m.AfterStop)
	list(c, &m.Sentences, (*Sentence).code)
}

func (s *Sentence) code(c *codec) {
	text(c, &s.Text, (*string)(&s.Layer))
	number(c, &s.Form)
	number(c, &s.Lead, &s.Index, &s.DoubtedBy)
	codeReading(&s.Reading, c)
	c.flags(&s.Pasted, &s.Own, &s.Rule, &s.Doubts)
}

// IsPrompt reports whether the message asks something of the agent.
func (m *Message) IsPrompt() bool {
	return m.Kind == checkpoint.KindPrompt || m.Kind == checkpoint.KindRelayed
}

// NamesWork reports whether the message starts a turn and says what is wanted, unlike "ok", "commit" or a rule alone.
func (m *Message) NamesWork() bool {
	return m.IsPrompt() && !m.Queued && m.Opening.Odds(rank.Request) >= namesWorkOdds &&
		slices.ContainsFunc(m.Sentences, func(s Sentence) bool { return !s.Rule })
}

// LeadOf returns the place in Sentences of the heading or lead-in of the i'th, or -1 if it has none that is kept.
func (m *Message) LeadOf(i int) int {
	sentence := &m.Sentences[i]
	if sentence.Lead == 0 {
		return -1
	}
	return slices.IndexFunc(m.Sentences[:i], func(s Sentence) bool { return s.Index == sentence.Index-sentence.Lead })
}

// afterLeadIn puts the words that lead into the i'th sentence's list, if there are any, before a text.
func (m *Message) afterLeadIn(i int, text string) string {
	if lead := m.LeadOf(i); lead >= 0 && m.Sentences[lead].Form.Any(prose.LeadIn) {
		return m.Sentences[lead].Text + " " + text
	}
	return text
}

// Request returns the prompts that make up the request in hand, oldest first: the last that names its
// work, and the latest of those since. One sent in mid-turn counts only until the agent next speaks,
// since nothing shows whether it is still open after that.
func (s *State) Request() []*Message {
	const mostFollowUps = 3
	var request []*Message
	spoke := false
	for i := range slices.Backward(s.Messages) {
		m := &s.Messages[i]
		spoke = spoke || m.Kind == checkpoint.KindReply
		if m.NamesWork() || m.IsPrompt() && (!m.Queued || !spoke) && len(request) < mostFollowUps {
			request = append(request, m)
		}
		if m.NamesWork() {
			break
		}
	}
	slices.Reverse(request)
	return request
}

// MovedOn reports whether the user has asked for other work since a turn, and either has had files
// changed for it or has sent more than that one prompt. A single question on the side is not enough.
func (s *State) MovedOn(turn int) bool {
	for i := range slices.Backward(s.Messages) {
		if m := &s.Messages[i]; m.Turn > turn && m.NamesWork() {
			return s.Progress.Edits > m.Edits || s.Turn.Number > turn+1
		}
	}
	return false
}
