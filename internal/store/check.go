package store

import (
	"errors"

	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
)

// Check reads every blob and verifies both databases. It changes nothing.
func (s *Store) Check() (Report, error) {
	return get(s, func() (report Report, err error) {
		for _, file := range []string{layout.IndexFile, layout.SearchFile} {
			if sound, err := s.soundDatabase(file); err != nil {
				return report, err
			} else if !sound {
				report.Corrupt = append(report.Corrupt, file)
			}
		}
		return s.records().Check(report)
	})
}

func (s *Store) soundDatabase(file string) (bool, error) {
	if !s.blobs.Exists(file) || s.unwritable != nil {
		return true, nil
	}
	db, err := sqlite.Open(s.blobs.Path(file), s.databaseOptions(s.blobs, file))
	sound := false
	if err == nil {
		sound, err = db.Sound()
		_ = db.Close()
	}
	if _, broken := errors.AsType[*sqlite.BrokenError](err); broken {
		return false, nil
	}
	return sound, err
}
