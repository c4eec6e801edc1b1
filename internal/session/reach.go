package session

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
	"ckpt/internal/session/scope"
)

// states reports whether the user typed the i'th sentence and meant it as a statement.
func (m *Message) states(i int) bool {
	s := &m.Sentences[i]
	return (m.Kind == checkpoint.KindPrompt || m.Kind == checkpoint.KindRemark) && m.Length <= DocumentSentences &&
		s.Own && !s.Form.Any(prose.Question|prose.Heading|prose.LeadIn)
}

// WideRules returns the rules of a message that reach past their task by their own words.
func (m *Message) WideRules() (rules []scope.Rule) {
	for i := range m.Sentences {
		s := &m.Sentences[i]
		if !m.states(i) || s.Odds(rank.Phase) > likelyOdds {
			continue
		}
		text, _ := scope.Split(s.Text)
		said := scope.Sentence{Text: text, Odds: s.Odds(rank.Rule)}
		if at := m.LeadOf(i); at >= 0 {
			lead := &m.Sentences[at]
			if !lead.Own || lead.Form.Any(prose.Question) {
				continue
			}
			said.Lead = lead.Text
		}
		if reach := scope.Of(said); reach != scope.Task {
			if !scope.IsTitle(said.Lead) {
				text = said.Lead + prose.Joint(m.Sentences[m.LeadOf(i)].Sentence, s.Sentence) + text
			}
			rules = append(rules, scope.Rule{Text: text, Scope: reach})
		}
	}
	return rules
}

// Cautions returns the sentences of the request in hand that seem to limit how it is done, though they are not
// sure to be rules. One for the present phase counts only until the next prompt. What the user has said since follows them,
// as that may have lifted one.
func (s *State) Cautions() (cautions []string) {
	request := s.Request()
	for at, m := range request {
		follows := len(cautions) > 0
		for i := range m.Sentences {
			said := &m.Sentences[i]
			current := at == len(request)-1 || said.Odds(rank.Phase) <= likelyOdds
			limits := current && said.DoubtedBy == 0 && (said.Odds(rank.Rule) > likelyOdds || scope.Forbids(said.Text))
			if m.states(i) && !said.Rule && (limits || follows) {
				cautions = append(cautions, m.afterLeadIn(i, said.Text))
			}
		}
	}
	return cautions
}

// Lifts yields each sentence of a message that takes a rule back in so many words.
func (m *Message) Lifts(yield func(*Sentence, scope.Lift) bool) {
	for i := range m.Sentences {
		if m.states(i) {
			if lift := scope.ReadLift(m.Sentences[i].Text); lift.Any() && !yield(&m.Sentences[i], lift) {
				return
			}
		}
	}
}

// lift ends the rules that a message takes back: those that the session inherited or had written down, and those of some earlier messages.
func (s *State) lift(m *Message, earlier []Message) {
	var rules []scope.Rule
	var doubts []*int
	add := func(text string, doubtedBy *int) {
		if *doubtedBy == 0 {
			rules, doubts = append(rules, scope.Rule{Text: text, Scope: scope.Task, AtHand: true}), append(doubts, doubtedBy)
		}
	}
	for i := range earlier {
		for j := range earlier[i].Sentences {
			if old := &earlier[i].Sentences[j]; old.Rule {
				add(old.Text, &old.DoubtedBy)
			}
		}
	}
	for h := range s.external.all {
		// The writer's lines repeat the user's, and would make "that rule" mean either of two.
		if h.binds() && h.Section == checkpoint.Rules && h.Kind != checkpoint.KindHandoff {
			add(h.Text, &h.DoubtedBy)
		}
	}
	if len(rules) == 0 {
		return
	}
	for sentence, lift := range m.Lifts {
		for _, i := range lift.Ends(rules) {
			*doubts[i], sentence.Doubts = m.Order, true
		}
	}
}
