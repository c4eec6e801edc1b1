package engine

import (
	"context"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// ReuseSpan is how long a checkpoint can stand in for a new one of the same state. Pruning
// protects a checkpoint by its age.
const ReuseSpan = 24 * time.Hour

// guardHere saves the state of the one session that is at work in this tree, or else the route's. It
// returns the id of the checkpoint that is to have the snapshot.
func guardHere(ws *workspace.Workspace, c *snapshots.Capture, summary string) (string, error) {
	return GuardAs(ws, caller.SoleLive(ws), c, checkpoint.TriggerRisky, summary, func(*Tracked) {})
}

// GuardAs saves a session's state after a change or, given no session, the route's.
func GuardAs(ws *workspace.Workspace, row store.Session, c *snapshots.Capture, trigger checkpoint.Trigger, summary string, change func(*Tracked)) (id string, err error) {
	nobody := row.ID == ""
	if nobody {
		if row, err = caller.Manual(ws, ws.Opened(), store.Filter{AgentID: ws.Config.AgentID}); err != nil {
			return "", err
		}
	}
	t, err := Update(ws, row.ID, row.Agent, func(t *Tracked) error {
		if nobody {
			if err := joinRoute(ws, t, Save{}); err != nil {
				return err
			}
		}
		CatchUp(ws, t)
		change(t)
		err := prepareGuard(ws, t, c, trigger, summary)
		if t.Pending != nil && nobody {
			t.Pending.Headless = true // It must not displace a session as the newest.
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return t.Ledger.Latest, nil
}

// prepareGuard prepares a checkpoint of the state and the code, unless the last one holds both and is as
// safe from pruning. Without a snapshot, c is nil.
func prepareGuard(ws *workspace.Workspace, t *Tracked, c *snapshots.Capture, trigger checkpoint.Trigger, summary string) error {
	code := snapshots.CodeState(ws)
	if c != nil {
		code = &c.Code
	}
	changed := changed(ws, t)
	if !changed && t.Ledger.Latest != "" {
		last, err := t.DB.Checkpoint(t.Ledger.Latest)
		if err == nil && last.Session == t.ID && last.Trigger.Guards() && (c != nil || snapshots.TreeOf(ws, last.ID) == "") && ws.Now().Sub(last.Created) < ReuseSpan && sameCode(last.Code, code) {
			return nil
		}
	}
	Prepare(ws, t, trigger)
	t.Pending.Summary, t.Pending.Code = summary, code
	return nil
}

func sameCode(a, b *checkpoint.Code) bool {
	return a == b || a != nil && b != nil && a.Tree == b.Tree && a.Head == b.Head && a.Branch == b.Branch
}

// saveWithCode is update for a change that saves an explicit checkpoint. If the snapshot fails, that is
// reported and the checkpoint is saved without it.
func saveWithCode(ws *workspace.Workspace, row store.Session, change func(*Tracked) error) (*Tracked, error) {
	if ws.Background != nil || !snapshots.Enabled(ws) {
		t, err := Update(ws, row.ID, row.Agent, change)
		if err == nil && snapshots.Enabled(ws) {
			snapshots.TakeInBackground(ws, t.Pending.Meta)
		}
		return t, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), max(ws.Config.Snapshot.Timeout, snapshots.PatientLimit))
	defer cancel()
	c, missed := snapshots.CaptureAndWrite(ctx, ws, func(c *snapshots.Capture) (func(string) bool, error) {
		c.Code.SchemaHash = c.HashOf(ws.Config.DriftPaths)
		return func(string) bool { return true }, nil
	})
	t, err := Update(ws, row.ID, row.Agent, func(t *Tracked) error {
		err := change(t)
		if err == nil && c != nil {
			t.Pending.Code = &c.Code
		}
		return err
	})
	if missed == nil {
		defer snapshots.MaintainAlone(ctx, ws)
		defer c.Repo.Close()
	}
	switch {
	case err != nil || t.Pending == nil:
	case missed != nil:
		ws.Warn(snapshots.Miss(ws, t.Pending.ID, missed))
	default:
		ws.Warn(snapshots.Keep(ws, c, t.Pending.ID))
	}
	return t, err
}
