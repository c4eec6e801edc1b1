package store

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
)

// factStale counts the bytes of passages that were deleted but whose words are still in the search index.
const factStale = "stale"

func (s *Store) noteStale(sessions []checkpoint.StoredSession) error {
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
	stale, err := index.Fact[int64](&s.index, factStale)
	if err != nil || stale*share <= s.blobs.Size(layout.SearchFile) {
		return err
	}
	return inOrder(s.search.Compact, func() error { return s.write(func() error { return s.index.SetFact(factStale, 0) }) })
}
