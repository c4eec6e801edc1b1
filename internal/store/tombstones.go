package store

import (
	"errors"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
)

// IsForgotten reports whether a session was forgotten. Nothing more is stored under its id.
func (s *Store) IsForgotten(sessionID string) (bool, error) {
	return get(s, func() (bool, error) { return s.index.HasTombstone(KindSession, sessionID) })
}

// Sequel returns the first of a session and its sequels that was not forgotten, and when the one before that was.
func (s *Store) Sequel(id string) (present string, forgotten time.Time, err error) {
	for present = id; ; present = checkpoint.SequelOf(present) {
		found, err := get(s, func() ([]Tombstone, error) {
			return s.index.TombstonesWhere(" WHERE kind=? AND id=?", KindSession, present)
		})
		if len(found) == 0 {
			return present, forgotten, err
		}
		forgotten = found[0].At
	}
}

// ClientSession is Session for an id that a client gave, which stands for its sequel once it has been forgotten.
func (s *Store) ClientSession(id string) (Session, error) {
	row, err := s.Session(id)
	if !errors.Is(err, ErrNotFound) {
		return row, err
	}
	if id, _, err = s.Sequel(id); err != nil {
		return row, err
	}
	return s.Session(id)
}

// Tombstones lists what was forgotten in a project.
func (s *Store) Tombstones(project string) ([]Tombstone, error) {
	return get(s, func() ([]Tombstone, error) {
		return s.index.TombstonesWhere(" WHERE project=? AND kind<>?", project, index.KindRetyped)
	})
}
