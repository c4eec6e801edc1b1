package brief

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

// Each line of one message, and each step announced in passing, adds less than the one before.
// Where the gist is enough, a line loses reportCrowding too.
const messageCrowding, stepCrowding, reportCrowding = 0.07, 0.4, 0.15

// distinct goes through the candidates, best first, and drops those that add too little to the ones before.
func (d *distiller) distinct(ranked []*session.Candidate) []*session.Candidate {
	fromMessage, refutedTurns, steps := map[int]int{}, map[int]bool{}, 0
	kept := make([]*session.Candidate, 0, len(ranked))
	d.told.terms.Grow(len(ranked))
	return slices.DeleteFunc(ranked, func(c *session.Candidate) bool {
		switch {
		case mustStay(c):
		case d.told.cover(&c.Reading, c.Section) && !updates(c, kept), isEarlierRequest(c) && d.told.cover(&c.Reading, checkpoint.Goal):
			return true
		case c.Fate == session.Refuted: // One line stands for each fix that failed.
			if refutedTurns[c.Turn] {
				return true
			}
			refutedTurns[c.Turn] = true
		case !c.ByUser():
			c.Worth -= messageCrowding * float32(fromMessage[c.Message])
			if c.Worth < scorePadding {
				return true
			}
			if d.gistIsEnough(c) {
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

// gistIsEnough reports whether a sentence is part of an earlier report, a list of changes or a plan.
func (d *distiller) gistIsEnough(c *session.Candidate) bool {
	if c.Section == checkpoint.Done {
		return c.Turn < d.Turn.Number || c.Cues.Any(prose.Bullet)
	}
	return c.Section == checkpoint.Decisions && c.Voice == session.Planned
}

// updates reports whether a closing message gives new figures in the words of an earlier turn's, which must not hide them.
func updates(c *session.Candidate, kept []*session.Candidate) bool {
	return c.Closing && c.Figures > 0 && slices.ContainsFunc(kept, func(old *session.Candidate) bool {
		return old.Turn < c.Turn && old.Figures > 0 && old.Value != c.Value && 2*c.Terms.Shared(&old.Terms) >= c.Size
	})
}
