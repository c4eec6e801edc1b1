// Package brief chooses what a resuming agent is told, and fits it into a budget. It does no I/O.
//
// Distill turns a session's state into the scored items that a checkpoint stores. Render turns
// such items into a brief of any size.
package brief

import (
	"cmp"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// maxInferredBytes keeps the inferred part of a stored checkpoint under 100 KB.
const maxInferredBytes = 90 << 10

// distiller gathers the items of one checkpoint.
type distiller struct {
	*session.State
	tree    string
	matcher *session.Matcher
	items   []checkpoint.Item
	// changed is Files as a brief shows them, the latest change last.
	changed []session.File
	// told holds the gist of the items so far, so that no line repeats a better one.
	told gists
	// inGoal holds the statements that the goal quotes.
	inGoal []*session.Statement
	// continues says that the user has asked for nothing new in this session.
	continues bool
}

// Distill returns what still stands in a session, in reading order, with paths relative to tree.
// Layer and Score rank the items. The result is never nil.
func Distill(s *session.State, tree string, layers Layers) []checkpoint.Item {
	const otherItems = 40
	candidates := s.Candidates()
	d := distiller{State: s, tree: tree, matcher: layers.matcher()}
	d.changed = d.changedFiles()
	d.items = make([]checkpoint.Item, 0, len(candidates)+len(s.Held())+min(len(s.Files), mostFiles)+otherItems)
	// Each part leaves out what those before it have told.
	d.goal()
	d.progress()
	d.failures()
	d.held(candidates)
	d.tasks()
	d.statements(candidates)
	d.idle()
	d.commits()
	d.branch()
	d.passingCheck()
	d.files()
	return d.finish()
}

// add gives an item its layer, unless it has one or a pattern of the user's overrides it.
func (d *distiller) add(item checkpoint.Item) {
	if layer := d.matcher.Layer(item.Text); layer != "" && !item.Pinned {
		item.Layer, item.Reason = layer, session.PatternReason(layer)
	}
	if item.Layer == "" {
		item.Layer = checkpoint.Useful
		if item.Score >= scoreImportant || item.Stated && !item.Carried {
			item.Layer = checkpoint.Important
		}
	}
	if item.Layer != checkpoint.Ephemeral {
		d.items = append(d.items, item)
	}
}

func (d *distiller) has(section checkpoint.Section, text string) bool {
	return slices.ContainsFunc(d.items, func(i checkpoint.Item) bool { return i.Section == section && i.Text == text })
}

func (d *distiller) countIn(section checkpoint.Section) (n int) {
	for i := range d.items {
		if d.items[i].Section == section {
			n++
		}
	}
	return n
}

// finish groups the items by section.
func (d *distiller) finish() []checkpoint.Item {
	d.cutSurplus()
	items := make([]checkpoint.Item, 0, len(d.items))
	for _, section := range checkpoint.Sections() {
		for i := range d.items {
			if d.items[i].Section == section && d.items[i].Text != "" {
				items = append(items, d.items[i])
			}
		}
	}
	return items
}

// cutSurplus empties the worst inferred items if there are too many.
func (d *distiller) cutSurplus() {
	const jsonOverhead = 120
	storedBytes := func(item *checkpoint.Item) int {
		return len(item.Text) + len(item.Source) + len(item.Reason) + jsonOverhead
	}
	inferred, surplus := make([]*checkpoint.Item, 0, len(d.items)), -maxInferredBytes
	for i := range d.items {
		if item := &d.items[i]; !item.Stated && !item.Pinned && item.Layer != checkpoint.Critical {
			inferred, surplus = append(inferred, item), surplus+storedBytes(item)
		}
	}
	if surplus <= 0 {
		return
	}
	slices.SortStableFunc(inferred, func(a, b *checkpoint.Item) int { return cmp.Compare(b.Score, a.Score) })
	for i := len(inferred) - 1; surplus > 0; i-- {
		surplus -= storedBytes(inferred[i])
		inferred[i].Text = ""
	}
}
