package store

import (
	"fmt"
	"time"

	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
)

// memoryIndexLife is how long an index in memory serves before the one on disk is tried again.
const memoryIndexLife = 3 * time.Second

// openInMemory serves reads from an index in memory when none can be opened or made on disk.
func (s *Store) openInMemory(cause error) error {
	db, err := sqlite.OpenMemory(sqlite.Options{})
	if err != nil {
		return err
	}
	s.index = index.On(db, s.blobs.Path(layout.IndexFile))
	s.unwritable = fmt.Errorf("the store cannot be written to: %w", cause)
	err = s.fillIndex()
	s.inMemorySince = time.Now()
	return err
}
