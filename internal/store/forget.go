package store

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/session/prose"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
)

// Forget writes tombstones, which hide what they name at once and keep a repair, a refold or a pull from
// bringing it back. It returns the checkpoints that go. Clean and Erase then remove it all from the disk.
func (s *Store) Forget(tombstones ...Tombstone) (gone []checkpoint.Meta, err error) {
	err = s.use(func() error {
		gone = nil
		return inOrder(s.finishRecovery, func() error {
			return s.writeDurably(func() error {
				return forEach(tombstones, func(t Tombstone) error {
					metas, err := s.records().CheckpointsUnder(t)
					gone = append(gone, metas...)
					return errors.Join(err, s.records().PutTombstone(t))
				})
			})
		})
	})
	return gone, err
}

// Retyped records that the user's message with a timestamp came after a forgetting, though it is dated before.
func (s *Store) Retyped(project string, stamp, after time.Time) error {
	t := Tombstone{Kind: index.KindRetyped, Project: project, ID: strconv.FormatInt(stamp.UnixNano(), 10), At: after}
	return s.use(func() error { return s.write(func() error { return s.records().PutTombstone(t) }) })
}

// Clean applies a set to the text of a project's notes, checkpoints and search index, and of the global notes.
// The sessions' states, which the store cannot read, are the caller's.
func (s *Store) Clean(project string, gone forget.Set) error {
	return s.useSearch(func() error {
		_, sweepErr := s.sweepBlobs() // This takes in the blobs that have no row.
		notes, notesErr := s.index.Notes(NoteFilter{Project: project})
		metas, err := s.Checkpoints(Filter{Project: project})
		if err = errors.Join(sweepErr, notesErr, err); err != nil {
			return err
		}
		return inOrder(
			func() error {
				return forEach(notes, func(note checkpoint.Note) error { return s.cleanNote(note, gone.In("note "+note.ID)) })
			},
			func() error {
				return forEach(metas, func(m checkpoint.Meta) error { return s.cleanCheckpoint(m, gone.In("checkpoint "+m.ID)) })
			},
			func() error {
				if !gone.HasLines() && !gone.Surveys() {
					return nil
				}
				return s.search.Transact(func() error { return s.search.Rewrite(project, gone.In("the search index").Cut) })
			},
		)
	})
}

// cleanNote forgets a note that holds a forgotten line, and keeps the rest of its text.
func (s *Store) cleanNote(note checkpoint.Note, gone forget.Set) error {
	if !gone.Holds(wholeNote(note)) && (gone.Surveys() || !gone.Holds("(from "+note.From+") "+note.Text)) {
		return nil
	}
	stone, rest := index.NoteTombstone(note), note
	stone.At = gone.Last
	rest.Text, rest.Example, rest.Tags = gone.Cut(note.Text), gone.Cut(note.Example), slices.DeleteFunc(slices.Clone(note.Tags), gone.Holds)
	return s.writeDurably(func() (err error) {
		if len(prose.Runs(rest.Text)) > 0 && !gone.Holds(wholeNote(rest)) {
			err = s.Reissue(rest, stone)
		}
		return errors.Join(err, s.records().PutTombstone(stone))
	})
}

// Reissue stores a note as a new one, which the tombstone of its old id does not reach.
func (s *Store) Reissue(note checkpoint.Note, old Tombstone) error {
	note.ID, note.Created = newNoteID(), old.At.Add(time.Nanosecond).UTC()
	return s.use(func() error {
		return s.write(func() error { return s.records().PutNote(index.Note{Note: note, Revision: 1}) })
	})
}

func (s *Store) cleanCheckpoint(meta checkpoint.Meta, gone forget.Set) error {
	_, cp, err := s.records().ReadCheckpoint(records.CheckpointName(meta))
	if err != nil {
		return s.records().SkipDamaged(err)
	}
	if _, changed := gone.Checkpoint(cp); !changed {
		return nil
	}
	// A line that the session's checkpoints share is in the search text of only one, so all are indexed again.
	if err := s.search.Transact(func() error { return s.search.DeleteCheckpoints(cp.Session) }); err != nil {
		return err
	}
	return s.write(func() error { return errors.Join(s.records().Rewrite(meta, gone), s.index.QueueForSearch(cp.Session)) })
}

// Erase removes the records that tombstones name, leaves nothing deleted in either database or its log, and
// marks the tombstones as erased. It is safe to repeat.
func (s *Store) Erase(tombstones []Tombstone) error {
	return s.useSearch(func() error {
		notes, err := s.index.TombstonesWhere(" WHERE erased=0 AND kind=?", KindNote) // Clean may have added some.
		tombstones := slices.Concat(tombstones, notes)
		return inOrder(
			func() error { _, sweepErr := s.sweepBlobs(); return errors.Join(err, sweepErr) }, // A half-written blob can hold text too.
			func() error { return s.write(func() error { return forEach(tombstones, s.eraseRecord) }) },
			// Adopting removes the blobs of forgotten notes. What is damaged cannot be shown to be free of anything.
			func() error { return s.write(func() error { _, err := s.records().AdoptNotes(); return err }) },
			func() error { return os.RemoveAll(s.blobs.Path(layout.Damaged)) },
			func() error {
				return s.search.Transact(func() error { return errors.Join(forEach(tombstones, s.eraseText), s.dropLooseText()) })
			},
			s.dropLooseCode, s.search.Compact, s.search.Scrub, s.index.Scrub,
			func() error { return s.writeDurably(func() error { return forEach(tombstones, s.markErased) }) },
		)
	})
}

// eraseRecord removes blobs before rows, which are how a second attempt would find them.
func (s *Store) eraseRecord(t Tombstone) error {
	metas, err := s.records().CheckpointsUnder(t)
	if err = errors.Join(err, s.records().RemoveCheckpointBlobs(metas)); err != nil {
		return err
	}
	switch t.Kind {
	case KindSession:
		err = s.index.DeleteSession(t.ID)
	case KindNote:
		err = s.index.Exec("DELETE FROM notes WHERE id=?", t.ID)
	}
	return errors.Join(err, s.index.DeleteCheckpoints(metas))
}

func (s *Store) eraseText(t Tombstone) error {
	if t.Kind == KindSession {
		return errors.Join(s.search.DeleteCheckpoints(t.ID), s.search.CloseSession(t.ID))
	}
	return s.search.Delete(t.ID)
}

// markErased leaves a tombstone pending if its line has been forgotten once more meanwhile.
func (s *Store) markErased(t Tombstone) error {
	err := s.index.Exec("UPDATE tombstones SET erased=1 WHERE kind=? AND id=? AND project=? AND at=?", t.Kind, t.ID, t.Project, t.At)
	if t.Pending = false; err != nil || s.index.Changes() == 0 {
		return err
	}
	return s.blobs.WriteRecord(records.TombstoneName(t), &t)
}
