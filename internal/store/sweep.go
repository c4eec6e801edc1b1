package store

import (
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/store/sqlite"
)

// Swept counts what Sweep found.
type Swept struct {
	// Adopted counts the checkpoints and notes that had a blob but no row.
	Adopted int `json:"adopted"`
	// Removed counts the files that interrupted work had left.
	Removed int `json:"removed"`
}

// Sweep finishes or clears away whatever killed processes left, but for Erase, and completes a rebuilt index.
func (s *Store) Sweep() (Swept, error) {
	swept, err := get(s, func() (Swept, error) {
		if err := s.write(s.records().AdoptTombstones); err != nil {
			return Swept{}, err
		}
		swept, err := s.sweepBlobs()
		if err != nil {
			return swept, err
		}
		err = s.write(func() error {
			notes, err := s.records().AdoptNotes()
			swept.Adopted += notes
			return err
		})
		return swept, errors.Join(err, inOrder(func() error { return s.records().DropLooseSnapshots(s.opts.Now()) }, s.dropLooseCode))
	})
	if err != nil {
		return swept, fmt.Errorf("sweep: %w", err)
	}
	return swept, nil
}

// Rebuilding reports whether the index was lost and still lacks checkpoints. Queries work meanwhile,
// but slowly, until Sweep has run.
func (s *Store) Rebuilding() bool { return s.partial }

func (s *Store) finishRecovery() (err error) {
	if s.partial {
		_, err = s.sweepBlobs()
	}
	return err
}

// sweepBlobs removes temporary files and indexes every checkpoint that has no row. It looks without the
// write lock and acts with it, in batches, so that hooks go on meanwhile.
func (s *Store) sweepBlobs() (swept Swept, err error) {
	temporary, orphans, err := s.records().Strays()
	if err != nil {
		return swept, err
	}
	for batch := range slices.Chunk(orphans, recoveryBatch) {
		err := s.write(func() error {
			adopted, err := s.records().AdoptCheckpoints(batch)
			swept.Adopted += adopted
			return err
		})
		if err != nil {
			return swept, err
		}
		sqlite.Yield()
	}
	return swept, s.write(func() error {
		// A live writer whose file goes starts again.
		temporary = slices.DeleteFunc(temporary, func(name string) bool { return !s.blobs.Exists(name) })
		swept.Removed, s.partial, s.listed = len(temporary), false, nil
		return errors.Join(s.blobs.Remove(temporary...), s.index.SetFact(factPartial, false))
	})
}
