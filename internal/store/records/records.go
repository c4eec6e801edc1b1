// Package records names and encodes the blobs of checkpoints, notes, tombstones and snapshots, and keeps the index
// in step with them. The blobs are the truth. It takes no lock and opens no transaction: its caller does.
package records

import (
	"errors"
	"strconv"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/storeerr"
)

// Records is a content folder with its index.
type Records struct {
	Blobs blob.Folder
	Index *index.Index
	// ReadOnly keeps a blob that is out of date from being removed.
	ReadOnly bool
	// OnDamage is told of each blob that is skipped.
	OnDamage func(error)
}

// SkipDamaged reports a damaged blob and says to go on without it. Any other error stands.
func (r Records) SkipDamaged(err error) error {
	if errors.Is(err, storeerr.ErrDamaged) {
		r.OnDamage(err)
		return nil
	}
	return err
}

// SafeName reports whether an id can be part of a file's name on every system.
func SafeName(id string) bool {
	for _, c := range []byte(id) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' {
			return false
		}
	}
	return id != "" && len(id) <= 80
}

// NoteName names one revision. A change writes a new blob and then removes the one before.
func NoteName(id string, revision int) string {
	return layout.Notes + "/" + id + "." + strconv.Itoa(revision) + ".gz"
}

// PutNote writes a note's row and blob.
func (r Records) PutNote(note index.Note) error {
	if err := r.Index.PutNote(note); err != nil {
		return err
	}
	return r.Blobs.WriteRecord(NoteName(note.ID, note.Revision), &note)
}

// TombstoneName names a tombstone's blob.
func TombstoneName(t index.Tombstone) string {
	return layout.Tombstones + "/" + Digest(t.Kind+"\x00"+t.Project+"\x00"+t.ID, 12) + ".gz"
}

// PutTombstone hides what it names at once.
func (r Records) PutTombstone(t index.Tombstone) error {
	held, err := r.Index.AddTombstone(t)
	if err != nil {
		return err
	}
	return r.Blobs.WriteRecord(TombstoneName(held), &held)
}

// CheckpointsUnder lists the checkpoints that a tombstone names.
func (r Records) CheckpointsUnder(t index.Tombstone) ([]checkpoint.Meta, error) {
	switch t.Kind {
	case index.KindCheckpoint:
		return r.Index.CheckpointsWhere(" WHERE id=?", t.ID)
	case index.KindSession:
		return r.Index.CheckpointsWhere(" WHERE session=?", t.ID)
	}
	return nil, nil
}

func forEach[T any](items []T, do func(T) error) error {
	for _, item := range items {
		if err := do(item); err != nil {
			return err
		}
	}
	return nil
}
