package store

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
)

// Repair mends what Check finds, and returns that. A corrupt or incomplete database is rebuilt. A damaged note or
// tombstone is written again from its row; any other damaged blob is set aside.
func (s *Store) Repair() (Report, error) {
	report, err := s.Check()
	stale := report.Corrupt
	// A session's state may be as far behind as the index, and would hide what the missing checkpoints hold.
	if report.Unindexed > 0 && !s.partial && !slices.Contains(stale, layout.IndexFile) {
		stale = append([]string{layout.IndexFile}, stale...)
	}
	if err == nil {
		err = forEach(stale, func(file string) error {
			info, err := os.Stat(s.blobs.Path(file))
			if err != nil {
				return err
			}
			return s.mend(&sqlite.BrokenError{Path: s.blobs.Path(file), File: info, Cause: errors.New("it failed its check")})
		})
	}
	if err == nil && len(report.Damaged) > 0 {
		err = s.useSearch(func() error {
			if err := s.write(func() error { return s.mendBlobs(report.Damaged) }); err != nil {
				return err
			}
			return s.search.Transact(s.dropLooseText)
		})
	}
	if err == nil {
		_, err = s.Sweep()
	}
	if err != nil {
		return report, fmt.Errorf("repair: %w", err)
	}
	return report, nil
}

func (s *Store) mendBlobs(names []string) error {
	if err := forEach(names, s.setAside); err != nil {
		return err
	}
	notes, notesErr := s.index.NotesWhere("")
	stones, err := s.index.TombstonesWhere("")
	if err = errors.Join(notesErr, err); err != nil {
		return err
	}
	notes = slices.DeleteFunc(notes, func(n index.Note) bool { return !slices.Contains(names, noteName(n.ID, n.Revision)) })
	stones = slices.DeleteFunc(stones, func(t Tombstone) bool { return !slices.Contains(names, tombstoneName(t)) })
	return errors.Join(forEach(notes, s.putNote), forEach(stones, s.putTombstone))
}

func (s *Store) setAside(name string) error {
	if s.blobs.Exists(name) {
		if err := s.blobs.Move(name, layout.Damaged+"/"+path.Base(name)); err != nil {
			return err
		}
	}
	if !strings.HasPrefix(name, layout.Checkpoints) {
		return nil
	}
	metas, err := s.checkpointsUnder(Tombstone{Kind: KindCheckpoint, ID: idOf(name)})
	metas = slices.DeleteFunc(metas, func(m checkpoint.Meta) bool { return checkpointName(m) != name })
	return errors.Join(err, s.index.DeleteCheckpoints(metas))
}
