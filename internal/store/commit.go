package store

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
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
// A checkpoint is on disk when it returns.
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
	taken, err := s.hasCheckpoint(cp.ID)
	if err = errors.Join(transcriptErr, err, s.putInOrder(&cp.Meta)); err != nil {
		return err
	}
	if taken {
		return fmt.Errorf("checkpoint %s: %w", cp.ID, ErrConflict)
	}
	var written writtenCheckpoint
	err = bounded.Beside(func() (err error) {
		written, err = writeCheckpoint(s.blobs, cp, transcript)
		return err
	}, func() error { return s.prepareRows(change) })
	if err == nil {
		err = s.writeRows(change, written)
	}
	if err != nil && written.saved != nil {
		s.takeBack(cp.Meta)
	}
	return err
}

// putInOrder makes a new checkpoint sort after those of its work tree that were saved before it, whatever
// the clock said then: those with an earlier date and, unless it is a past session's, those dated after now.
func (s *Store) putInOrder(m *checkpoint.Meta) error {
	last, err := sqlite.One[time.Time](s.index, "SELECT created FROM checkpoints INDEXED BY checkpoints_tree WHERE tree=?1 AND created>?2"+
		" AND ("+dated+"<=?2 OR ?3 AND "+dated+">?4) ORDER BY created DESC LIMIT 1",
		m.Tree, m.Created, m.Trigger != checkpoint.TriggerHistory, s.opts.Now())
	if err != nil || last.IsZero() {
		return err
	}
	// One that is dated back goes between two, where only the order of rows can tell it from the earlier.
	between, err := sqlite.One[bool](s.index, "SELECT 1 FROM checkpoints INDEXED BY checkpoints_tree WHERE tree=? AND created>? LIMIT 1", m.Tree, last)
	if m.Order = last; !between {
		m.Order = last.Add(time.Nanosecond)
	}
	return err
}

// prepareRows does the part of writeRows that need not wait for the blob.
func (s *Store) prepareRows(change Change) error {
	err := s.refuseForgotten(change.Checkpoint.Session)
	if err == nil && change.Complete != nil {
		err = change.Complete()
	}
	if err != nil {
		return err
	}
	return forEach([]string{updateSessionSQL(), putStateSQL, insertCheckpointSQL()}, s.index.Prepare)
}

func (s *Store) writeRows(change Change, written writtenCheckpoint) error {
	write := s.write
	if written.saved.Trigger.Explicit() {
		write = s.writeDurably
	}
	return write(func() error {
		if err := errors.Join(s.refuseForgotten(written.saved.Session), s.putChanged(change)); err != nil {
			return err
		}
		return s.insertCheckpoint(written.head, written.bytes)
	})
}

func (s *Store) putChanged(change Change) error {
	if change.Forgotten != nil {
		if last, err := s.LastForgotten(change.Session.Project); err != nil || !last.Equal(*change.Forgotten) {
			return cmp.Or(err, ErrConflict)
		}
	}
	return s.putSession(change.Session)
}

func (s *Store) transcriptOf(session *Session, id string) (string, error) {
	if session != nil {
		return session.Transcript, nil
	}
	return sqlite.One[string](s.index, "SELECT transcript FROM sessions WHERE id=?", id)
}

// writtenCheckpoint is a blob that is on disk and has no row yet.
type writtenCheckpoint struct {
	head  checkpointHead
	saved *checkpoint.Checkpoint
	bytes int
}

func writeCheckpoint(b blob.Folder, cp *checkpoint.Checkpoint, transcript string) (writtenCheckpoint, error) {
	if !SafeName(cp.ID) {
		return writtenCheckpoint{}, fmt.Errorf("%q is not a checkpoint id", cp.ID)
	}
	head, data, err := encodeCheckpoint(cp, transcript)
	if err == nil {
		err = b.Write(checkpointName(cp.Meta), data)
	}
	return writtenCheckpoint{head, cp, len(data)}, err
}

// takeBack removes the blob of a commit that failed, unless a sweep has adopted it meanwhile.
// Whatever it leaves behind is a whole checkpoint.
func (s *Store) takeBack(meta checkpoint.Meta) {
	if adopted, _ := s.hasCheckpoint(meta.ID); !adopted {
		_ = s.blobs.Remove(checkpointName(meta))
	}
}

// insertCheckpoint keeps a row that is there, which a sweep made from the same blob.
func (s *Store) insertCheckpoint(head checkpointHead, bytes int) error {
	if s.added = true; head.Order.IsZero() {
		head.Order = head.Created
	}
	return s.index.Exec(insertCheckpointSQL(), checkpointFields(&head, bytes)...)
}

func checkpointFields(head *checkpointHead, bytes int) []any {
	return append(metaFields(&head.Meta), head.Pins, bytes)
}

func insertCheckpointSQL() string {
	return "INSERT OR IGNORE INTO checkpoints(" + writtenColumns + ", pins, bytes) VALUES" + sqlite.Values(checkpointFields(&checkpointHead{}, 0))
}

func (s *Store) refuseForgotten(sessionID string) error {
	forgotten, err := s.IsForgotten(sessionID)
	if forgotten {
		return fmt.Errorf("session %q %w", sessionID, ErrForgotten)
	}
	return err
}
