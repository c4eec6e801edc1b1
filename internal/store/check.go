package store

import (
	"errors"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"ckpt/internal/store/objects"
	"ckpt/internal/sys/disk"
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
		for _, file := range []string{indexFile, searchFile} {
			if sound, err := s.soundDatabase(file); err != nil {
				return report, err
			} else if !sound {
				report.Corrupt = append(report.Corrupt, file)
			}
		}
		var indexed map[string]bool
		if !slices.Contains(report.Corrupt, indexFile) {
			if indexed, err = s.indexedBlobs(); err != nil {
				return report, err
			}
		}
		err = forEach([]string{checkpointFolder, noteFolder, tombstoneFolder, snapshotFolder, objectFolder}, func(folder string) error {
			return s.checkFolder(folder, indexed, &report)
		})
		if err != nil || len(indexed) == 0 {
			return report, err
		}
		// A row that has no blob now may have been removed meanwhile.
		still, err := s.indexedBlobs()
		for name := range indexed {
			if still[name] && !disk.Exists(s.blobs.path(name)) {
				report.Damaged = append(report.Damaged, name)
			}
		}
		slices.Sort(report.Damaged)
		return report, err
	})
}

func (s *Store) soundDatabase(file string) (bool, error) {
	if !disk.Exists(s.blobs.path(file)) || s.unwritable != nil {
		return true, nil
	}
	db, err := s.openUnchecked(s.blobs, file, sqlite3.OPEN_READWRITE)
	var verdict string
	if err == nil {
		verdict, err = one[string](db, "PRAGMA integrity_check(1)")
		_ = db.close()
	}
	if _, broken := errors.AsType[*brokenError](err); broken {
		return false, nil
	}
	return verdict == "ok", err
}

// indexedBlobs returns the names of the blobs that the index expects.
func (s *Store) indexedBlobs() (map[string]bool, error) {
	metas, metasErr := rows(s.index, metaFields, "SELECT "+metaColumns+" FROM checkpoints")
	notes, notesErr := s.noteRecords("")
	stones, err := s.tombstones("")
	names := make(map[string]bool, len(metas))
	for _, meta := range metas {
		names[checkpointName(meta)] = true
	}
	for _, note := range notes {
		names[note.name()] = true
	}
	for _, t := range stones {
		names[t.name()] = true
	}
	return names, errors.Join(metasErr, notesErr, err)
}

// checkFolder takes each blob that it finds out of indexed.
func (s *Store) checkFolder(folder string, indexed map[string]bool, report *Report) error {
	names, err := s.blobs.list(folder)
	if err != nil {
		return err
	}
	return forEach(names, func(name string) error {
		if folder == objectFolder {
			var data []byte
			if data, err = s.blobs.read(name); err == nil {
				err = objects.Verify(name, data)
			}
		} else {
			err = s.blobs.readRecord(name, &struct{}{})
		}
		switch {
		case err != nil && !errors.Is(err, ErrDamaged):
			return err
		case err != nil && !disk.Exists(s.blobs.path(name)):
			return nil
		case err != nil:
			report.Damaged = append(report.Damaged, name)
		case folder == noteFolder:
			report.Notes++
		case folder == checkpointFolder:
			report.Checkpoints++
			if !indexed[name] {
				report.Unindexed++
			}
		}
		delete(indexed, name)
		return nil
	})
}
