package records

import (
	"errors"
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/objects"
	"ckpt/internal/store/storeerr"
)

// Report is the result of a check of the store.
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

// Check reads every blob, and adds what it finds to a report on the databases.
func (r Records) Check(report Report) (_ Report, err error) {
	var indexed map[string]bool
	if !slices.Contains(report.Corrupt, layout.IndexFile) {
		if indexed, err = r.indexedBlobs(); err != nil {
			return report, err
		}
	}
	err = forEach([]string{layout.Checkpoints, layout.Notes, layout.Tombstones, layout.Snapshots, layout.Objects}, func(folder string) error {
		return r.checkFolder(folder, indexed, &report)
	})
	if err != nil || len(indexed) == 0 {
		return report, err
	}
	// A row that has no blob now may have been removed meanwhile.
	still, err := r.indexedBlobs()
	for name := range indexed {
		if still[name] && !r.Blobs.Exists(name) {
			report.Damaged = append(report.Damaged, name)
		}
	}
	slices.Sort(report.Damaged)
	return report, err
}

// indexedBlobs returns the names of the blobs that the index expects.
func (r Records) indexedBlobs() (map[string]bool, error) {
	metas, metasErr := r.Index.CheckpointsWhere("")
	notes, notesErr := r.Index.NotesWhere("")
	tombstones, err := r.Index.TombstonesWhere("")
	names := make(map[string]bool, len(metas))
	for _, meta := range metas {
		names[CheckpointName(meta)] = true
	}
	for _, note := range notes {
		names[NoteName(note.ID, note.Revision)] = true
	}
	for _, t := range tombstones {
		names[TombstoneName(t)] = true
	}
	return names, errors.Join(metasErr, notesErr, err)
}

// checkFolder takes each blob that it finds out of indexed.
func (r Records) checkFolder(folder string, indexed map[string]bool, report *Report) error {
	names, err := r.Blobs.List(folder)
	if err != nil {
		return err
	}
	return forEach(names, func(name string) error {
		if folder == layout.Objects {
			var data []byte
			if data, err = r.Blobs.Read(name); err == nil {
				err = objects.Verify(name, data)
			}
		} else {
			err = r.Blobs.ReadRecord(name, &struct{}{})
		}
		switch {
		case err != nil && !errors.Is(err, storeerr.ErrDamaged):
			return err
		case err != nil && !r.Blobs.Exists(name):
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

// Repair writes a damaged note or tombstone again from its row, and sets any other damaged blob aside.
func (r Records) Repair(names []string) error {
	if err := forEach(names, r.setAside); err != nil {
		return err
	}
	notes, notesErr := r.Index.NotesWhere("")
	tombstones, err := r.Index.TombstonesWhere("")
	if err = errors.Join(notesErr, err); err != nil {
		return err
	}
	notes = slices.DeleteFunc(notes, func(n index.Note) bool { return !slices.Contains(names, NoteName(n.ID, n.Revision)) })
	tombstones = slices.DeleteFunc(tombstones, func(t index.Tombstone) bool { return !slices.Contains(names, TombstoneName(t)) })
	return errors.Join(forEach(notes, r.PutNote), forEach(tombstones, r.PutTombstone))
}

func (r Records) setAside(name string) error {
	if r.Blobs.Exists(name) {
		if err := r.Blobs.Move(name, layout.Damaged+"/"+path.Base(name)); err != nil {
			return err
		}
	}
	if !strings.HasPrefix(name, layout.Checkpoints) {
		return nil
	}
	metas, err := r.CheckpointsUnder(index.Tombstone{Kind: index.KindCheckpoint, ID: IDOf(name)})
	metas = slices.DeleteFunc(metas, func(m checkpoint.Meta) bool { return CheckpointName(m) != name })
	return errors.Join(err, r.Index.DeleteCheckpoints(metas))
}
