package engine

import (
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
)

// branch answers a fork, or a resume under a new id. Its transcript holds the history, but may
// not have been written yet; the parent's checkpoint then stands in for it.
func (e *Engine) branch(t *tracked, signal harness.Signal, worked bool) (offer, error) {
	if t.Parent == "" && signal.PID != 0 && signal.Cause == harness.Fork {
		id, _, err := e.predecessor(t, signal.PID)
		if err == nil && id != "" {
			err = e.adopt(t, id)
		}
		e.report(err)
	}
	if worked || t.Parent == "" {
		return e.ownOffer(t)
	}
	saved, err := e.lastOfLineage(t.db, t.Parent)
	return offer{saved: saved, own: true}, err
}

// adopt gives a fork what its parent holds beyond the history that they share: all else is folded
// from the fork's own transcript, which may leave out the parent's last turns.
func (e *Engine) adopt(t *tracked, parent string) error {
	t.Parent = parent
	saved, err := optional(t.db.Latest(store.Filter{Session: parent}))
	if saved == nil {
		return err
	}
	if !offlog.Read(e.Paths.Off(), t.ID).Copied {
		saved = carried(*saved)
	}
	t.inherit(saved)
	e.continueJournal(t, parent)
	return nil
}
