package engine

import (
	"context"
	"errors"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// lateSpan is how long after a checkpoint its snapshot may still be taken.
const lateSpan = 30 * time.Second

// snapshotRecent gives their snapshots to the checkpoints that were just saved without waiting for git.
func (e *Engine) snapshotRecent() error {
	db, err := e.store()
	if err != nil {
		return err
	}
	metas, err := db.Checkpoints(store.Filter{Since: e.Now().Add(-lateSpan), Limit: maxLive})
	waiting, overtaken := map[string][]checkpoint.Meta{}, map[string]bool{}
	for _, meta := range metas {
		// After a risky command or a rewind the files are no longer those of an earlier checkpoint.
		overtaken[meta.Tree] = overtaken[meta.Tree] || meta.Trigger == checkpoint.TriggerRisky || meta.Trigger == checkpoint.TriggerRewind
		if overtaken[meta.Tree] || meta.Trigger.Guards() || meta.Trigger == checkpoint.TriggerHistory || meta.PulledFrom != "" {
			continue
		}
		if m, err := e.manifestOf(meta.ID); err == nil && m.Tree+m.Missed == "" {
			waiting[meta.Tree] = append(waiting[meta.Tree], meta)
		}
	}
	for _, metas := range waiting {
		err = errors.Join(err, e.snapshotLate(db, metas))
	}
	return err
}

// snapshotInBackground starts on a checkpoint's snapshot at once, on a connection of its own.
func (e *Engine) snapshotInBackground(meta checkpoint.Meta) {
	apart := e.Apart()
	e.Background(func() {
		db, err := apart.store()
		if err == nil {
			err = apart.snapshotLate(db, []checkpoint.Meta{meta})
			apart.tendCodeAlone(context.Background())
		}
		apart.report(errors.Join(err, apart.Close()))
	})
}

// snapshotLate takes one snapshot for checkpoints of one work tree, given newest first. Those
// that the files have moved on from get none, for a rewind to a later state would be wrong.
func (e *Engine) snapshotLate(db *store.Store, metas []checkpoint.Meta) error {
	row, err := db.Session(metas[0].Session)
	if err != nil {
		return err
	}
	own, err := e.within(row)
	if err != nil || !own.takesSnapshots() {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patientLimit)
	defer cancel()
	c, missed := own.capture(ctx, "")
	if missed == nil {
		defer c.repo.Close()
	}
	for _, meta := range metas {
		saved, loadErr := db.Checkpoint(meta.ID)
		switch {
		case loadErr != nil: // forgotten meanwhile
		case missed != nil:
			err = errors.Join(err, own.miss(meta.ID, missed))
		case saved.Code == nil || saved.Code.Head != c.code.Head || c.repo.TouchedSince(c.Snapshot, meta.Created, own.isNote):
			err = errors.Join(err, own.noSnapshot(meta.ID, "the files changed before it could be taken"))
		default:
			if c.details == "" {
				missed = own.write(ctx, c, func(string) bool { return true })
			}
			if missed != nil {
				return errors.Join(err, own.miss(meta.ID, missed))
			}
			err = errors.Join(err, own.keep(c, meta.ID))
		}
	}
	return err
}
