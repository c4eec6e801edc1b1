package store

import (
	"errors"
	"fmt"
	"os"
	"slices"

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
			return s.rebuild(&sqlite.BrokenError{Path: s.blobs.Path(file), File: info, Cause: errors.New("it failed its check")})
		})
	}
	if err == nil && len(report.Damaged) > 0 {
		err = s.useSearch(func() error {
			if err := s.write(func() error { return s.records().Repair(report.Damaged) }); err != nil {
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
