package store

import (
	"errors"
	"io/fs"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
)

// recoveryBatch is how many checkpoints are indexed at a time. A rebuild does one batch, the newest,
// which a hook can afford; until Sweep has done the rest, each query fetches the batch that it needs.
const recoveryBatch = 500

// fillIndex gives an empty index its schema, all tombstones and notes, and the newest checkpoints.
func (s *Store) fillIndex() error {
	return s.index.Transact(func() error {
		if err := s.index.Migrate(index.Schema()); err != nil {
			return err
		}
		if err := s.adoptTombstones(); err != nil {
			return err
		}
		if _, err := s.adoptNotes(); err != nil {
			return err
		}
		names, err := s.blobs.List(layout.Checkpoints)
		if err != nil {
			return err
		}
		s.partial, s.listed = len(names) > recoveryBatch, names
		_, err = s.adoptCheckpoints(names[max(0, len(names)-recoveryBatch):])
		return errors.Join(err, s.index.SetFact(factPartial, s.partial), s.index.MarkRebuilt())
	})
}

// recoverFor indexes the newest checkpoints that a query may want, while the index is partial.
func (s *Store) recoverFor(f Filter) error {
	if !s.partial {
		return nil
	}
	return s.recoverNamed(namePattern(f))
}

func (s *Store) recoverNamed(wanted func(name string) bool) (err error) {
	if s.partial {
		s.partial, err = index.Fact[bool](&s.index, factPartial)
	}
	if !s.partial {
		s.listed = nil
		return err
	}
	// One listing serves all queries: a blob that is saved later comes with its row.
	if s.listed == nil {
		if s.listed, err = s.blobs.List(layout.Checkpoints); err != nil {
			return err
		}
	}
	var names []string
	for i := len(s.listed) - 1; i >= 0 && len(names) < recoveryBatch; i-- {
		if wanted(s.listed[i]) {
			names = append(names, s.listed[i])
		}
	}
	slices.Reverse(names)
	return s.index.Transact(func() error {
		_, err := s.adoptCheckpoints(names)
		return err
	})
}

// adoptCheckpoints indexes the named blobs that have no row, and says how many those were.
func (s *Store) adoptCheckpoints(names []string) (adopted int, err error) {
	for _, name := range names {
		known, err := s.index.HasCheckpoint(idOf(name))
		if err != nil {
			return adopted, err
		}
		if known {
			continue
		}
		added, err := s.adoptCheckpoint(name)
		if err = s.passOver(err); err != nil {
			return adopted, err
		}
		if added {
			adopted++
		}
	}
	return adopted, nil
}

func (s *Store) adoptCheckpoint(name string) (bool, error) {
	data, err := s.blobs.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil // It was removed since it was listed.
	}
	if err != nil {
		return false, err
	}
	var head checkpointHead
	if _, err := blob.Decode(name, data, &head); err != nil {
		return false, err
	}
	if !SafeName(head.ID) || checkpointName(head.Meta) != name {
		return false, blob.Damaged(name, errors.New("it holds another checkpoint"))
	}
	if buried, err := s.index.CheckpointForgotten(head.Meta); err != nil {
		return false, err
	} else if buried {
		return false, s.dropStale(name)
	}
	if err := s.index.AddCheckpoint(head.row(len(data))); err != nil {
		return false, err
	}
	return true, s.index.AdoptSession(head.Meta, head.Transcript, head.Parent)
}

// dropStale removes a blob that was forgotten or replaced, and that a killed process left.
func (s *Store) dropStale(name string) error {
	if s.unwritable != nil {
		return nil
	}
	return s.blobs.Remove(name)
}

// adoptNotes indexes the note blobs that are newer than their row, and says how many those were.
func (s *Store) adoptNotes() (adopted int, err error) {
	names, err := s.blobs.List(layout.Notes)
	for i := 0; err == nil && i < len(names); i++ {
		var added bool
		if added, err = s.adoptNote(names[i]); added {
			adopted++
		}
		err = s.passOver(err)
	}
	return adopted, err
}

func (s *Store) adoptNote(name string) (bool, error) {
	indexed := index.Note{Note: checkpoint.Note{ID: idOf(name)}}
	var err error
	if indexed.Revision, err = sqlite.One[int](s.index.DB, "SELECT revision FROM notes WHERE id=?", indexed.ID); err != nil || noteName(indexed.ID, indexed.Revision) == name {
		return false, err
	}
	if buried, err := s.index.HasTombstone(KindNote, indexed.ID); err != nil {
		return false, err
	} else if buried {
		return false, s.dropStale(name)
	}
	var note index.Note
	if err := s.blobs.ReadRecord(name, &note); err != nil {
		return false, err
	}
	if noteName(note.ID, note.Revision) != name {
		return false, blob.Damaged(name, errors.New("it holds another note"))
	}
	if note.Revision < indexed.Revision {
		return false, s.dropStale(name)
	}
	return true, errors.Join(s.index.PutNote(note), s.dropStale(noteName(indexed.ID, indexed.Revision)))
}
