package brief

import (
	"cmp"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// external adds what was written down or inherited.
func (d *distiller) external() {
	all := d.ExternalItems()
	latestGoal, lastOrder := -1, -1
	for i := range all {
		if h := &all[i]; h.Inherited {
			lastOrder = max(lastOrder, h.Order)
		} else if h.Section == checkpoint.Goal {
			latestGoal = i
		}
	}
	for i := range all {
		h := &all[i]
		item := h.Item
		item.External, item.Section = true, knownSection(item.Section)
		if h.Inherited && (item.Order != 0 || item.Section == checkpoint.Conversation) {
			item.Order -= lastOrder + 1
		}
		switch {
		case item.Pinned:
		case h.Inherited && !d.carry(&item, all[i+1:], latestGoal >= 0), isDone(h, all[i+1:]):
			continue
		case !h.Inherited:
			d.rankExplicit(&item, h, len(all)-i, i == latestGoal)
		}
		if score, doubted := d.doubts[h.DoubtedBy]; doubted {
			quoteInstead(&item, h.Message)
			item.Score, item.Reason = score-scoreStep, "the user may since have taken it back"
		}
		d.add(item)
	}
}

// quoteInstead moves an item from under its heading into the conversation, where it claims nothing.
func quoteInstead(item *checkpoint.Item, order int) {
	if item.Kind == "" {
		item.Kind = checkpoint.KindNote
	}
	if item.Kind == checkpoint.KindHandoff && item.Origin != checkpoint.FromUser && item.Section != checkpoint.Conversation {
		item.Text = string(item.Section) + ": " + item.Text
	}
	if !item.Kind.ByUser() && item.Origin == checkpoint.FromUser {
		item.Kind = checkpoint.KindPrompt
	}
	item.Section, item.Layer, item.Order = checkpoint.Conversation, "", cmp.Or(item.Order, order)
}

// isDone reports whether a step or a problem has since been written down as done, in most of its terms.
func isDone(h *session.ExternalItem, later []session.ExternalItem) bool {
	if h.Section != checkpoint.Next && h.Section != checkpoint.Failing || h.Terms == "" {
		return false
	}
	return slices.ContainsFunc(later, func(done session.ExternalItem) bool {
		return done.Section == checkpoint.Done && done.Batch > h.Batch && 3*h.Terms.Shared(done.Terms) > 2*h.Terms.Len()
	})
}

// rankExplicit puts what was written down above what is quoted, and the later above the earlier.
// Goals, steps and reports of work lose that lead as turns pass; rules and decisions keep it.
func (d *distiller) rankExplicit(item *checkpoint.Item, h *session.ExternalItem, fromEnd int, latestGoal bool) {
	const placeCost, mostPlaceCost, turnCost = 0.01, 1, 0.25
	const newest, openLead = 0.9, 1                              // What is open gains openLead, and what is done loses it.
	if item.Layer == checkpoint.Useful && item.Score >= newest { // Of a file's unmarked notes, the newest count most.
		item.Layer = checkpoint.Important
	}
	item.Score += scoreExplicit - min(placeCost*float32(fromEnd), mostPlaceCost)
	aged := min(turnCost*float32(max(d.Turn.Number-h.Turn, 0)), scoreExplicit)
	switch {
	case item.Section == checkpoint.Conversation: // It was imported.
		item.Score, item.Layer = item.Score-scoreExplicit+scoreOften, ""
	case item.Layer == checkpoint.Useful:
		item.Score += scoreOften - scoreExplicit
	case item.Section == checkpoint.Goal:
		if item.Score -= aged; latestGoal {
			if item.Score += scoreExplicit; aged == 0 {
				item.Layer = checkpoint.Critical
			}
		}
	case item.Section == checkpoint.Rules && item.Origin == checkpoint.FromUser:
		item.Layer = checkpoint.Critical
	case item.Section == checkpoint.Done:
		item.Score -= openLead + aged
	case item.Section == checkpoint.Next, item.Section == checkpoint.Failing:
		item.Score += openLead - aged
	}
	item.Source, item.Reason = cmp.Or(item.Source, checkpoint.SourceSave), cmp.Or(item.Reason, "written down on purpose")
}
