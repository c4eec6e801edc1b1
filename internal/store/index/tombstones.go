package index

import (
	"fmt"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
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

// KindRetyped records that the user typed a forgotten line again, in a message whose timestamp does not show that
// it came later. ID is that timestamp, and At the last forgetting before it. It is never shared.
const KindRetyped = "retyped"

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

// ShortNote starts the fingerprint of a note of few words.
const ShortNote = "short:"

// NoteTombstone returns the tombstone that forgets a note.
func NoteTombstone(note checkpoint.Note) Tombstone {
	t := Tombstone{Kind: KindNote, Project: note.Project, ID: note.ID, Fingerprint: Wording(note.Text), Pending: true}
	if forget.LineOf(note.Text, false).Short() {
		t.Fingerprint = ShortNote + t.Fingerprint
	}
	return t
}

// Guessable reports whether the fingerprint is of so few words that trying them all would find the text.
func (t Tombstone) Guessable() bool {
	return t.Kind == KindLine && t.Line().Short() || strings.HasPrefix(t.Fingerprint, ShortNote)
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

// TombstonesWhere lists the tombstones that some clauses select. Only constant text may be in those.
func (x *Index) TombstonesWhere(clauses string, args ...any) ([]Tombstone, error) {
	return sqlite.Rows(x.DB, func(t *Tombstone) []any { return append(tombstoneFields(t), &t.Pending) }, "SELECT "+tombstoneColumns+", erased=0 FROM tombstones"+clauses, args...)
}

// AddTombstone returns the tombstone that the index then holds, which may be an earlier one.
func (x *Index) AddTombstone(t Tombstone) (Tombstone, error) {
	held, err := x.TombstonesWhere(" WHERE kind=? AND id=? AND project=?", t.Kind, t.ID, t.Project)
	if err != nil {
		return t, err
	}
	if len(held) > 0 && !t.Replaces(held[0]) {
		return held[0], nil
	}
	x.added = true
	fields := append(tombstoneFields(&t), !t.Pending)
	return t, x.Exec("INSERT OR REPLACE INTO tombstones("+tombstoneColumns+", erased) VALUES"+sqlite.Values(fields), fields...)
}

// HasTombstone reports whether something was forgotten.
func (x *Index) HasTombstone(kind, id string) (bool, error) {
	return sqlite.One[bool](x.DB, "SELECT 1 FROM tombstones WHERE kind=? AND id=?", kind, id)
}

// CheckpointForgotten reports whether a checkpoint or its session was forgotten.
func (x *Index) CheckpointForgotten(meta checkpoint.Meta) (bool, error) {
	if forgotten, err := x.HasTombstone(KindCheckpoint, meta.ID); forgotten || err != nil {
		return forgotten, err
	}
	return x.HasTombstone(KindSession, meta.Session)
}

// RefuseForgotten gives ErrForgotten for a session that was.
func (x *Index) RefuseForgotten(sessionID string) error {
	forgotten, err := x.HasTombstone(KindSession, sessionID)
	if forgotten {
		return fmt.Errorf("session %q %w", sessionID, storeerr.ErrForgotten)
	}
	return err
}
