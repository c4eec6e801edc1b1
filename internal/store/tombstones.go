package store

import (
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/store/sqlite"
)

// The kinds of thing that can be forgotten or found.
const (
	KindNote       = "note"
	KindCheckpoint = "checkpoint"
	KindSession    = "session"
	KindLine       = "line"
)

// KindLineAgain is how release 0.1.0 recorded that a forgotten line was given again. The later of the two holds.
const KindLineAgain = KindLine + "-again"

// Tombstone records that something was forgotten, without holding any of it.
type Tombstone struct {
	Kind    string    `json:"kind"`
	Project string    `json:"project"`
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	// Fingerprint recognises a forgotten line inside other text, and a note under another id.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Untrusted marks one that release 0.1.0 pulled without trust.
	Untrusted bool `json:"untrusted,omitempty"`
	// Pending says that Erase has not finished. Erasing twice would take a line that has been said anew.
	Pending bool `json:"pending,omitempty"`
}

// Line returns the line that a tombstone of that kind names.
func (t Tombstone) Line() forget.Line { return forget.Line{ID: t.ID, Fingerprint: t.Fingerprint} }

// shortNote starts the fingerprint of a note of few words.
const shortNote = "short:"

// Guessable reports whether the fingerprint is of so few words that trying them all would find the text.
func (t Tombstone) Guessable() bool {
	return t.Kind == KindLine && t.Line().Short() || strings.HasPrefix(t.Fingerprint, shortNote)
}

// OfLine reports whether the tombstone forgets a line or gives one again, either of which can recur.
func (t Tombstone) OfLine() bool { return t.Kind == KindLine || t.Kind == KindLineAgain }

// Replaces reports whether the tombstone says more than one that is held of the same kind and id.
func (t Tombstone) Replaces(held Tombstone) bool {
	if t.Untrusted != held.Untrusted {
		return held.Untrusted
	}
	return t.OfLine() && t.At.After(held.At)
}

const tombstoneColumns = "kind, project, id, at, fingerprint, untrusted"

func tombstoneFields(t *Tombstone) []any {
	return []any{&t.Kind, &t.Project, &t.ID, &t.At, &t.Fingerprint, &t.Untrusted}
}

func (t Tombstone) name() string {
	return tombstoneFolder + "/" + digest(t.Kind+"\x00"+t.Project+"\x00"+t.ID, 12) + ".gz"
}

func (s *Store) tombstones(clauses string, args ...any) ([]Tombstone, error) {
	return sqlite.Rows(s.index, func(t *Tombstone) []any { return append(tombstoneFields(t), &t.Pending) }, "SELECT "+tombstoneColumns+", erased=0 FROM tombstones"+clauses, args...)
}

// putTombstone hides what it names at once.
func (s *Store) putTombstone(t Tombstone) error {
	held, err := s.insertTombstone(t)
	if err != nil {
		return err
	}
	return s.blobs.WriteRecord(held.name(), &held)
}

// insertTombstone returns the tombstone that the index then holds, which may be an earlier one.
func (s *Store) insertTombstone(t Tombstone) (Tombstone, error) {
	held, err := s.tombstones(" WHERE kind=? AND id=? AND project=?", t.Kind, t.ID, t.Project)
	if err != nil {
		return t, err
	}
	if len(held) > 0 && !t.Replaces(held[0]) {
		return held[0], nil
	}
	s.added = true
	fields := append(tombstoneFields(&t), !t.Pending)
	return t, s.index.Exec("INSERT OR REPLACE INTO tombstones("+tombstoneColumns+", erased) VALUES"+sqlite.Values(fields), fields...)
}

func (s *Store) adoptTombstones() error {
	names, err := s.blobs.List(tombstoneFolder)
	for i := 0; err == nil && i < len(names); i++ {
		var t Tombstone
		if err = s.blobs.ReadRecord(names[i], &t); err == nil {
			_, err = s.insertTombstone(t)
		}
		err = s.passOver(err)
	}
	return err
}

func (s *Store) hasTombstone(kind, id string) (bool, error) {
	return sqlite.One[bool](s.index, "SELECT 1 FROM tombstones WHERE kind=? AND id=?", kind, id)
}

// IsForgotten reports whether a session was forgotten. Nothing more is stored for such a session.
func (s *Store) IsForgotten(sessionID string) (bool, error) {
	return get(s, func() (bool, error) { return s.hasTombstone(KindSession, sessionID) })
}

// buried reports whether a checkpoint or its session was forgotten.
func (s *Store) buried(meta checkpoint.Meta) (bool, error) {
	if buried, err := s.hasTombstone(KindCheckpoint, meta.ID); buried || err != nil {
		return buried, err
	}
	return s.hasTombstone(KindSession, meta.Session)
}

// Tombstones lists what was forgotten in a project.
func (s *Store) Tombstones(project string) ([]Tombstone, error) {
	return get(s, func() ([]Tombstone, error) { return s.tombstones(" WHERE project=?", project) })
}
