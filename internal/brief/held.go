package brief

import (
	"cmp"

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
		item.Carried, item.Section = true, knownSection(item.Section)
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
	const placeCost, mostPlaceCost, turnCost = 0.01, 1, 0.25
	const newest, openLead = 0.9, 1                              // What is open gains openLead, and what is done loses it.
	if item.Layer == checkpoint.Useful && item.Score >= newest { // Of a file's unmarked notes, the newest count most.
		item.Layer = checkpoint.Important
	}
	score := item.Score + scoreWritten - min(placeCost*float32(fromEnd), mostPlaceCost)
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
		score -= openLead + aged
	case checkpoint.Next, checkpoint.Failing:
		score += openLead - aged
	}
	if critical {
		item.Layer = checkpoint.Critical
	}
	item.Score = rounded(score)
	item.Source, item.Reason = cmp.Or(item.Source, checkpoint.Saved), cmp.Or(item.Reason, "written down on purpose")
}
