package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/layout"
)

// Snapshot ties code to a checkpoint. It is a blob of its own, because a checkpoint cannot be
// changed and its code may come later.
type Snapshot struct {
	// Roots are the objects that are kept for it, with all below them.
	Roots []string `json:"roots,omitempty"`
	// Borrows says that some of its files are still to be copied from the repository.
	Borrows bool `json:"borrows,omitempty"`
	// Manifest is the engine's description.
	Manifest json.RawMessage `json:"manifest,omitempty"`
}

// snapshotGrace is how long a snapshot is kept without its checkpoint.
const snapshotGrace = time.Hour

func nameIn(folder, id string) string { return folder + "/" + id + ".gz" }

// snapshotNames returns the blobs that can belong to a checkpoint's snapshot.
func snapshotNames(id string) []string {
	return []string{nameIn(layout.Snapshots, id), nameIn(layout.Borrowing, id), nameIn(layout.Links, id)}
}

// Snapshot returns a checkpoint's snapshot, which is empty if it has none.
func (s *Store) Snapshot(id string) (Snapshot, error) {
	return get(s, func() (snapshot Snapshot, err error) {
		if SafeName(id) && s.blobs.Exists(nameIn(layout.Snapshots, id)) {
			err = s.blobs.ReadRecord(nameIn(layout.Snapshots, id), &snapshot)
		}
		return snapshot, err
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
			if err = errors.Join(s.passOver(err), change(&snapshot)); err != nil {
				return err
			}
			// The mark lets those that borrow be found without reading the rest.
			mark := nameIn(layout.Borrowing, id)
			if snapshot.Borrows {
				err = s.blobs.WriteRecord(mark, struct{}{})
			}
			if err == nil {
				err = s.blobs.WriteRecord(nameIn(layout.Snapshots, id), snapshot)
			}
			if err == nil && !snapshot.Borrows {
				err = s.blobs.Remove(mark)
			}
			return err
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
		names, err := s.blobs.List(folder)
		for i, name := range names {
			names[i] = idOf(name)
		}
		return names, err
	})
}

func (s *Store) dropLooseSnapshots() error {
	ids, err := s.idsIn(layout.Snapshots)
	if err != nil {
		return err
	}
	return forEach(ids, func(id string) error {
		if known, err := s.index.HasCheckpoint(id); known || err != nil {
			return err
		}
		// Another process may have removed it since it was listed.
		if info, err := os.Stat(s.blobs.Path(nameIn(layout.Snapshots, id))); err != nil || s.opts.Now().Sub(info.ModTime()) < snapshotGrace {
			return nil
		}
		return s.blobs.Remove(snapshotNames(id)...)
	})
}
