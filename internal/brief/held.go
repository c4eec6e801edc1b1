package brief

import (
	"cmp"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

// held adds what was written down or inherited, unless later events have ended it.
func (d *distiller) held(candidates []session.Candidate) {
	all := d.Held()
	if len(all) == 0 {
		return
	}
	said := newConversation(candidates)
	var changes, finished []*session.Held
	latestGoal := -1
	for i := range all {
		switch h := &all[i]; {
		case h.Inherited:
		case h.Section == checkpoint.Decisions && h.Cues.Any(prose.Reverses):
			changes = append(changes, h)
		case h.Section == checkpoint.Done:
			finished = append(finished, h)
		case h.Section == checkpoint.Goal:
			latestGoal = i
		}
	}
	for i := range all {
		h := &all[i]
		if !h.Pinned && (overruled(h, said, changes) || d.accomplished(h, candidates, finished)) {
			continue
		}
		item := h.Item
		if item.Carried = true; !slices.Contains(checkpoint.Sections(), item.Section) {
			item.Section = checkpoint.Decisions
		}
		if !h.Inherited {
			d.rankWritten(&item, h, len(all)-i, i == latestGoal)
		} else if !d.carry(&item, h, latestGoal >= 0) {
			continue
		}
		if item.Section != checkpoint.Files && (!h.Inherited || item.Stated) {
			d.told.add(item.Section, &h.Terms)
		}
		d.add(item)
	}
}

// rankWritten puts what was written down above what is inferred, and the later above the earlier.
// Goals, steps and reports of work lose that lead as turns pass; rules and decisions keep it.
func (d *distiller) rankWritten(item *checkpoint.Item, h *session.Held, fromEnd int, latestGoal bool) {
	const placeCost, turnCost, newest = 0.01, 0.25, 0.9
	if item.Layer == checkpoint.Useful && item.Score >= newest { // Of a file's unmarked notes, the newest count most.
		item.Layer = checkpoint.Important
	}
	score := item.Score + scoreWritten - min(placeCost*float32(fromEnd), 1)
	aged := min(turnCost*float32(max(d.Turn.Number-h.Turn, 0)), scoreWritten-1)
	critical := false
	switch item.Section {
	case checkpoint.Goal:
		if score -= aged; latestGoal {
			score, critical = score+scoreWritten, aged == 0
		}
	case checkpoint.Rules:
		critical = item.Origin == checkpoint.FromUser
	case checkpoint.Done:
		score -= 1 + aged
	case checkpoint.Next, checkpoint.Failing:
		score += 1 - aged
	}
	if critical {
		item.Layer = checkpoint.Critical
	}
	item.Score, item.Source, item.Reason = rounded(score), cmp.Or(item.Source, "save"), cmp.Or(item.Reason, "written down on purpose")
}

// asStatement lets a held item be compared with what is said. The user's own counts as typed.
func asStatement(h *session.Held) session.Statement {
	st := session.Statement{Text: h.Text, Reading: h.Reading, Voice: session.Said, Message: h.Message, Turn: h.Turn}
	if h.Origin == checkpoint.FromUser {
		st.Voice = session.Typed
	}
	if h.Section == checkpoint.Rules {
		st.Cues |= prose.Directs
	} else if h.Stated {
		st.Cues |= prose.Chooses
	}
	return st
}

// conversation is what was said, and an index of its terms in the same order.
type conversation struct {
	candidates []session.Candidate
	terms      prose.Index
	// scratch holds the item being compared, which would otherwise be allocated for each.
	scratch session.Statement
}

func newConversation(candidates []session.Candidate) *conversation {
	c := &conversation{candidates: candidates}
	c.terms.Grow(len(candidates))
	for i := range candidates {
		c.terms.Add(&candidates[i].Terms)
	}
	return c
}

// overruled reports whether the user, or a later written decision, has since said otherwise.
// What the agent merely says never ends a stated item, and one that is said again stays as written.
func overruled(h *session.Held, said *conversation, changes []*session.Held) bool {
	if h.Section != checkpoint.Rules && h.Section != checkpoint.Decisions && h.Section != checkpoint.Done {
		return false
	}
	old, ends := &said.scratch, (*session.Statement).Overrules
	if *old = asStatement(h); h.Inherited {
		ends = (*session.Statement).Replaces
	}
	for i := range said.terms.Sharing(&h.Terms, 1) {
		if c := &said.candidates[i]; c.Message > h.Message && (c.ByUser() || !h.Stated) && ends(c.Statement, old) {
			return true
		}
	}
	return slices.ContainsFunc(changes, func(change *session.Held) bool {
		return change.Message >= h.Message && !h.Cues.Any(prose.Reverses) && new(asStatement(change)).Overrules(old)
	})
}

// accomplished reports whether an open step or problem has since been reported as dealt with.
func (d *distiller) accomplished(h *session.Held, candidates []session.Candidate, finished []*session.Held) bool {
	const most = 0.6
	if h.Section != checkpoint.Next && h.Section != checkpoint.Failing {
		return false
	}
	covers := func(r *prose.Reading) bool {
		return h.Terms.Within(&r.Terms) >= most && (h.Figures == 0 || h.Value == r.Value)
	}
	return slices.ContainsFunc(finished, func(done *session.Held) bool { return done.Batch > h.Batch && covers(&done.Reading) }) ||
		d.Settled(h.Edits) && slices.ContainsFunc(candidates, func(c session.Candidate) bool {
			return c.Message > h.Message && c.Section == checkpoint.Done && c.Voice == session.Said && covers(&c.Reading)
		})
}
