package store

import (
	"errors"
	"fmt"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/layout"
)

// Snapshot returns a checkpoint's snapshot, which is empty if it has none.
func (s *Store) Snapshot(id string) (Snapshot, error) {
	return get(s, func() (snapshot Snapshot, err error) {
		return s.records().Snapshot(id)
	})
}

// UpdateSnapshot sets or changes the snapshot of a checkpoint, unless that is gone. The pool that
// has its roots must be flushed and still open.
func (s *Store) UpdateSnapshot(id string, change func(*Snapshot) error) error {
	if !SafeName(id) {
		return fmt.Errorf("%q is not a checkpoint id", id)
	}
	return s.use(func() error {
		return s.write(func() error {
			if known, err := s.index.HasCheckpoint(id); err != nil || !known && !s.partial {
				return err
			}
			snapshot, err := s.Snapshot(id)
			if err = errors.Join(s.records().SkipDamaged(err), change(&snapshot)); err != nil {
				return err
			}
			return s.records().PutSnapshot(id, snapshot)
		})
	})
}

// Meta returns a checkpoint's row, without reading its blob.
func (s *Store) Meta(id string) (checkpoint.Meta, error) {
	return get(s, func() (checkpoint.Meta, error) { return s.resolve("", id) })
}

// Borrowing returns the ids of the checkpoints whose snapshots borrow, oldest first.
func (s *Store) Borrowing() ([]string, error) { return s.idsIn(layout.Borrowing) }

func (s *Store) idsIn(folder string) ([]string, error) {
	return get(s, func() ([]string, error) {
		return s.records().IDsIn(folder)
	})
}
