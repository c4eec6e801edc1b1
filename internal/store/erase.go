package store

import (
	"errors"
	"os"
	"slices"

	"ckpt/internal/checkpoint"
)

// erase removes every trace of what the pending tombstones name. It is safe to repeat, and Sweep does so
// if it was cut short.
func (s *Store) erase() error {
	pending, err := get(s, func() ([]Tombstone, error) { return s.tombstones(" WHERE erased=0") })
	if err != nil || len(pending) == 0 {
		return err
	}
	projects := projectsOf(pending, KindLine, KindCheckpoint, KindSession)
	return s.useSearch(func() error {
		return inOrder(
			s.finishRecovery,
			// The states go first, so that no session saves anew what is about to be erased.
			func() error { return forEach(projects, s.retract) },
			func() error { return s.write(func() error { return s.eraseRecords(pending) }) },
			s.dropLooseCode,
			func() error { return forEach(projects, s.eraseInBlobs) },
			// A session that started meanwhile may have inherited from a blob that had not had its turn.
			func() error { return forEach(projects, s.retract) },
			func() error { return s.eraseInSearch(pending) },
			s.compactSearch, s.search.emptyLog, s.index.emptyLog,
			func() error { return s.write(func() error { return forEach(pending, s.markErased) }) },
		)
	})
}

func (s *Store) retract(project string) error {
	if s.opts.Retract == nil {
		return nil
	}
	return s.opts.Retract(project)
}

// projectsOf lists the projects that have a tombstone of one of these kinds.
func projectsOf(stones []Tombstone, kinds ...string) (projects []string) {
	for _, t := range stones {
		if slices.Contains(kinds, t.Kind) && !slices.Contains(projects, t.Project) {
			projects = append(projects, t.Project)
		}
	}
	return projects
}

func (s *Store) markErased(t Tombstone) error {
	return s.index.exec("UPDATE tombstones SET erased=1 WHERE kind=? AND id=? AND project=?", t.Kind, t.ID, t.Project)
}

// eraseRecords removes blobs before rows, which are how a second attempt would find them.
func (s *Store) eraseRecords(pending []Tombstone) error {
	err := forEach(pending, func(t Tombstone) error {
		metas, err := s.checkpointsUnder(t)
		if err != nil {
			return err
		}
		if err := inOrder(func() error { return s.removeCheckpointBlobs(metas) }, func() error { return s.deleteCheckpointRows(metas) }); err != nil {
			return err
		}
		switch t.Kind {
		case KindSession:
			return s.deleteSessionRow(t.ID)
		case KindNote:
			return s.index.exec("DELETE FROM notes WHERE id=?", t.ID)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Adopting removes the blobs of forgotten notes. What is damaged cannot be shown to be free of anything.
	_, err = s.adoptNotes()
	return errors.Join(err, os.RemoveAll(s.blobs.path(damagedFolder)))
}

func (s *Store) removeCheckpointBlobs(metas []checkpoint.Meta) error {
	return forEach(metas, func(m checkpoint.Meta) error {
		return s.blobs.remove(append(snapshotNames(m.ID), checkpointName(m))...)
	})
}

// deleteCheckpointRows queues the rest of each session for search, since a line that was found through
// a removed checkpoint may be in others too.
func (s *Store) deleteCheckpointRows(metas []checkpoint.Meta) error {
	queued := map[string]bool{}
	return forEach(metas, func(m checkpoint.Meta) error {
		if err := s.index.exec("DELETE FROM checkpoints WHERE id=?", m.ID); err != nil || queued[m.Session] {
			return err
		}
		queued[m.Session] = true
		return s.queueForSearch(m.Session)
	})
}

func (s *Store) queueForSearch(session string) error {
	return s.index.exec("UPDATE checkpoints SET indexed=0 WHERE session=? AND indexed<>0", session)
}

func (s *Store) deleteSessionRow(id string) error {
	return errors.Join(s.index.exec("DELETE FROM states WHERE session=?", id), s.index.exec("DELETE FROM sessions WHERE id=?", id))
}

// eraseInBlobs writes again each checkpoint of a project that holds something forgotten.
func (s *Store) eraseInBlobs(project string) error {
	// Sweeping first takes in the blobs without a row, and removes those that are half written.
	_, sweepErr := s.sweepBlobs()
	eraser, eraserErr := s.eraser(project)
	metas, err := s.Checkpoints(Filter{Project: project})
	if err = errors.Join(sweepErr, eraserErr, err); err != nil {
		return err
	}
	return forEach(metas, func(meta checkpoint.Meta) error {
		head, cp, err := s.blobs.readCheckpoint(checkpointName(meta))
		if err != nil {
			return s.passOver(err)
		}
		if _, changed := eraser.Erase(cp); !changed && cp.Summary == meta.Summary {
			return nil
		}
		// A line that the session's checkpoints share is in the search text of only one, so all are indexed again.
		if err := s.search.transact(func() error { return s.deleteOfSession(checkpointClass, meta.Session) }); err != nil {
			return err
		}
		return s.write(func() error { return errors.Join(s.rewriteErased(cp, head.Transcript), s.queueForSearch(meta.Session)) })
	})
}

// rewriteErased reads the tombstones again: more may have been forgotten, and erased from this blob, since it was read.
func (s *Store) rewriteErased(cp *checkpoint.Checkpoint, transcript string) error {
	eraser, err := s.eraser(cp.Project)
	if err != nil {
		return err
	}
	cp, _ = eraser.Erase(cp)
	head, data, err := encodeCheckpoint(cp, transcript)
	if err == nil {
		err = s.index.exec("UPDATE checkpoints SET summary=?, pins=?, bytes=? WHERE id=?", head.Summary, head.Pins, len(data), cp.ID)
	}
	if err != nil || s.index.conn.Changes() == 0 {
		return err
	}
	return s.blobs.write(checkpointName(cp.Meta), data)
}
