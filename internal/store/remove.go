package store

import (
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// Removal is what a quota takes away. Unlike forgetting, it leaves no tombstone.
type Removal struct {
	Checkpoints []checkpoint.Meta
	// Texts lose their passages, and Sessions their row and state too, unless they were active since.
	Texts, Sessions []checkpoint.StoredSession
}

// removalBatch is how many things are removed in one transaction.
const removalBatch = 200

// Remove takes things away in small transactions. Compact then shrinks the databases.
func (s *Store) Remove(r Removal) error {
	err := inBatches(s, r.Checkpoints, s.removeCheckpoints)
	if sqlite.CannotWrite(err) && s.records().RemoveCheckpointBlobs(r.Checkpoints) == nil {
		// On a full disk, only the blobs can make the room that deleting their rows takes.
		_ = s.Close()
		err = inBatches(s, r.Checkpoints, s.removeCheckpoints)
	}
	err = inOrder(
		func() error { return err },
		func() error { return inBatches(s, r.Texts, s.removeTexts) },
		func() error { return inBatches(s, r.Sessions, s.removeSessions) },
		func() error { return s.noteStale(slices.Concat(r.Texts, r.Sessions)) },
	)
	if err != nil {
		return fmt.Errorf("prune: %w", err)
	}
	return nil
}

// removeCheckpoints takes rows before blobs, so that a kill leaves whole checkpoints and no damage.
func (s *Store) removeCheckpoints(metas []checkpoint.Meta) error {
	if err := s.write(func() error { return s.index.DeleteCheckpoints(metas) }); err != nil {
		return err
	}
	err := s.search.Transact(func() error {
		return forEach(metas, func(m checkpoint.Meta) error { return s.search.Delete(m.ID) })
	})
	// A sweep may have taken the blobs for orphans meanwhile.
	return errors.Join(err, s.write(func() error {
		return errors.Join(s.records().RemoveCheckpointBlobs(metas), s.index.DeleteCheckpoints(metas))
	}))
}

func (s *Store) removeTexts(sessions []checkpoint.StoredSession) error {
	return s.search.Transact(func() error {
		return forEach(sessions, func(h checkpoint.StoredSession) error { return s.search.DeleteConversation(h.ID) })
	})
}

func (s *Store) removeSessions(sessions []checkpoint.StoredSession) error {
	var idle []checkpoint.StoredSession
	err := s.write(func() error {
		return forEach(sessions, func(h checkpoint.StoredSession) error {
			if woke, err := sqlite.One[bool](s.index.DB, "SELECT active>? FROM sessions WHERE id=?", h.Active, h.ID); woke || err != nil {
				return err
			}
			idle = append(idle, h)
			return s.index.DeleteSession(h.ID)
		})
	})
	if err != nil {
		return err
	}
	return s.search.Transact(func() error {
		return forEach(idle, func(h checkpoint.StoredSession) error { return s.search.CloseSession(h.ID) })
	})
}

func inBatches[T any](s *Store, items []T, remove func([]T) error) error {
	for batch := range slices.Chunk(items, removalBatch) {
		if err := s.useSearch(func() error { return remove(batch) }); err != nil {
			return err
		}
	}
	return nil
}
