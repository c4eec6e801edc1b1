package session

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
)

// external is the part of a state that no transcript can give back.
type external struct {
	items                   []ExternalItem
	tracker, inheritedTasks []Task
	handoff                 Handoff
	// progress holds the counts that these items and tasks raised.
	progress Progress
}

// all yields the external items and the writer's lines.
func (k *external) all(yield func(*ExternalItem) bool) {
	for _, held := range [][]ExternalItem{k.items, k.handoff.Lines} {
		for i := range held {
			if !yield(&held[i]) {
				return
			}
		}
	}
}

// ExternalItem is an item that was written down on purpose, or inherited from an earlier session.
type ExternalItem struct {
	checkpoint.Item
	Terms rank.Terms
	// Turn, Message and Edits say how far the session had got when it arrived.
	Turn, Message, Edits int
	// Batch is the same for items written together, and rises with each write.
	Batch int
	// DoubtedBy is the Order of a message in which the user may have taken it back.
	DoubtedBy int
}

// binds reports whether the item is one that a change of the user's mind can end.
func (h *ExternalItem) binds() bool {
	return !h.Pinned && (h.Section == checkpoint.Rules || h.Section == checkpoint.Decisions)
}

func (h *ExternalItem) code(c *codec) {
	codeItem(&h.Item, c)
	text(c, &h.Terms)
	number(c, &h.Turn, &h.Message, &h.Edits, &h.Batch, &h.DoubtedBy)
}

// ExternalItems returns the inherited items, then the written ones, oldest first.
func (s *State) ExternalItems() []ExternalItem { return s.external.items }

// inherit replaces all that was inherited before.
func (s *State) inherit(e Event) {
	inherited := make([]ExternalItem, 0, len(e.Items))
	for _, item := range e.Items {
		// Release 0.1.0 said in an item's Source that it was inherited.
		item.Inherited, item.Source = true, strings.TrimSuffix(item.Source, ", earlier session")
		inherited = append(inherited, ExternalItem{Item: item, Terms: s.termsOf(&item)})
	}
	written := slices.DeleteFunc(s.external.items, func(h ExternalItem) bool { return h.Inherited })
	s.external.items = append(without(inherited, written), written...)
	s.external.inheritedTasks = s.mergeTasks(nil, e.Tasks, checkpoint.FromAgent)
	for i := range s.external.inheritedTasks {
		s.external.inheritedTasks[i].Inherited = true
	}
	// The request that asked for the work may also have lifted one of its rules.
	for _, m := range s.Request() {
		s.lift(m, nil)
	}
}

// Inherits reports whether the state holds anything of an earlier session.
func (s *State) Inherits() bool {
	return slices.ContainsFunc(s.external.items, func(h ExternalItem) bool { return h.Inherited })
}

// Alone returns the state as it would be had it inherited nothing. It shares all else with s.
func (s *State) Alone() *State {
	alone := *s
	alone.external.items = slices.DeleteFunc(slices.Clone(s.external.items), func(h ExternalItem) bool { return h.Inherited })
	alone.external.inheritedTasks = nil
	return &alone
}

// AllExternal yields the external items and the writer's lines. They are only to be read.
func (s *State) AllExternal() iter.Seq[*ExternalItem] { return s.external.all }

// WithExternal returns the state with those of AllExternal that keep accepts, as it leaves them. It shares all else with s.
func (s *State) WithExternal(keep func(*ExternalItem) bool) *State {
	other := *s
	for _, held := range []*[]ExternalItem{&other.external.items, &other.external.handoff.Lines} {
		kept := make([]ExternalItem, 0, len(*held))
		for _, h := range *held {
			if keep(&h) {
				kept = append(kept, h)
			}
		}
		*held = kept
	}
	return &other
}

// without drops the items that newer ones repeat. Only the user can repeat the user's.
func without(items, newer []ExternalItem) []ExternalItem {
	origins := make(map[string]checkpoint.Origin, len(newer))
	for i := range newer {
		origins[newer[i].Text] = newer[i].Origin
	}
	return slices.DeleteFunc(items, func(h ExternalItem) bool {
		origin, repeated := origins[h.Text]
		return repeated && (origin == checkpoint.FromUser || h.Origin != checkpoint.FromUser)
	})
}

func (s *State) write(e Event) {
	gained, before := Progress{Work: 1}, s.external.tracker
	s.external.tracker = s.mergeTasks(before, e.Tasks, checkpoint.FromFile)
	gained.countFinished(before, s.external.tracker)
	s.retract(e)

	written := make([]ExternalItem, len(e.Items))
	for i, item := range e.Items {
		item.Section, item.Inherited = cmp.Or(item.Section, checkpoint.Decisions), false
		written[i] = ExternalItem{
			Item: item, Terms: s.termsOf(&item),
			Turn: s.Turn.Number, Message: s.messages, Edits: s.Progress.Edits, Batch: s.external.progress.Work + 1,
		}
		if item.Origin == checkpoint.FromFile && (item.Section == checkpoint.Decisions || item.Section == checkpoint.Next) {
			gained.Thoughts++
		}
		if item.Section == checkpoint.Goal && item.Source == checkpoint.SourceSave { // A save names the one goal; a file may list several.
			s.external.items = slices.DeleteFunc(s.external.items, func(h ExternalItem) bool {
				return h.Section == checkpoint.Goal && !h.Pinned && h.Source == checkpoint.SourceSave
			})
		}
	}
	s.external.items = append(without(s.external.items, written), written...)
	for _, p := range []*Progress{&s.Progress, &s.external.progress} {
		p.Work += gained.Work
		p.Thoughts += gained.Thoughts
		p.TasksDone += gained.TasksDone
		p.PhasesDone += len(e.Phases) // Only the file knows all the rows of a phase.
	}
}

// termsOf passes over the conversation, which is never compared with anything.
func (s *State) termsOf(item *checkpoint.Item) rank.Terms {
	const readBytes = 600
	if item.Section == checkpoint.Conversation || item.Section == checkpoint.Files {
		return ""
	}
	return s.reading(rank.Text{Sentence: prose.Sentence{Text: prose.Clip(item.Text, readBytes)}}).Terms
}

// retract drops the external items and rows that their source no longer holds. A file cannot retract the user's words.
func (s *State) retract(e Event) {
	if len(e.Retracted) == 0 {
		return
	}
	gone := make(map[string]bool, len(e.Retracted))
	for _, id := range e.Retracted {
		gone[id] = true
	}
	fromFile := e.Subject != ""
	s.external.items = slices.DeleteFunc(s.external.items, func(h ExternalItem) bool {
		return (!fromFile || h.Origin != checkpoint.FromUser) && gone[h.ID()]
	})
	for _, row := range e.Tasks {
		delete(gone, checkpoint.LineID(row.Title))
	}
	removed := func(t Task) bool { return gone[checkpoint.LineID(t.Title)] }
	s.external.tracker, s.external.inheritedTasks = slices.DeleteFunc(s.external.tracker, removed), slices.DeleteFunc(s.external.inheritedTasks, removed)
}
