package store

import "ckpt/internal/store/index"

// IsForgotten reports whether a session was forgotten. Nothing more is stored for such a session.
func (s *Store) IsForgotten(sessionID string) (bool, error) {
	return get(s, func() (bool, error) { return s.index.HasTombstone(KindSession, sessionID) })
}

// Tombstones lists what was forgotten in a project.
func (s *Store) Tombstones(project string) ([]Tombstone, error) {
	return get(s, func() ([]Tombstone, error) {
		return s.index.TombstonesWhere(" WHERE project=? AND kind<>?", project, index.KindRetyped)
	})
}
