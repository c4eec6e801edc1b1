package engine

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
)

// rejoin has a session continue open work of its branch that it was not given, if its first requests are for just one such piece.
func rejoin(ws *workspace.Workspace, t *Tracked) error {
	const mostTried = 4
	w := &t.Ledger.Work
	if w.Saved.ID != "" && !w.Unsure || !policy.IsStillJudged(t.State) {
		w.OthersOpen = false
	}
	if !w.OthersOpen || t.Continued().Inherits() || len(t.State.Request()) == 0 || ws.Config.Restore.Mode != policy.Inject {
		return nil
	}
	pieces, err := work.OnBranch(ws, t.DB, w.Head)
	var meant []*checkpoint.Checkpoint
	tried := 0
	for _, m := range pieces {
		if tried == mostTried || m.Session == t.ID || m.Work.Finished() || w.Background != nil && m.WorkID() == w.Background.ID || work.Withheld(ws, t.DB, t.PID, m) != "" {
			continue
		}
		tried++
		if saved, _ := work.Load(t.DB, m); saved != nil && policy.Rejoins(t.State, saved.Items) {
			meant = append(meant, saved)
		}
	}
	if len(meant) == 1 {
		t.Settle()
		TakeOver(ws, t, meant[0])
		t.Touch()
		w.OthersOpen = false
	}
	return err
}
