package records

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/sys/atomicfile"
)

// AdoptTombstones indexes all tombstones.
func (r Records) AdoptTombstones() error {
	names, err := r.Blobs.List(layout.Tombstones)
	for i := 0; err == nil && i < len(names); i++ {
		var t index.Tombstone
		if err = r.Blobs.ReadRecord(names[i], &t); err == nil {
			_, err = r.Index.AddTombstone(t)
		}
		err = r.SkipDamaged(err)
	}
	return err
}

// AdoptCheckpoints indexes the named blobs that have no row, and says how many those were.
func (r Records) AdoptCheckpoints(names []string) (adopted int, err error) {
	for _, name := range names {
		known, err := r.Index.HasCheckpoint(IDOf(name))
		if err != nil {
			return adopted, err
		}
		if known {
			continue
		}
		added, err := r.adoptCheckpoint(name)
		if err = r.SkipDamaged(err); err != nil {
			return adopted, err
		}
		if added {
			adopted++
		}
	}
	return adopted, nil
}

func (r Records) adoptCheckpoint(name string) (bool, error) {
	data, err := r.Blobs.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil // It was removed since it was listed.
	}
	if err != nil {
		return false, err
	}
	var head Head
	if _, err := blob.Decode(name, data, &head); err != nil {
		return false, err
	}
	if !SafeName(head.ID) || CheckpointName(head.Meta) != name {
		return false, blob.Damaged(name, errors.New("it holds another checkpoint"))
	}
	if forgotten, err := r.Index.CheckpointForgotten(head.Meta); err != nil {
		return false, err
	} else if forgotten {
		return false, r.dropStale(name)
	}
	if err := r.Index.AdoptCheckpoint(head.Row(len(data))); err != nil {
		return false, err
	}
	return true, r.Index.AdoptSession(head.Meta, head.Transcript, head.Parent)
}

// dropStale removes a blob that was forgotten or replaced, and that a killed process left.
func (r Records) dropStale(name string) error {
	if r.ReadOnly {
		return nil
	}
	return r.Blobs.Remove(name)
}

// AdoptNotes indexes the note blobs that are newer than their row, and says how many those were.
func (r Records) AdoptNotes() (adopted int, err error) {
	names, err := r.Blobs.List(layout.Notes)
	for i := 0; err == nil && i < len(names); i++ {
		var added bool
		if added, err = r.adoptNote(names[i]); added {
			adopted++
		}
		err = r.SkipDamaged(err)
	}
	return adopted, err
}

func (r Records) adoptNote(name string) (bool, error) {
	indexed := index.Note{Note: checkpoint.Note{ID: IDOf(name)}}
	var err error
	if indexed.Revision, err = sqlite.One[int](r.Index.DB, "SELECT revision FROM notes WHERE id=?", indexed.ID); err != nil || NoteName(indexed.ID, indexed.Revision) == name {
		return false, err
	}
	if forgotten, err := r.Index.HasTombstone(index.KindNote, indexed.ID); err != nil {
		return false, err
	} else if forgotten {
		return false, r.dropStale(name)
	}
	var note index.Note
	if err := r.Blobs.ReadRecord(name, &note); err != nil {
		return false, err
	}
	if NoteName(note.ID, note.Revision) != name {
		return false, blob.Damaged(name, errors.New("it holds another note"))
	}
	if note.Revision < indexed.Revision {
		return false, r.dropStale(name)
	}
	return true, errors.Join(r.Index.PutNote(note), r.dropStale(NoteName(indexed.ID, indexed.Revision)))
}

// Strays returns the temporary files, and the checkpoints that have no row.
func (r Records) Strays() (temporary, orphans []string, err error) {
	known, err := r.Index.CheckpointIDs()
	if err != nil {
		return nil, nil, err
	}
	for _, folder := range layout.BlobFolders() {
		err = errors.Join(err, r.Blobs.Walk(folder, func(name string) {
			if isTemporary, _ := path.Match(atomicfile.TempPattern, path.Base(name)); isTemporary {
				temporary = append(temporary, name)
			} else if id := IDOf(name); folder == layout.Checkpoints && id != "" && !known[id] {
				orphans = append(orphans, name)
			}
		}))
	}
	if err != nil {
		return nil, nil, err
	}
	slices.Sort(orphans)
	return temporary, orphans, nil
}
