package session

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
	"ckpt/internal/session/scope"
)

// The log-odds from which the model is believed, as chosen on owners that it was not fitted on.
const (
	// SureOdds earns a sentence the heading Rules.
	SureOdds = 3.25
	// Past likelyOdds, a sentence is kept and ranked as what it seems to be, but is only quoted.
	likelyOdds    = 0
	namesWorkOdds = -0.25
	// A rule gets its heading only if it is this sure to outlast the present phase.
	noPhaseOdds = -2
)

// DocumentSentences is the length past which a prompt is a document, whose rules may well be someone else's.
const DocumentSentences = 40

// markPastes finds the text in a prompt that is marked as pasted, and that which follows words such as
// "Here is the email:". The latter runs to the end, but for a short last paragraph.
func markPastes(sentences []Sentence) {
	const ownEnding = 2
	introduced, inOutput := -1, false
	for i := range sentences {
		s := &sentences[i]
		marked := s.Form.Any(prose.Quoted | prose.Machine)
		if s.Form.Any(prose.Opens) && !marked && i > introduced+1 && len(sentences)-i <= ownEnding &&
			!slices.ContainsFunc(sentences[i+1:], func(s Sentence) bool { return s.Form.Any(prose.Opens) }) || s.Form.Any(prose.Quoted) {
			introduced = -1
		}
		inOutput = marked && !s.Form.Any(prose.Quoted) || inOutput && !s.Form.Any(prose.Opens)
		quotes := s.Odds(rank.Quotation) > likelyOdds
		s.Pasted = marked || introduced >= 0
		s.Own = !s.Pasted && !inOutput && !quotes && !s.Form.Any(prose.Row)
		if quotes && s.Form.Any(prose.LeadIn) && !s.Pasted {
			introduced = i
		}
	}
}

// markRules finds the user's standing instructions. The items of a list belong to the rule that leads into it.
func markRules(sentences []Sentence) {
	for i := range sentences {
		s := &sentences[i]
		s.Rule = s.Own && s.lasting() >= SureOdds && s.Odds(rank.Phase) < noPhaseOdds && !s.Form.Any(prose.Heading) && len(sentences) <= DocumentSentences
		if !s.Rule && s.Own && !s.Form.Any(prose.Question|prose.Heading|prose.LeadIn) && len(sentences) <= DocumentSentences {
			// The model takes "for this task" for a passing phase, and is unsure of an order about words that it does not know.
			s.Rule = scope.IsRule(scope.Sentence{Text: s.Text, Odds: s.Odds(rank.Rule)})
		}
		if lead := &sentences[i-s.Lead]; s.Lead > 0 && lead.Own && lead.lasting() > likelyOdds && lead.Form.Any(prose.LeadIn) && s.Own {
			s.Rule, s.Answers[rank.Rule], s.Answers[rank.Phase] = s.Rule || lead.Rule, max(s.Answers[rank.Rule], lead.Answers[rank.Rule]), lead.Answers[rank.Phase]
		}
	}
}

// lasting returns the log-odds that the sentence is a rule, unless it seems to hold only for now.
func (s *Sentence) lasting() float32 {
	if s.Odds(rank.Phase) > likelyOdds {
		return min(s.Odds(rank.Rule), likelyOdds)
	}
	return s.Odds(rank.Rule)
}

// Lasts reports whether the sentence seems to be a rule or a decision of the user's, which age does not weaken.
func (s *Sentence) Lasts() bool {
	return s.Rule || s.Doubts || s.Own && max(s.lasting(), s.Odds(rank.Decision)) > likelyOdds
}

// revise compares what the user has just said with the rules and notes before it. One that is said again
// gives way to its repeat. One that may have been taken back loses its heading, and is quoted in order.
func (s *State) revise(m *Message) {
	for i := range m.Sentences {
		next := &m.Sentences[i]
		if !next.Own || !next.Lasts() && next.Odds(rank.Reversal) <= likelyOdds {
			continue
		}
		for j := range s.Messages {
			if earlier := &s.Messages[j]; earlier.Kind.ByUser() {
				s.reviseMessage(earlier, next, m.Order)
			}
		}
		for h := range s.external.all {
			if h.binds() && h.Message < m.Order && h.DoubtedBy == 0 && next.takesBack(h.Terms, h.Section == checkpoint.Rules) {
				h.DoubtedBy = m.Order
				next.replace(h.Section == checkpoint.Rules)
			}
		}
	}
}

func (s *State) reviseMessage(earlier *Message, next *Sentence, order int) {
	for i := 0; i < len(earlier.Sentences); i++ {
		switch old := &earlier.Sentences[i]; {
		case !old.Lasts() && earlier.Kind != checkpoint.KindAnswer, old.DoubtedBy != 0:
		case old.Rule && next.Lead+old.Lead == 0 && !old.Form.Any(prose.LeadIn) && next.repeats(old):
			next.Rule = true
			s.Progress.Wear++
			s.Progress.Stuck++
			earlier.Sentences = slices.Delete(earlier.Sentences, i, i+1)
			i--
		case next.takesBack(old.Terms, old.Rule):
			old.DoubtedBy = order
			next.replace(old.Rule)
		}
	}
}

// repeats reports whether a rule has all the terms of an earlier one, few others, and no sign of a change.
func (s *Sentence) repeats(old *Sentence) bool {
	const fewTerms = 1
	same := old.Terms.Len() > 0 && s.Terms.Shared(old.Terms) == old.Terms.Len() && s.Terms.Len() <= old.Terms.Len()+fewTerms
	return s.Text == old.Text || same && s.Odds(rank.Reversal) <= likelyOdds && prose.Contains(s.Text, old.Text)
}

// takesBack reports whether the sentence is a change of mind about these terms, or a rule that has most of them.
func (s *Sentence) takesBack(old rank.Terms, ofRule bool) bool {
	shared := s.Terms.Shared(old)
	if s.Odds(rank.Reversal) > likelyOdds {
		return shared > 0 && 3*shared >= min(old.Len(), s.Terms.Len())
	}
	return ofRule && s.Rule && shared > 1 && 3*shared >= 2*max(old.Len(), s.Terms.Len())
}

// replace notes that the sentence takes something back. What seems to be a rule, and replaces one, is one.
func (s *Sentence) replace(rule bool) {
	s.Doubts, s.Rule = true, s.Rule || rule && s.lasting() > SureOdds/2
}
