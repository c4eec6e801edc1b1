package store

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/records"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/sys/bounded"
)

// Change is what one step of a session adds. Either part may be nil, and a nil Session.State keeps
// the stored one.
type Change struct {
	Session    *Session
	Checkpoint *checkpoint.Checkpoint
	// Complete, if set, fills in Session's Ledger and State on another goroutine, while the Checkpoint
	// goes to disk. It is not called without one.
	Complete func() error
	// Forgotten, if set, is what LastForgotten gave for the Session's project before anything was read for the change.
	Forgotten *time.Time
}

// Commit stores a change and raises its Session.Version. It stores nothing, and gives ErrConflict, if the
// session changed or something was forgotten since it was read, or ErrForgotten if it was forgotten itself.
// A checkpoint is on disk when it returns, except that a power cut may take back a routine one.
func (s *Store) Commit(change Change) error {
	err := s.use(func() error {
		switch {
		case s.unwritable != nil:
			return s.unwritable
		case change.Checkpoint == nil:
			return s.write(func() error { return s.putChanged(change) })
		}
		return s.commitCheckpoint(change)
	})
	if err != nil {
		return fmt.Errorf("save: %w", err)
	}
	if change.Session != nil {
		change.Session.Version++
	}
	return nil
}

// commitCheckpoint syncs the blob before it takes the write lock, so that savers wait for the disk side by side.
func (s *Store) commitCheckpoint(change Change) error {
	cp := change.Checkpoint
	transcript, transcriptErr := s.transcriptOf(change.Session, cp.Session)
	taken, err := s.index.HasCheckpoint(cp.ID)
	if err = errors.Join(transcriptErr, err, s.index.PutInOrder(&cp.Meta, s.opts.Now())); err != nil {
		return err
	}
	if taken {
		return fmt.Errorf("checkpoint %s: %w", cp.ID, ErrConflict)
	}
	write := s.records().PlaceCheckpoint
	if cp.Trigger.Guards() || transcript == "" {
		write = s.records().WriteCheckpoint
	}
	var written records.Written
	err = bounded.Beside(func() (err error) {
		written, err = write(cp, transcript)
		return err
	}, func() error { return s.prepareRows(change) })
	if err == nil {
		err = s.writeRows(change, written)
	}
	if err != nil && written.Saved != nil {
		s.takeBack(cp.Meta)
	}
	return err
}

// prepareRows does the part of writeRows that need not wait for the blob.
func (s *Store) prepareRows(change Change) error {
	err := s.index.RefuseForgotten(change.Checkpoint.Session)
	if err == nil && change.Complete != nil {
		err = change.Complete()
	}
	if err != nil {
		return err
	}
	return s.index.PrepareSave()
}

func (s *Store) writeRows(change Change, written records.Written) error {
	write := s.write
	if written.Saved.Trigger.Explicit() {
		write = s.writeDurably
	}
	return write(func() error {
		if err := errors.Join(s.index.RefuseForgotten(written.Saved.Session), s.putChanged(change)); err != nil {
			return err
		}
		return s.index.AddCheckpoint(written.Head.Row(written.Bytes))
	})
}

func (s *Store) putChanged(change Change) error {
	if change.Forgotten != nil {
		if last, err := s.LastForgotten(change.Session.Project); err != nil || !last.Equal(*change.Forgotten) {
			return cmp.Or(err, ErrConflict)
		}
	}
	return s.index.PutSession(change.Session)
}

func (s *Store) transcriptOf(session *Session, id string) (string, error) {
	if session != nil {
		return session.Transcript, nil
	}
	return sqlite.One[string](s.index.DB, "SELECT transcript FROM sessions WHERE id=?", id)
}

// takeBack removes the blob of a commit that failed, unless a sweep has adopted it meanwhile.
// Whatever it leaves behind is a whole checkpoint.
func (s *Store) takeBack(meta checkpoint.Meta) {
	if adopted, _ := s.index.HasCheckpoint(meta.ID); !adopted {
		_ = s.blobs.Remove(records.CheckpointName(meta))
	}
}
