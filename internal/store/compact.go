package store

import (
	"fmt"

	"ckpt/internal/checkpoint"
)

// factStale counts the bytes of passages that were deleted but whose words are still in the search index.
const factStale = "stale"

func (s *Store) noteStale(sessions []checkpoint.HeldSession) error {
	var bytes int64
	for _, session := range sessions {
		bytes += session.TextBytes
	}
	return s.use(func() error {
		return s.write(func() error {
			return s.index.exec("INSERT INTO facts VALUES(?1,?2) ON CONFLICT DO UPDATE SET value=value+?2", factStale, bytes)
		})
	})
}

// Compact gives the space of what was removed back to the disk, a few pages at a time so that hooks get their turn.
func (s *Store) Compact() error {
	return s.useSearch(func() error {
		return inOrder(s.dropLooseCode, s.dropStaleWords, s.index.shrink, s.search.shrink)
	})
}

// dropStaleWords rewrites the whole word index, so it waits until that wins back a good share.
func (s *Store) dropStaleWords() error {
	const share = 20
	stale, err := one[int64](s.index, "SELECT value FROM facts WHERE name=?", factStale)
	if err != nil || stale*share <= s.blobs.size(searchFile) {
		return err
	}
	return inOrder(s.compactSearch, func() error { return s.write(func() error { return s.setFact(factStale, 0) }) })
}

func (db *database) shrink() error {
	const step = 1000
	free, err := one[int](db, "PRAGMA freelist_count")
	for ; err == nil && free > 0; free -= step {
		err = db.transact(func() error { return db.script(fmt.Sprintf("PRAGMA incremental_vacuum(%d)", step)) })
		yield()
	}
	if err == nil {
		_ = db.emptyLog() // A reader can be in the way; later commits then write over it.
	}
	return err
}
