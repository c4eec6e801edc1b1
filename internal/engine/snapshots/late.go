package snapshots

import (
	"context"
	"errors"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/worktree/snapshot"
)

// lateSpan is how long after a checkpoint its snapshot may still be taken.
const lateSpan = 30 * time.Second

// TakeRecent gives their snapshots to the checkpoints that were just saved without waiting for git.
func TakeRecent(ws *workspace.Workspace) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	metas, err := db.Checkpoints(store.Filter{Since: ws.Now().Add(-lateSpan), Limit: workspace.MaxLive})
	waiting, overtaken := map[string][]checkpoint.Meta{}, map[string]bool{}
	for _, meta := range metas {
		// After a risky command or a rewind the files are no longer those of an earlier checkpoint.
		overtaken[meta.Tree] = overtaken[meta.Tree] || meta.Trigger == checkpoint.TriggerRisky || meta.Trigger == checkpoint.TriggerRewind
		if overtaken[meta.Tree] || meta.Trigger.Guards() || meta.Trigger == checkpoint.TriggerHistory || meta.PulledFrom != "" {
			continue
		}
		if m, err := ManifestOf(ws, meta.ID); err == nil && m.Tree+m.Missed == "" {
			waiting[meta.Tree] = append(waiting[meta.Tree], meta)
		}
	}
	for _, metas := range waiting {
		err = errors.Join(err, takeLate(ws, db, metas))
	}
	return err
}

// TakeInBackground starts on a checkpoint's snapshot at once, on a connection of its own.
func TakeInBackground(ws *workspace.Workspace, meta checkpoint.Meta) {
	apart := ws.Apart()
	ws.Background(func() {
		db, err := apart.Store()
		if err == nil {
			err = takeLate(apart, db, []checkpoint.Meta{meta})
			MaintainAlone(context.Background(), apart)
		}
		apart.Warn(errors.Join(err, apart.Close()))
	})
}

// takeLate takes one snapshot for checkpoints of one work tree, given newest first. Those
// that the files have moved on from get none, for a rewind to a later state would be wrong.
func takeLate(ws *workspace.Workspace, db *store.Store, metas []checkpoint.Meta) error {
	row, err := db.Session(metas[0].Session)
	if err != nil {
		return err
	}
	own, err := ws.Within(row)
	if err != nil || !Enabled(own) {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), PatientLimit)
	defer cancel()
	c, missed := Take(ctx, own, "")
	if missed == nil {
		defer c.Repo.Close()
	}
	for _, meta := range metas {
		saved, loadErr := db.Checkpoint(meta.ID)
		switch {
		case loadErr != nil: // forgotten meanwhile
		case missed != nil:
			err = errors.Join(err, Miss(own, meta.ID, missed))
		case saved.Code == nil || saved.Code.Head != c.Code.Head || snapshot.TouchedSince(c.Repo.Repo, c.Snapshot, meta.Created, own.IsNote):
			err = errors.Join(err, MarkMissing(own, meta.ID, "the files changed before it could be taken"))
		default:
			if c.details == "" {
				missed = Write(ctx, own, c, func(string) bool { return true })
			}
			if missed != nil {
				return errors.Join(err, Miss(own, meta.ID, missed))
			}
			err = errors.Join(err, Keep(own, c, meta.ID))
		}
	}
	return err
}
