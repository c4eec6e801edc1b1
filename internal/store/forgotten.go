package store

import (
	"slices"
	"strconv"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/store/index"
	"ckpt/internal/store/sqlite"
)

// SetOf returns what some tombstones have forgotten. It leaves out the lines that release 0.1.0 recorded
// as given again, or took from an untrusted pull.
func SetOf(tombstones []Tombstone) forget.Set {
	set, again := forget.Set{Provenances: checkpoint.ProvenanceSet{}}, map[string]time.Time{}
	for _, t := range tombstones {
		if t.Kind == KindLineAgain && !t.Untrusted && t.At.After(again[t.ID]) {
			again[t.ID] = t.At
		}
	}
	for _, t := range tombstones {
		switch {
		case t.Kind == KindCheckpoint || t.Kind == KindSession:
			set.Provenances.Add(t.ID)
		case t.Kind == KindLine && !t.Untrusted && !again[t.ID].After(t.At):
			set.Add(t.Line(), t.At)
		case t.Kind == index.KindRetyped:
			stamp, _ := strconv.ParseInt(t.ID, 10, 64)
			set.AddRetyped(stamp, t.At)
		default:
			continue
		}
		if t.At.After(set.Last) {
			set.Last = t.At
		}
	}
	return set
}

// Unapplied returns what is still to be taken out of a checkpoint that another store made.
func Unapplied(tombstones []Tombstone, cp *checkpoint.Checkpoint) forget.Set {
	return SetOf(slices.DeleteFunc(slices.Clone(tombstones), func(t Tombstone) bool {
		return t.Kind == KindLine && slices.Contains(cp.Applied, t.At.UnixNano())
	}))
}

// LastForgotten returns when something of a project was last forgotten, or the zero time. It reads one row.
func (s *Store) LastForgotten(project string) (time.Time, error) {
	return get(s, func() (time.Time, error) {
		return sqlite.One[time.Time](s.index.DB, "SELECT at FROM tombstones INDEXED BY tombstones_project WHERE project=? ORDER BY at DESC LIMIT 1", project)
	})
}

// ForgottenSince returns what a project has forgotten since a time.
func (s *Store) ForgottenSince(project string, since time.Time) (forget.Set, error) {
	return get(s, func() (forget.Set, error) {
		tombstones, err := s.index.TombstonesWhere(" INDEXED BY tombstones_project WHERE project=? AND at>=?", project, since)
		return SetOf(tombstones), err
	})
}

// Unerased returns the tombstones, of all projects, for which Erase has not finished.
func (s *Store) Unerased() ([]Tombstone, error) {
	return get(s, func() ([]Tombstone, error) {
		return s.index.TombstonesWhere(" INDEXED BY tombstones_unerased WHERE erased=0")
	})
}

// unerasedIn returns what a project's blobs may still hold although it is forgotten.
func (s *Store) unerasedIn(project string) (forget.Set, error) {
	tombstones, err := s.index.TombstonesWhere(" INDEXED BY tombstones_unerased WHERE erased=0 AND project=?", project)
	return SetOf(tombstones), err
}
