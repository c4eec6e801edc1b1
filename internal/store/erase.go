package store

import (
	"errors"
	"os"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/store/layout"
)

// Erase removes what some of a project's tombstones name from the blobs, both databases and their logs,
// and marks them as erased. The caller has cleaned the sessions' states, which the store cannot read.
// It is safe to repeat.
func (s *Store) Erase(project string, stones []Tombstone) error {
	set := SetOf(stones)
	return s.useSearch(func() error {
		return inOrder(
			// This takes in the blobs without a row, and removes those that are half written.
			func() error { _, err := s.sweepBlobs(); return err },
			func() error { return s.write(func() error { return s.eraseRecords(stones) }) },
			s.dropLooseCode,
			func() error { return s.eraseInBlobs(project, set) },
			func() error { return s.search.Transact(func() error { return s.eraseInSearch(project, stones, set) }) },
			s.search.Compact, s.search.Scrub, s.index.Scrub,
			func() error { return s.writeDurably(func() error { return forEach(stones, s.markErased) }) },
		)
	})
}

// markErased leaves a tombstone pending if its line has been forgotten once more meanwhile.
func (s *Store) markErased(t Tombstone) error {
	err := s.index.Exec("UPDATE tombstones SET erased=1 WHERE kind=? AND id=? AND project=? AND at=?", t.Kind, t.ID, t.Project, t.At)
	if t.Pending = false; err != nil || s.index.Changes() == 0 {
		return err
	}
	return s.blobs.WriteRecord(tombstoneName(t), &t)
}

// eraseRecords removes blobs before rows, which are how a second attempt would find them.
func (s *Store) eraseRecords(stones []Tombstone) error {
	err := forEach(stones, func(t Tombstone) error {
		metas, err := s.checkpointsUnder(t)
		if err != nil {
			return err
		}
		if err := inOrder(func() error { return s.removeCheckpointBlobs(metas) }, func() error { return s.index.DeleteCheckpoints(metas) }); err != nil {
			return err
		}
		switch t.Kind {
		case KindSession:
			return s.index.DeleteSession(t.ID)
		case KindNote:
			return s.index.Exec("DELETE FROM notes WHERE id=?", t.ID)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Adopting removes the blobs of forgotten notes. What is damaged cannot be shown to be free of anything.
	_, err = s.adoptNotes()
	return errors.Join(err, os.RemoveAll(s.blobs.Path(layout.Damaged)))
}

// eraseInBlobs writes again each checkpoint of a project that holds something forgotten.
func (s *Store) eraseInBlobs(project string, set forget.Set) error {
	if set.Empty() {
		return nil
	}
	return s.eachBlob(project, func(_ checkpointHead, cp *checkpoint.Checkpoint) error {
		if _, changed := set.Checkpoint(cp); !changed {
			return nil
		}
		// A line that the session's checkpoints share is in the search text of only one, so all are indexed again.
		if err := s.search.Transact(func() error { return s.search.DeleteCheckpoints(cp.Session) }); err != nil {
			return err
		}
		return s.write(func() error { return errors.Join(s.rewrite(cp.Meta, set), s.index.QueueForSearch(cp.Session)) })
	})
}

// rewrite reads the blob again under the write lock, since another forgetting may have rewritten it.
func (s *Store) rewrite(meta checkpoint.Meta, set forget.Set) error {
	head, cp, err := readCheckpoint(s.blobs, checkpointName(meta))
	if err != nil {
		return s.passOver(err)
	}
	cp, _ = set.Checkpoint(cp)
	head, data, err := encodeCheckpoint(cp, head.Transcript)
	if err == nil {
		err = s.index.Exec("UPDATE checkpoints SET summary=?, title=?, workflow=?, pins=?, bytes=? WHERE id=?",
			head.Summary, head.Work.Title, head.Workflow, head.Pins, len(data), cp.ID)
	}
	if err != nil || s.index.Changes() == 0 {
		return err
	}
	return s.blobs.Write(checkpointName(meta), data)
}

func (s *Store) eraseInSearch(project string, stones []Tombstone, set forget.Set) error {
	err := forEach(stones, func(t Tombstone) error {
		switch t.Kind {
		case KindNote:
			return s.search.Delete(t.ID)
		case KindSession:
			return errors.Join(s.search.DeleteCheckpoints(t.ID), s.search.CloseSession(t.ID))
		}
		return nil
	})
	if err = errors.Join(err, s.dropLooseText()); err != nil || !set.HasLines() {
		return err
	}
	return s.search.Rewrite(project, set.Cut)
}
