package engine

import (
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

const (
	// MaxAncestors bounds a walk from a session to those that it continues.
	MaxAncestors = 20
)

// SaveUnsaved saves what another session has left unsaved, as one that was killed in mid-turn has.
// The checkpoint is dated by that work, so that it neither hides its age nor displaces newer work.
// It is returned only if the store could not take it: a restore can still be made from it.
func SaveUnsaved(ws *workspace.Workspace, row store.Session) (unstored *checkpoint.Checkpoint) {
	if row.Transcript == "" || !row.Ended.IsZero() && !ledger.Unsaved(row) {
		return nil
	}
	other, err := ws.Within(row)
	if err != nil {
		ws.Warn(err)
		return nil
	}
	_, err = Update(other, row.ID, row.Agent, func(t *Tracked) error {
		defer func() { unstored = t.Pending }()
		CatchUp(other, t)
		previous := t.Ledger.Marks.SavedAt
		if !t.Ledger.Marks.Unsaved(t.State.Progress) {
			return nil
		}
		if err := saveIfDue(other, t, checkpoint.TriggerRestore); err != nil || t.Pending == nil {
			return err
		}
		t.Pending.Created = slices.MaxFunc([]time.Time{t.Active, previous.Add(time.Millisecond)}, time.Time.Compare)
		if ws.Now().Sub(t.Pending.Created) > time.Minute {
			t.Pending.Code = nil // The code as it is now is not what that session left.
		}
		return nil
	})
	if err == nil || errors.Is(err, store.ErrForgotten) {
		return nil
	}
	ws.Warn(err)
	return unstored
}

// LastOfLineage catches a session up and returns its latest checkpoint. A session that did nothing
// has none, and stands for the one that it continued.
func LastOfLineage(ws *workspace.Workspace, db *store.Store, id string) (*checkpoint.Checkpoint, error) {
	for range MaxAncestors {
		row, _ := db.Session(id) // A checkpoint can outlive its session's row.
		if unstored := SaveUnsaved(ws, row); unstored != nil {
			return unstored, nil
		}
		saved, err := workspace.Optional(db.Latest(store.Filter{Session: id, Own: true}))
		if err != nil || saved != nil || row.Parent == "" {
			return saved, err
		}
		id = row.Parent
	}
	return nil, nil
}

// WithoutWork changes a session's state in a way that does not count as unsaved work.
func WithoutWork(ws *workspace.Workspace, t *Tracked, change func()) {
	idle := !t.Ledger.Marks.Unsaved(t.State.Progress)
	change()
	items := Standing(ws, t)
	if idle {
		t.Ledger.Fingerprint, t.Ledger.Marks.Saved = Fingerprint(items, t.Continued().Tasks()), t.State.Progress
	}
}

// addedSince returns the items of a checkpoint that neither its transcript nor an earlier checkpoint gives.
func addedSince(saved, before *checkpoint.Checkpoint) []checkpoint.Item {
	return slices.DeleteFunc(carried(*saved).Items, func(item checkpoint.Item) bool {
		return slices.ContainsFunc(before.Items, func(kept checkpoint.Item) bool { return kept.Text == item.Text })
	})
}

// carried returns the part of a checkpoint that folding its transcript would not give again.
func carried(saved checkpoint.Checkpoint) *checkpoint.Checkpoint {
	saved.Items = slices.DeleteFunc(slices.Clone(saved.Items), func(item checkpoint.Item) bool { return !item.External })
	saved.Tasks = slices.DeleteFunc(slices.Clone(saved.Tasks), func(task checkpoint.Task) bool { return task.Origin != checkpoint.FromFile })
	return &saved
}
