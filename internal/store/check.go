package store

import (
	"errors"
	"slices"

	"ckpt/internal/store/layout"
	"ckpt/internal/store/objects"
	"ckpt/internal/store/sqlite"
)

// Report is the result of Check.
type Report struct {
	Checkpoints int `json:"checkpoints"`
	Notes       int `json:"notes"`
	// Damaged names the blobs that are missing or fail their checksum.
	Damaged []string `json:"damaged,omitempty"`
	// Unindexed counts the sound checkpoints that the index lacks.
	Unindexed int `json:"unindexed,omitempty"`
	// Corrupt names the databases that fail SQLite's integrity check.
	Corrupt []string `json:"corrupt,omitempty"`
}

// Sound reports whether there is nothing for Repair to do.
func (r Report) Sound() bool { return len(r.Damaged)+len(r.Corrupt)+r.Unindexed == 0 }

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
		var indexed map[string]bool
		if !slices.Contains(report.Corrupt, layout.IndexFile) {
			if indexed, err = s.indexedBlobs(); err != nil {
				return report, err
			}
		}
		err = forEach([]string{layout.Checkpoints, layout.Notes, layout.Tombstones, layout.Snapshots, layout.Objects}, func(folder string) error {
			return s.checkFolder(folder, indexed, &report)
		})
		if err != nil || len(indexed) == 0 {
			return report, err
		}
		// A row that has no blob now may have been removed meanwhile.
		still, err := s.indexedBlobs()
		for name := range indexed {
			if still[name] && !s.blobs.Exists(name) {
				report.Damaged = append(report.Damaged, name)
			}
		}
		slices.Sort(report.Damaged)
		return report, err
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

// indexedBlobs returns the names of the blobs that the index expects.
func (s *Store) indexedBlobs() (map[string]bool, error) {
	metas, metasErr := s.index.CheckpointsWhere("")
	notes, notesErr := s.index.NotesWhere("")
	stones, err := s.index.TombstonesWhere("")
	names := make(map[string]bool, len(metas))
	for _, meta := range metas {
		names[checkpointName(meta)] = true
	}
	for _, note := range notes {
		names[noteName(note.ID, note.Revision)] = true
	}
	for _, t := range stones {
		names[tombstoneName(t)] = true
	}
	return names, errors.Join(metasErr, notesErr, err)
}

// checkFolder takes each blob that it finds out of indexed.
func (s *Store) checkFolder(folder string, indexed map[string]bool, report *Report) error {
	names, err := s.blobs.List(folder)
	if err != nil {
		return err
	}
	return forEach(names, func(name string) error {
		if folder == layout.Objects {
			var data []byte
			if data, err = s.blobs.Read(name); err == nil {
				err = objects.Verify(name, data)
			}
		} else {
			err = s.blobs.ReadRecord(name, &struct{}{})
		}
		switch {
		case err != nil && !errors.Is(err, ErrDamaged):
			return err
		case err != nil && !s.blobs.Exists(name):
			return nil
		case err != nil:
			report.Damaged = append(report.Damaged, name)
		case folder == layout.Notes:
			report.Notes++
		case folder == layout.Checkpoints:
			report.Checkpoints++
			if !indexed[name] {
				report.Unindexed++
			}
		}
		delete(indexed, name)
		return nil
	})
}
