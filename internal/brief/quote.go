package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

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
		text.WriteString(agreed)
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

// What each sign adds to a sentence's claim to be quoted.
const (
	anySentence = 2
	asksInWords = 4
	mayBeAsking = 1
	atEitherEnd = 2
	nearStart   = 1
	noTerms     = -5
	// wellAsked is the least that a request in so many words scores.
	wellAsked = anySentence + asksInWords
)

// asking scores how much a sentence of a prompt says about what is wanted.
func asking(st *session.Statement) int {
	const firstSentences = 3
	score := anySentence
	for _, sign := range []struct {
		holds  bool
		points int
	}{
		{st.Cues.Any(prose.Wants), asksInWords},
		{st.Cues.Any(prose.Question | prose.Directs | prose.Chore | prose.Trouble), mayBeAsking},
		{st.Index == 0 || st.Index == st.Of-1, atEitherEnd},
		{st.Index < firstSentences, nearStart},
		{st.Size == 0, noTerms},
	} {
		if sign.holds {
			score += sign.points
		}
	}
	return score
}

// joint returns what stands between two quoted sentences: an ellipsis for a gap, else what the split took out.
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
