package store

import (
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
)

func tombstoneName(t Tombstone) string {
	return layout.Tombstones + "/" + digest(t.Kind+"\x00"+t.Project+"\x00"+t.ID, 12) + ".gz"
}

// putTombstone hides what it names at once.
func (s *Store) putTombstone(t Tombstone) error {
	held, err := s.index.AddTombstone(t)
	if err != nil {
		return err
	}
	return s.blobs.WriteRecord(tombstoneName(held), &held)
}

func (s *Store) adoptTombstones() error {
	names, err := s.blobs.List(layout.Tombstones)
	for i := 0; err == nil && i < len(names); i++ {
		var t Tombstone
		if err = s.blobs.ReadRecord(names[i], &t); err == nil {
			_, err = s.index.AddTombstone(t)
		}
		err = s.passOver(err)
	}
	return err
}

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
