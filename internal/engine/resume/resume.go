// Package resume takes up earlier work: it brings the list of work up to date, and has an open session continue a piece of it.
package resume

import (
	"cmp"
	"errors"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// CatchUp saves what the repository's latest sessions have done since their last checkpoints, and notes what was committed without them.
func CatchUp(ws *workspace.Workspace) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	rows, err := db.Sessions(store.SessionFilter{Project: ws.Place.Project, Limit: workspace.RecentSessions})
	for _, row := range rows {
		if ledger.Unsaved(row) {
			engine.SaveUnsaved(ws, row)
		}
	}
	return errors.Join(err, work.NoteCommits(ws, db))
}

// InHand returns the work that a new start here would continue.
func InHand(ws *workspace.Workspace) (checkpoint.Meta, error) {
	saved, err := engine.InHand(ws, func(*checkpoint.Checkpoint) bool { return true })
	if saved == nil {
		return checkpoint.Meta{}, cmp.Or(err, errors.New("there is no work on this branch; `ckpt resume` lists the rest, and takes an id"))
	}
	return saved.Meta, err
}

// Adopt has the calling client's session continue the work of a checkpoint that it has loaded. Unless the caller
// has said that it means to, only a session with no work of its own does, and it may yet turn to something else.
func Adopt(ws *workspace.Workspace, target caller.Target, id string, meant bool) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	row, found, err := caller.Current(ws, db, target)
	if err != nil || !found || ws.Off(row.ID) != nil {
		return err
	}
	saved, err := db.Checkpoint(id)
	if err != nil || saved.Session == row.ID && !meant || saved.Project != row.Project {
		return err
	}
	own, err := ws.Within(row)
	if err != nil || own.Config.Disable {
		return err
	}
	_, err = engine.Update(own, row.ID, row.Agent, func(t *engine.Tracked) error {
		engine.CatchUp(own, t)
		return adopt(own, t, saved, meant)
	})
	if errors.Is(err, engine.ErrNothingNew) || errors.Is(err, store.ErrForgotten) {
		return nil
	}
	return err
}

func adopt(ws *workspace.Workspace, t *engine.Tracked, saved *checkpoint.Checkpoint, meant bool) error {
	b, before := t.Ledger.Work.Background, max(t.State.Turn.Number-1, 0)
	hasOwnWork := b == nil && t.State.Inherits() || slices.ContainsFunc(t.State.Files, func(f session.File) bool { return f.FirstTurn <= before && before > 0 })
	switch {
	case b == nil && t.Ledger.Work.Current().ID == saved.WorkID(), !meant && hasOwnWork:
		return engine.ErrNothingNew
	case meant && t.Ledger.Work.Current().ID != saved.WorkID() && t.LeaveFor(saved):
		engine.TakeOver(ws, t, saved)
	case b != nil && b.ID == saved.WorkID(): // It holds that work, which it must not exchange for an older checkpoint of it.
		if !meant {
			return engine.ErrNothingNew
		}
		b.SetAside, b.Reopened = false, true
		t.Touch()
		t.Settle()
	case meant:
		engine.TakeOver(ws, t, saved)
	default:
		// An agent may load another branch's work only to see what it is, so the user's request has to show more.
		head := work.Branch(ws)
		here := head == "" || saved.Work.Branch == "" || saved.Work.Branch == head
		engine.TakeAsBackground(ws, t, saved, policy.Background{Turn: before, Expected: here, Loaded: here})
	}
	// A brief is never given from a checkpoint that is filed under other work.
	if t.Ledger.Latest != "" {
		engine.Prepare(ws, t, checkpoint.TriggerRestore)
	}
	return nil
}
