package brief

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

const (
	// Each line of one message, and each step announced in passing, adds less than the one before.
	// Of a plan, an earlier report or a list of changes, the gist is enough.
	messageCrowding, stepCrowding, reportCrowding = 0.07, 0.4, 0.15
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
		if !c.Cues.Any(prose.Leans) || c.Size >= selfContained || c.ByUser() || mustStay(c) || c.Section == checkpoint.Next {
			d.add(itemOf(c))
		} else if last := len(d.items) - 1; c.Follows && i > 0 && ranked[i-1].Message == c.Message && ranked[i-1].Index == c.Index-1 && last >= 0 && d.items[last].Text == ranked[i-1].Text {
			d.items[last].Text += " " + c.Text
		}
	}
}

func mustStay(c *session.Candidate) bool { return c.Layer != "" || c.IsRule() || c.IsStatedDecision() }

// worth overrides the fitted worth where the kind of statement says more than its signs.
func (d *distiller) worth(c *session.Candidate) float32 {
	const deadEndFade, askedCost, tieBreak = 0.2, 0.7, 50
	const shortRemark, remarkCost = 8, 1.5 // "Implementation is complete."
	namedStep := c.Section == checkpoint.Next && (c.Voice == session.Planned || c.Lead.Any(prose.Remains) && c.Turn == d.Turn.Number)
	reasoned := c.Section == checkpoint.Decisions && c.IsReasonedChoice()
	switch {
	case c.IsFirmRule() && c.Cues.Any(prose.Standing):
		return scoreWritten
	case mustStay(c), namedStep, reasoned:
		return max(c.Worth, scoreStated+c.Worth/tieBreak)
	case c.ByUser() && c.Section == checkpoint.Done: // The agent's report mostly says it better.
		return min(c.Worth-askedCost, scoreInferred)
	case !c.ByUser() && c.Section != checkpoint.Next && c.Words < shortRemark && !c.Cues.Any(prose.Names|prose.Number|prose.Bullet):
		return min(c.Worth-remarkCost, scoreInferred)
	case c.Voice == session.Said && c.Section != checkpoint.Next && strings.HasPrefix(c.Text, "You "): // Advice to the user.
		return min(c.Worth-remarkCost, scoreInferred)
	case c.Fate == session.Refuted:
		return scoreStated - deadEndFade*float32(d.Turn.Number-c.Turn)
	}
	return min(c.Worth, scoreInferred+c.Worth/tieBreak)
}

// distinct goes through the candidates, best first, and drops those that add too little to the ones before.
func (d *distiller) distinct(ranked []*session.Candidate) []*session.Candidate {
	fromMessage, refutedTurns, steps := map[int]int{}, map[int]bool{}, 0
	kept := make([]*session.Candidate, 0, len(ranked))
	d.told.terms.Grow(len(ranked))
	return slices.DeleteFunc(ranked, func(c *session.Candidate) bool {
		switch {
		case mustStay(c):
		case d.told.cover(&c.Reading, c.Section) && !updates(c, kept), c.ByUser() && c.Section == checkpoint.Done && d.told.cover(&c.Reading, checkpoint.Goal):
			return true
		case c.Fate == session.Refuted:
			if refutedTurns[c.Turn] {
				return true
			}
			refutedTurns[c.Turn] = true
		case !c.ByUser():
			c.Worth -= messageCrowding * float32(fromMessage[c.Message])
			if c.Worth < scorePadding {
				return true
			}
			if c.Section == checkpoint.Done && (c.Turn < d.Turn.Number || c.Cues.Any(prose.Bullet)) || c.Section == checkpoint.Decisions && c.Voice == session.Planned {
				c.Worth -= reportCrowding * float32(fromMessage[c.Message])
			}
			fromMessage[c.Message]++
			if c.Section == checkpoint.Next && c.Voice == session.Said && !c.Closing {
				c.Worth -= stepCrowding * float32(steps)
				steps++
			}
		}
		d.told.add(c.Section, &c.Terms)
		kept = append(kept, c)
		return false
	})
}

// updates reports whether a closing message gives new figures in the words of an earlier turn's, which must not hide them.
func updates(c *session.Candidate, kept []*session.Candidate) bool {
	return c.Closing && c.Figures > 0 && slices.ContainsFunc(kept, func(old *session.Candidate) bool {
		return old.Turn < c.Turn && old.Figures > 0 && old.Value != c.Value && 2*c.Terms.Shared(&old.Terms) >= c.Size
	})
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
		item.Text = "Agreed: " + c.Text
	case c.ByUser() && c.Section == checkpoint.Done:
		item.Text = askedEarlier + c.Text
	}
	return item
}

func originOf(st *session.Statement) checkpoint.Origin {
	switch {
	case st.ByUser():
		return checkpoint.FromUser
	case st.Voice <= session.Shown:
		return checkpoint.FromTool
	}
	return checkpoint.FromAgent
}

func sourceOf(st *session.Statement) string {
	switch st.Voice {
	case session.Answered:
		return inTurn("answer", st.Turn)
	case session.Refused:
		return inTurn("refusal", st.Turn)
	case session.Planned:
		return inTurn("plan", st.Turn)
	case session.Said:
		return inTurn("reply", st.Turn)
	}
	return "prompt " + strconv.Itoa(st.Turn)
}

func inTurn(what string, turn int) string { return what + " in turn " + strconv.Itoa(turn) }
