package overview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
)

// Statement is a rule or a decision, and when it first appeared.
type Statement struct {
	Section checkpoint.Section
	Text    string
	Origin  checkpoint.Origin
	Pinned  bool
	// First is the earliest checkpoint that holds it. For a note that no checkpoint held before, it has only its time.
	First checkpoint.Meta
	// Earlier says that it was inherited there, from a checkpoint that is gone.
	Earlier bool
	// Last is when it last held, if it no longer does.
	Last time.Time

	// heldBy names the work whose latest checkpoint so far holds it.
	heldBy map[string]bool
}

// Statements follows rules and decisions through checkpoints, which must come oldest first.
type Statements struct {
	all  []*Statement
	byID map[string]*Statement
	// latest is what the latest checkpoint of each piece of work holds.
	latest map[string][]*Statement
}

func (s *Statements) find(text string, first Statement) *Statement {
	if s.byID == nil {
		s.byID, s.latest = map[string]*Statement{}, map[string][]*Statement{}
	}
	id := checkpoint.Plain(strings.TrimRight(text, ".。"))
	if s.byID[id] == nil {
		first.Text, first.heldBy = text, map[string]bool{}
		s.byID[id], s.all = &first, append(s.all, &first)
	}
	return s.byID[id]
}

// Add takes the items of a checkpoint.
func (s *Statements) Add(meta checkpoint.Meta, items []checkpoint.Item) {
	work := meta.WorkID()
	for _, held := range s.latest[work] {
		delete(held.heldBy, work)
	}
	delete(s.latest, work)
	for _, item := range items {
		// The loose lines of a notes file stand under Decisions too.
		if item.Section != checkpoint.Rules && (item.Section != checkpoint.Decisions || item.Origin == checkpoint.FromFile && !item.Explicit) {
			continue
		}
		held := s.find(item.Quote(nil), Statement{Section: item.Section, Origin: item.Origin, First: meta, Earlier: item.Inherited})
		held.Last, held.heldBy[work] = meta.Created, true
		s.latest[work] = append(s.latest[work], held)
	}
}

// List returns them with the pins and rules among the notes: first those that hold, rules before decisions, the newest first.
func (s *Statements) List(notes []checkpoint.Note) []Statement {
	const byNote = "" // No work has this id.
	for _, note := range notes {
		first := Statement{Section: checkpoint.Decisions, Origin: note.Origin, First: checkpoint.Meta{Created: note.Created}}
		held := s.find(note.Text, first)
		// A rule becomes a note in the session that says it, just before that session's checkpoint.
		if note.Created.Before(held.First.Created) && (note.Session == "" || note.Session != held.First.Session) {
			held.First, held.Earlier = first.First, false
		}
		if held.Pinned = note.Critical; note.Origin == checkpoint.FromUser {
			held.Section = checkpoint.Rules
		}
		if held.heldBy[byNote] = true; note.Ended() {
			held.heldBy, held.Last = map[string]bool{}, cmp.Or(note.ForceAt, note.Updated)
		}
	}
	list := make([]Statement, len(s.all))
	for i, held := range s.all {
		if list[i] = *held; len(held.heldBy) > 0 {
			list[i].Last = time.Time{}
		}
	}
	rank := func(s Statement) int {
		if !s.Last.IsZero() {
			return len(checkpoint.Sections())
		}
		return slices.Index(checkpoint.Sections(), s.Section)
	}
	slices.SortStableFunc(list, func(a, b Statement) int { return cmp.Or(rank(a)-rank(b), b.First.Created.Compare(a.First.Created)) })
	return list
}
