package store

import (
	"errors"
	"os"

	"ckpt/internal/sys/disk"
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
		found, err := rows(s.index, func(u *Usage) []any { return []any{&u.Bytes, &u.Checkpoints, &u.Sessions, &u.Notes} },
			"SELECT sum(bytes), count(*), (SELECT count(*) FROM sessions), (SELECT count(*) FROM notes) FROM checkpoints")
		if err != nil {
			return Usage{}, err
		}
		code, err := s.CodeBytes()
		found[0].Bytes += code
		add := func(db *database) error {
			bytes, err := one[int64](db, usedBytes)
			found[0].Bytes += bytes
			return err
		}
		err = errors.Join(err, add(s.index), s.readSearch(func() error { return add(s.search) }))
		return found[0], err
	})
}

// readSearch is useSearch for work that can do without, where there is no search index or no room to open it.
func (s *Store) readSearch(work func() error) error {
	if !disk.Exists(s.blobs.path(searchFile)) {
		return nil
	}
	if err := s.useSearch(work); !cannotWrite(err) {
		return err
	}
	return nil
}

func (b blobs) size(name string) int64 {
	info, err := os.Stat(b.path(name))
	if err != nil {
		return 0
	}
	return info.Size()
}

// usedBytes is the size of a database without its free pages.
const usedBytes = "SELECT (page_count-freelist_count)*page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
