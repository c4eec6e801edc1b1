package store

import (
	"errors"
	"slices"

	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
)

// recoveryBatch is how many checkpoints are indexed at a time. A rebuild does one batch, the newest,
// which a hook can afford; until Sweep has done the rest, each query fetches the batch that it needs.
const recoveryBatch = 500

// fillIndex gives an empty index its schema, all tombstones and notes, and the newest checkpoints.
func (s *Store) fillIndex() error {
	return s.index.Transact(func() error {
		if err := s.index.Migrate(index.Schema()); err != nil {
			return err
		}
		if err := s.records().AdoptTombstones(); err != nil {
			return err
		}
		if _, err := s.records().AdoptNotes(); err != nil {
			return err
		}
		names, err := s.blobs.List(layout.Checkpoints)
		if err != nil {
			return err
		}
		s.partial, s.listed = len(names) > recoveryBatch, names
		_, err = s.records().AdoptCheckpoints(names[max(0, len(names)-recoveryBatch):])
		return errors.Join(err, s.index.SetFact(factPartial, s.partial), s.index.MarkRebuilt())
	})
}

// recoverFor indexes the newest checkpoints that a query may want, while the index is partial.
func (s *Store) recoverFor(f Filter) error {
	if !s.partial {
		return nil
	}
	return s.recoverNamed(records.NamePattern(f))
}

func (s *Store) recoverNamed(wanted func(name string) bool) (err error) {
	if s.partial {
		s.partial, err = index.Fact[bool](&s.index, factPartial)
	}
	if !s.partial {
		s.listed = nil
		return err
	}
	// One listing serves all queries: a blob that is saved later comes with its row.
	if s.listed == nil {
		if s.listed, err = s.blobs.List(layout.Checkpoints); err != nil {
			return err
		}
	}
	var names []string
	for i := len(s.listed) - 1; i >= 0 && len(names) < recoveryBatch; i-- {
		if wanted(s.listed[i]) {
			names = append(names, s.listed[i])
		}
	}
	slices.Reverse(names)
	return s.index.Transact(func() error {
		_, err := s.records().AdoptCheckpoints(names)
		return err
	})
}
