package engine

import (
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
)

// branch answers a fork, or a resume under a new id. Its transcript holds the history, but may
// not have been written yet; the parent's checkpoint then stands in for it.
func branch(ws *workspace.Workspace, t *Tracked, signal harness.Signal, worked bool) (offer, error) {
	if t.Parent == "" && signal.PID != 0 && signal.Cause == harness.Fork {
		id, _, err := predecessor(ws, t, signal.PID)
		if err == nil && id != "" {
			err = followParent(ws, t, id)
		}
		ws.Warn(err)
	}
	if worked || t.Parent == "" {
		return ownOffer(ws, t)
	}
	saved, err := LastOfLineage(ws, t.DB, t.Parent)
	return offer{saved: saved, own: true}, err
}

// followParent gives a fork what its parent holds beyond the history that they share: all else is folded
// from the fork's own transcript, which may leave out the parent's last turns.
func followParent(ws *workspace.Workspace, t *Tracked, parent string) error {
	parent, _, err := t.DB.Sequel(parent)
	if t.Parent = parent; err != nil {
		return err
	}
	saved, err := workspace.Optional(t.DB.Latest(store.Filter{Session: parent}))
	if saved == nil {
		return err
	}
	if !offlog.Read(ws.Paths.Off(), t.ID).Copied {
		saved = carried(*saved)
	}
	t.Inherit(saved)
	t.Ledger.Work.Piece = ledger.PieceOf(t.Session, saved.Meta)
	continueNotes(ws, t, parent)
	return nil
}
