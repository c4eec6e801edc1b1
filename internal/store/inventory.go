package store

import (
	"errors"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// Inventory lists all checkpoints and sessions.
func (s *Store) Inventory() (checkpoint.Inventory, error) {
	return get(s, func() (checkpoint.Inventory, error) {
		if err := s.finishRecovery(); err != nil {
			return checkpoint.Inventory{}, err
		}
		usage, usageErr := s.Usage()
		held, heldErr := s.storedCheckpoints("")
		sessions, err := s.storedSessions(time.Time{}, -1)
		return checkpoint.Inventory{Checkpoints: held, Sessions: sessions, Bytes: usage.Bytes}, errors.Join(usageErr, heldErr, err)
	})
}

// InventoryOf lists one session's checkpoints.
func (s *Store) InventoryOf(session string) (checkpoint.Inventory, error) {
	held, err := get(s, func() ([]checkpoint.Stored, error) { return s.storedCheckpoints(" WHERE session=?", session) })
	return checkpoint.Inventory{Checkpoints: held}, err
}

// InventoryAfter lists the longest idle of the sessions that were active after a time, up to a number,
// with their checkpoints. It leaves Bytes unset.
func (s *Store) InventoryAfter(after time.Time, sessions int) (checkpoint.Inventory, error) {
	return get(s, func() (h checkpoint.Inventory, err error) {
		held, heldErr := s.storedCheckpoints(" WHERE session IN (SELECT id FROM sessions WHERE active>? ORDER BY active LIMIT ?)", after, sessions)
		h.Checkpoints = held
		h.Sessions, err = s.storedSessions(after, sessions)
		return h, errors.Join(heldErr, err)
	})
}

// Count returns the number of a session's checkpoints.
func (s *Store) Count(session string) (int, error) {
	return get(s, func() (int, error) {
		return sqlite.One[int](s.index.DB, "SELECT count(*) FROM checkpoints WHERE session=?", session)
	})
}

// storedCheckpoints charges each file of code to the newest checkpoint that has it.
func (s *Store) storedCheckpoints(where string, args ...any) ([]checkpoint.Stored, error) {
	held, err := s.index.SizedCheckpoints(where, args...)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(held))
	for i := range held {
		ids[i] = held[i].ID
	}
	shares, err := s.CodeShares(ids)
	for i, bytes := range shares {
		held[i].Bytes += bytes
	}
	return held, err
}

// storedSessions gives all sessions for a negative limit, and then those too of which only text is left.
func (s *Store) storedSessions(after time.Time, limit int) ([]checkpoint.StoredSession, error) {
	sessions, err := sqlite.Rows(s.index.DB, func(h *checkpoint.StoredSession) []any { return []any{&h.ID, &h.Project, &h.Active, &h.StateBytes} },
		`SELECT id, project, active, coalesce(length(ledger), 0)+coalesce((SELECT length(state) FROM states WHERE session=id), 0)
		FROM sessions WHERE active>? ORDER BY active LIMIT ?`, after, limit)
	if err != nil {
		return sessions, err
	}
	err = s.readSearch(func() error {
		texts, err := s.search.Sizes()
		position := make(map[string]int, len(sessions))
		for i, session := range sessions {
			position[session.ID] = i
		}
		for _, text := range texts {
			if i, known := position[text.ID]; known {
				sessions[i].TextBytes = text.TextBytes
			} else if limit < 0 {
				sessions = append(sessions, text)
			}
		}
		return err
	})
	return sessions, err
}
