package store

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/records"
)

// Checkpoints lists checkpoints, the last saved first.
func (s *Store) Checkpoints(f Filter) ([]checkpoint.Meta, error) {
	return get(s, func() ([]checkpoint.Meta, error) {
		if err := s.recoverFor(f); err != nil {
			return nil, err
		}
		return s.index.Checkpoints(f)
	})
}

// Latest returns the newest checkpoint that is not damaged, or ErrNotFound. One that is Foreign counts only
// if the user has none of their own.
func (s *Store) Latest(f Filter) (*checkpoint.Checkpoint, error) {
	if own := f; !f.Own {
		own.Own = true
		if cp, err := s.Latest(own); !errors.Is(err, ErrNotFound) {
			return cp, err
		}
	}
	return get(s, func() (*checkpoint.Checkpoint, error) {
		for tried := 0; ; tried = f.Limit {
			f.Limit = 2*tried + 1
			metas, err := s.Checkpoints(f)
			if err != nil {
				return nil, err
			}
			for _, meta := range metas[min(tried, len(metas)):] {
				if cp, err := s.load(meta); err == nil || s.records().SkipDamaged(err) != nil {
					return cp, err
				}
			}
			if len(metas) < f.Limit {
				return nil, fmt.Errorf("checkpoint: %w", ErrNotFound)
			}
		}
	})
}

// Checkpoint returns the checkpoint with this id, or the only one whose id starts or ends with it.
func (s *Store) Checkpoint(id string) (*checkpoint.Checkpoint, error) {
	return get(s, func() (*checkpoint.Checkpoint, error) {
		meta, err := s.resolve("", id)
		if err != nil {
			return nil, err
		}
		return s.load(meta)
	})
}

// Load returns a checkpoint that Checkpoints has listed.
func (s *Store) Load(meta checkpoint.Meta) (*checkpoint.Checkpoint, error) {
	return get(s, func() (*checkpoint.Checkpoint, error) { return s.load(meta) })
}

// resolve finds a checkpoint, of any project if none is given.
func (s *Store) resolve(project, id string) (checkpoint.Meta, error) {
	part := strings.ToLower(id)
	if !SafeName(part) {
		return checkpoint.Meta{}, fmt.Errorf("checkpoint %q: %w", id, ErrNotFound)
	}
	if err := s.recoverNamed(func(name string) bool { return strings.Contains(records.IDOf(name), part) }); err != nil {
		return checkpoint.Meta{}, err
	}
	return s.index.FindCheckpoint(project, id)
}

// load reads a checkpoint without what is forgotten, which its blob holds until it is erased.
func (s *Store) load(meta checkpoint.Meta) (*checkpoint.Checkpoint, error) {
	gone, goneErr := s.unerasedIn(meta.Project)
	_, cp, err := s.records().ReadCheckpoint(records.CheckpointName(meta))
	if err = errors.Join(err, goneErr); err != nil {
		return nil, err
	}
	// See SetOutcome.
	cp.Work.Stage, cp.Work.Branch = cmp.Or(meta.Work.Stage, cp.Work.Stage), cmp.Or(meta.Work.Branch, cp.Work.Branch)
	cp.Work.AwaitsCommit = meta.Work.AwaitsCommit
	cp, _ = gone.Checkpoint(cp)
	return cp, nil
}

// Routes lists the routes of a work tree, or with no tree of the project, the most recently saved first.
func (s *Store) Routes(project, tree string) ([]RouteSummary, error) {
	return get(s, func() ([]RouteSummary, error) {
		if err := s.recoverFor(Filter{Tree: tree}); err != nil {
			return nil, err
		}
		return s.index.Routes(project, tree)
	})
}
