package store

import (
	"time"

	"ckpt/internal/checkpoint"
)

// The kinds of thing that can be forgotten or found.
const (
	KindNote       = "note"
	KindCheckpoint = "checkpoint"
	KindSession    = "session"
	KindLine       = "line"
)

// KindLineAgain records that a forgotten line was given again. The later of the two holds.
const KindLineAgain = KindLine + "-again"

// Tombstone records that something was forgotten, without holding any of it.
type Tombstone struct {
	Kind    string    `json:"kind"`
	Project string    `json:"project"`
	ID      string    `json:"id"`
	At      time.Time `json:"at"`
	// Fingerprint recognises a forgotten line inside other text, and a note under another id.
	Fingerprint string `json:"fingerprint,omitempty"`
	// Untrusted marks a pulled one, which takes no line from what the user here said or pinned.
	Untrusted bool `json:"untrusted,omitempty"`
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
	return rows(s.index, tombstoneFields, "SELECT "+tombstoneColumns+" FROM tombstones"+clauses, args...)
}

// putTombstone hides what it names at once. It stays marked as not erased until erase has finished.
func (s *Store) putTombstone(t Tombstone) error {
	held, err := s.insertTombstone(t)
	if err != nil {
		return err
	}
	return s.blobs.writeRecord(held.name(), &held)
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
	fields := append(tombstoneFields(&t), t.Kind == KindLineAgain) // That kind has nothing to erase.
	return t, s.index.exec("INSERT OR REPLACE INTO tombstones("+tombstoneColumns+", erased) VALUES"+values(fields), fields...)
}

func (s *Store) adoptTombstones() error {
	names, err := s.blobs.list(tombstoneFolder)
	for i := 0; err == nil && i < len(names); i++ {
		var t Tombstone
		if err = s.blobs.readRecord(names[i], &t); err == nil {
			_, err = s.insertTombstone(t)
		}
		err = s.passOver(err)
	}
	return err
}

func (s *Store) hasTombstone(kind, id string) (bool, error) {
	return one[bool](s.index, "SELECT 1 FROM tombstones WHERE kind=? AND id=?", kind, id)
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
