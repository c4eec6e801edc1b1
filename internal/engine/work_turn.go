package engine

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// turnToOtherWork starts another piece of work if a new request has had other files changed, either on another
// branch or after the work was over. The earlier work stays whole in its last checkpoint.
func turnToOtherWork(ws *workspace.Workspace, t *Tracked) error {
	w := &t.Ledger.Work
	if work.IsNamed(t.Session) || !w.Moved() && !w.Over && w.OverOnCommit.IsZero() {
		return nil
	}
	turn, found := policy.OtherRequest(t.State, t.Ledger.Marks.Saved.Edits)
	if !found || !w.Moved() && !w.Over && len(ws.Location.CommitsSince("HEAD", w.OverOnCommit)) == 0 {
		return nil
	}
	left, err := workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID}))
	switch {
	case left == nil:
		return err
	case w.Moved():
		t.newPiece()
		return turnWithBranch(ws, t, left, turn)
	case !policy.ContinuesFrom(t.State, turn, left.Items) && work.IsOver(ws, t.DB, left):
		t.newPiece()
		t.State.EndTaskRules(turn)
		t.Touch()
	}
	return nil
}

func (t *Tracked) newPiece() {
	t.Settle()
	w := &t.Ledger.Work
	w.ID, w.Title, w.Unsure = "", 0, false
}

// turnWithBranch takes up the branch's own work if the request in a turn continues that. The session keeps
// the lines of the work that it has left only if the request builds on them, as on a stacked branch.
func turnWithBranch(ws *workspace.Workspace, t *Tracked, left *checkpoint.Checkpoint, turn int) error {
	var there *checkpoint.Checkpoint
	onBranch, err := work.OnBranch(ws, t.DB, t.Ledger.Work.Branch)
	if len(onBranch) > 0 && work.Withheld(ws, t.DB, t.PID, onBranch[0]) == "" {
		there, err = work.Load(t.DB, onBranch[0])
	}
	returns := there != nil && policy.ContinuesFrom(t.State, turn, there.Items)
	if !returns && policy.ContinuesFrom(t.State, turn, left.Items) {
		return err
	}
	t.State, t.Ledger.Check = t.State.Since(turn), nil
	t.Ledger.ContextFrom, t.Ledger.CriticalKeys = "", nil
	if t.Touch(); returns {
		TakeOver(ws, t, there)
	}
	return err
}
