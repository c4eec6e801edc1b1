package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

const (

	// In a session with no more than fewCandidates statements, none is padding.
	fewCandidates = 12
	// selfContained is the number of terms from which a sentence that opens with "so" or "it" can be read alone.
	selfContained = 10
)

// statements adds the sentences that are worth their room and repeat no better line.
func (d *distiller) statements(candidates []session.Candidate) {
	ranked := make([]*session.Candidate, 0, len(candidates))
	for i := range candidates {
		c := &candidates[i]
		if c.Worth = d.worth(c); len(candidates) <= fewCandidates {
			c.Worth = max(c.Worth, scoreImportant)
		}
		if mustStay(c) || c.Worth >= scorePadding && !slices.Contains(d.inGoal, c.Statement) {
			ranked = append(ranked, c)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *session.Candidate) int { return cmp.Compare(b.Worth, a.Worth) })
	ranked = d.distinct(ranked)
	slices.SortFunc(ranked, func(a, b *session.Candidate) int { return cmp.Or(a.Message-b.Message, a.Index-b.Index) })
	for i, c := range ranked {
		// A sentence that leans on the one before it is shown with that one, or not at all.
		if !leans(c) {
			d.add(itemOf(c))
		} else if last := len(d.items) - 1; i > 0 && follows(c, ranked[i-1]) && last >= 0 && d.items[last].Text == ranked[i-1].Text {
			d.items[last].Text += " " + c.Text
		}
	}
}

// leans reports whether a sentence of the agent's cannot be read without the one before it.
func leans(c *session.Candidate) bool {
	return c.Cues.Any(prose.Leans) && c.Size < selfContained && !c.ByUser() && !mustStay(c) && c.Section != checkpoint.Next
}

// follows reports whether a sentence comes straight after another on its line.
func follows(c, before *session.Candidate) bool {
	return c.Follows && c.Message == before.Message && c.Index == before.Index+1
}

// isEarlierRequest reports whether the sentence is the user's request for work that is done.
func isEarlierRequest(c *session.Candidate) bool { return c.ByUser() && c.Section == checkpoint.Done }

// mustStay reports whether a sentence is kept whatever it scores or repeats.
func mustStay(c *session.Candidate) bool { return c.Layer != "" || c.IsRule() || c.IsStatedDecision() }

// worth overrides the fitted worth where the kind of statement says more than its signs.
func (d *distiller) worth(c *session.Candidate) float32 {
	const deadEndFade, askedCost, remarkCost = 0.2, 0.7, 1.5
	const tieBreak = 50 // Sentences that are held at a bound keep their order, by this fraction of their worth.
	namedStep := c.Section == checkpoint.Next && (c.Voice == session.Planned || c.Lead.Any(prose.Remains) && c.Turn == d.Turn.Number)
	reasoned := c.Section == checkpoint.Decisions && c.IsReasonedChoice()
	switch {
	case c.IsFirmRule() && c.Cues.Any(prose.Standing):
		return scoreWritten
	case mustStay(c), namedStep, reasoned:
		return max(c.Worth, scoreStated+c.Worth/tieBreak)
	case isEarlierRequest(c): // The agent's report mostly says it better.
		return min(c.Worth-askedCost, scoreInferred)
	case c.Section != checkpoint.Next && (isBareRemark(c) || isAdvice(c)):
		return min(c.Worth-remarkCost, scoreInferred)
	case c.Fate == session.Refuted:
		return scoreStated - deadEndFade*float32(d.Turn.Number-c.Turn)
	}
	return min(c.Worth, scoreInferred+c.Worth/tieBreak)
}

// isBareRemark recognises "Implementation is complete."
func isBareRemark(c *session.Candidate) bool {
	const leastWords = 8
	return !c.ByUser() && c.Words < leastWords && !c.Cues.Any(prose.Names|prose.Number|prose.Bullet)
}

// isAdvice recognises "You can now run it", which is for the user and not for the next agent.
func isAdvice(c *session.Candidate) bool {
	return c.Voice == session.Said && strings.HasPrefix(c.Text, "You ")
}

// itemOf scores a sentence by its odds per square root of its length.
func itemOf(c *session.Candidate) checkpoint.Item {
	const usualWords = 16
	item := checkpoint.Item{
		Section: c.Section, Text: c.Text, Origin: originOf(c.Statement), Layer: c.Layer, Source: sourceOf(c.Statement), Reason: c.Reason,
		Score:  rounded(c.Worth - (log(max(c.Words, usualWords/2))-log(usualWords))/2),
		Stated: c.IsRule() || c.IsStatedDecision(),
	}
	switch {
	case c.Layer != "":
	case c.IsFirmRule():
		item.Layer = checkpoint.Critical
	case c.Fate == session.Refuted:
		item.Text = "Did not solve it: " + c.Text
	case c.Voice == session.Agreed:
		item.Text = agreed + c.Text
	case isEarlierRequest(c):
		item.Text = askedEarlier + c.Text
	}
	return item
}
