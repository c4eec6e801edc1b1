package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

// request is what the user asked for in one message.
type request struct {
	sentences []*session.Statement
	terms     prose.Terms
	cues      prose.Cues
}

func (r *request) turn() int { return r.sentences[0].Turn }

// standsAlone reports whether the request names its own subject, unlike "continue" or "still broken".
func (r *request) standsAlone() bool {
	const plenty = 6
	switch size := r.terms.Len(); {
	case r.cues.Any(prose.Refutes) && !r.cues.Any(prose.Question):
		return false
	case r.cues.Any(prose.Requests | prose.Trouble):
		return size >= 2
	default:
		return size >= plenty || size >= plenty/2 && !r.cues.Any(prose.Chore|prose.Points) || size >= 2 && r.cues.Any(prose.Chore)
	}
}

// isOnlyRule reports whether a sentence is a rule and nothing else, unlike "The list should not
// scroll", which may be the work at hand.
func isOnlyRule(st *session.Statement) bool {
	return st.IsRule() && ((st.Cues | st.Context).Any(prose.Standing) || st.Cues.Any(prose.Setup|prose.Forbids) && !st.Cues.Any(prose.Directs|prose.Leans))
}

// mayAsk reports whether a statement can be part of a request.
func mayAsk(st *session.Statement) bool {
	switch {
	case st.Voice != session.Typed && st.Voice != session.Agreed && st.Voice != session.Refused:
		return false
	case st.Fate == session.Replaced, st.Cues.Any(prose.Pasted), st.Cues.Any(prose.Heading) && st.Index > 0, isOnlyRule(st):
		return false
	}
	return !st.IsEmpty() || st.Cues.Any(prose.Requests|prose.Refutes)
}

// requests groups the user's sentences by message, leaving out the rules of one that also asks for work.
func (d *distiller) requests() []request {
	all := make([]request, 0, min(d.Progress.Prompts, len(d.Statements)))
	for i := range d.Statements {
		st := &d.Statements[i]
		if !mayAsk(st) {
			continue
		}
		if len(all) == 0 || all[len(all)-1].sentences[0].Message != st.Message {
			all = append(all, request{})
		}
		r := &all[len(all)-1]
		r.sentences = append(r.sentences, st)
		r.cues |= st.Cues
		r.terms.Merge(&st.Terms)
	}
	for i := range all {
		if r := &all[i]; slices.ContainsFunc(r.sentences, asksForWork) {
			r.sentences = slices.DeleteFunc(r.sentences, func(st *session.Statement) bool {
				return (st.IsRule() || st.IsStatedDecision()) && !asksForWork(st)
			})
		}
	}
	return all
}

func asksForWork(st *session.Statement) bool {
	return st.Cues.Any(prose.Requests) || st.Lead.Any(prose.Chore) && !st.IsRule()
}

// quote joins the sentences that say most about what is wanted, in their own order.
func (d *distiller) quote(r *request, prefix string, words int) checkpoint.Item {
	best := slices.Clone(r.sentences)
	slices.SortStableFunc(best, func(a, b *session.Statement) int { return cmp.Compare(asking(b), asking(a)) })
	var chosen []*session.Statement
	least := 0
	if prefix != "" && asking(best[0]) >= wellAsked { // Of an earlier prompt, only what it asked for matters.
		least = wellAsked - 1
	}
	for _, st := range best {
		if len(chosen) == 0 || st.Words <= words && asking(st) > least {
			chosen, words = append(chosen, st), words-st.Words
		}
	}
	slices.SortFunc(chosen, func(a, b *session.Statement) int { return a.Index - b.Index })
	var text strings.Builder
	var terms prose.Terms
	text.WriteString(prefix)
	if chosen[0].Voice == session.Agreed {
		text.WriteString("Agreed: ")
	}
	for i, st := range chosen {
		if i > 0 {
			text.WriteString(joint(chosen[i-1], st))
		}
		text.WriteString(st.Text)
		terms.Merge(&st.Terms)
	}
	d.inGoal = append(d.inGoal, chosen...)
	d.told.add(checkpoint.Goal, &terms)
	return checkpoint.Item{Section: checkpoint.Goal, Text: text.String(), Origin: originOf(chosen[0]), Source: sourceOf(chosen[0])}
}

// wellAsked is the least that asking gives to a request in so many words.
const wellAsked = 6

// asking scores how much a sentence of a prompt says about what is wanted.
func asking(st *session.Statement) int {
	score := 0
	for _, sign := range []struct {
		holds  bool
		points int
	}{
		{true, 2},
		{st.Cues.Any(prose.Requests | prose.Asks), 4},
		{st.Cues.Any(prose.Question | prose.Directs | prose.Chore | prose.Trouble), 1},
		{st.Index == 0 || st.Index == st.Of-1, 2},
		{st.Index < 3, 1},
		{st.Size == 0, -5},
	} {
		if sign.holds {
			score += sign.points
		}
	}
	return score
}

func joint(before, after *session.Statement) string {
	switch {
	case after.Index != before.Index+1:
		return " … "
	case before.Cues.Any(prose.LeadIn):
		return ": "
	case after.Follows || strings.LastIndexAny(before.Text, ".!?") == len(before.Text)-1 || strings.HasSuffix(before.Text, "。"):
		return " "
	}
	return "; "
}
