package store

import (
	"errors"

	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
)

// Usage is how much the store holds.
type Usage struct {
	// Bytes counts checkpoints, code and the databases.
	Bytes       int64 `json:"bytes"`
	Checkpoints int   `json:"checkpoints"`
	Sessions    int   `json:"sessions"`
	Notes       int   `json:"notes"`
}

// Usage adds up what the index records, without looking at each checkpoint's file.
func (s *Store) Usage() (Usage, error) {
	return get(s, func() (Usage, error) {
		found, err := sqlite.Rows(s.index.DB, func(u *Usage) []any { return []any{&u.Bytes, &u.Checkpoints, &u.Sessions, &u.Notes} },
			"SELECT sum(bytes), count(*), (SELECT count(*) FROM sessions), (SELECT count(*) FROM notes) FROM checkpoints")
		if err != nil {
			return Usage{}, err
		}
		code, err := s.CodeBytes()
		// A database's shared memory stays on disk with it. Its log does not count, since pruning empties that.
		found[0].Bytes += code + s.blobs.Size(layout.IndexFile+"-shm") + s.blobs.Size(layout.SearchFile+"-shm")
		add := func(db *sqlite.DB) error {
			bytes, err := sqlite.One[int64](db, sqlite.UsedBytes)
			found[0].Bytes += bytes
			return err
		}
		err = errors.Join(err, add(s.index.DB), s.readSearch(func() error { return add(s.search.DB) }))
		return found[0], err
	})
}

// readSearch is useSearch for work that can do without, where there is no search index or no room to open it.
func (s *Store) readSearch(work func() error) error {
	if !s.blobs.Exists(layout.SearchFile) {
		return nil
	}
	if err := s.useSearch(work); !sqlite.CannotWrite(err) {
		return err
	}
	return nil
}
