package store

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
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
			return s.index.Exec("INSERT INTO facts VALUES(?1,?2) ON CONFLICT DO UPDATE SET value=value+?2", factStale, bytes)
		})
	})
}

// Compact gives the space of what was removed back to the disk, a few pages at a time so that hooks get their turn.
func (s *Store) Compact() error {
	return s.useSearch(func() error {
		return inOrder(s.dropLooseCode, s.dropStaleWords, s.index.Shrink, s.search.Shrink)
	})
}

// dropStaleWords rewrites the whole word index, so it waits until that wins back a good share.
func (s *Store) dropStaleWords() error {
	const share = 20
	stale, err := sqlite.One[int64](s.index, "SELECT value FROM facts WHERE name=?", factStale)
	if err != nil || stale*share <= s.blobs.Size(searchFile) {
		return err
	}
	return inOrder(s.compactSearch, func() error { return s.write(func() error { return s.setFact(factStale, 0) }) })
}
