package session

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
	"ckpt/internal/session/scope"
)

// Mark says how far a session had got.
type Mark struct {
	// Order is that of its latest message.
	Order, Turn, Edits int
}

// Mark returns how far the session has got.
func (s *State) Mark() Mark { return Mark{s.messages, s.Turn.Number, s.Progress.Edits} }

// Handoff is what the writer made of the session up to a mark.
type Handoff struct {
	Lines []ExternalItem
	Mark
}

func (h *Handoff) code(c *codec) {
	list(c, &h.Lines, (*ExternalItem).code)
	number(c, &h.Order, &h.Turn, &h.Edits)
}

// Handoff returns the writer's latest brief, which has no lines if there is none.
func (s *State) Handoff() *Handoff { return &s.external.handoff }

// condense takes a written brief in place of the last, unless its turns were rewound while it was being written.
func (s *State) condense(e Event) {
	if e.Through.Order > s.messages+1 || e.Through.Turn > s.Turn.Number { // The last message may not be on disk yet.
		return
	}
	s.external.handoff = Handoff{Mark: e.Through}
	for _, item := range e.Items {
		s.external.handoff.Lines = append(s.external.handoff.Lines, ExternalItem{Item: item, Terms: s.termsOf(&item), Message: e.Through.Order})
	}
	s.Progress.Work++
	s.external.progress.Work++
}

// OnlyForNow reports whether a rule seems to hold only for the present phase, as "Don't write any code yet" does.
func (s *State) OnlyForNow(rule string) bool {
	reading := s.reading(rank.Text{Sentence: prose.Sentence{Text: rule}, Sentences: 1, ByUser: true})
	return reading.Odds(rank.Phase) > likelyOdds && !scope.NamesTask(rule)
}

// UsersWords returns the latest sentences, typed by the user and not taken back, that hold a quotation, or "".
// An item of a list comes with the words that lead into it.
func (s *State) UsersWords(quotation string) string {
	for h := range s.external.all {
		if h.Section == checkpoint.Rules && h.Origin == checkpoint.FromUser && h.DoubtedBy == 0 && prose.Contains(h.Text, quotation) {
			return h.Text
		}
	}
	for i := range slices.Backward(s.Messages) {
		if m := &s.Messages[i]; m.Kind == checkpoint.KindPrompt || m.Kind == checkpoint.KindRemark {
			if words := m.quoting(quotation); words != "" {
				return words
			}
		}
	}
	return ""
}

// quoting returns the shortest run of up to three of the user's own sentences that holds a quotation, or "".
func (m *Message) quoting(quotation string) string {
	const longestRun = 3
	unfit := func(s Sentence) bool {
		return !s.Own || s.DoubtedBy != 0 || s.Form.Any(prose.Question) && !s.Rule && !scope.IsRequest(s.Text)
	}
	for length := 1; length <= longestRun; length++ {
		for first := 0; first+length <= len(m.Sentences); first++ {
			run := m.Sentences[first : first+length]
			if slices.ContainsFunc(run, unfit) || run[length-1].Index-run[0].Index >= length {
				continue
			}
			var joined strings.Builder
			joined.WriteString(run[0].Text)
			for i := 1; i < length; i++ {
				joined.WriteString(prose.Joint(run[i-1].Sentence, run[i].Sentence) + run[i].Text)
			}
			if text := joined.String(); prose.Contains(text, quotation) {
				return m.afterLeadIn(first, text)
			}
		}
	}
	return ""
}
