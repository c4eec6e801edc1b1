package engine

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// turnToOtherWork starts another piece of work if a new request has had other files changed, either on another
// branch or after the work was over. The earlier work stays whole in its last checkpoint.
func turnToOtherWork(ws *workspace.Workspace, t *Tracked) error {
	w := &t.Ledger.Work
	if work.IsNamed(t.Session) || !w.Moved() && !w.MayBeOver() {
		return nil
	}
	turn, found := policy.OtherRequest(t.State, t.Ledger.Marks.Saved.Edits)
	if !found {
		return nil
	}
	if !w.Moved() {
		ended, err := endedBefore(ws, t, turn, false)
		if ended {
			t.newPiece()
			t.State.EndTaskRules(turn)
			t.Touch()
		}
		return err
	}
	left, err := workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID}))
	if left == nil {
		return err
	}
	t.newPiece()
	return turnWithBranch(ws, t, left, turn)
}

// endedBefore reports whether the last saved work is over, or its branch left, and the request in a turn is for something else.
func endedBefore(ws *workspace.Workspace, t *Tracked, turn int, branchLeft bool) (bool, error) {
	w := &t.Ledger.Work
	if !branchLeft && !w.Over && (!w.MayBeOver() || len(ws.Location.CommitsSince("HEAD", w.OverOnCommit)) == 0) {
		return false, nil
	}
	left, err := workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID}))
	return left != nil && !policy.ContinuesFrom(t.State, turn, left.Items) && (branchLeft || work.IsOver(ws, t.DB, left)), err
}

// standingForRequest is Standing without the rules of a task that the request in hand has left behind. It does
// not wait for an edit to show that, as a subagent may be about to make the first.
func standingForRequest(ws *workspace.Workspace, t *Tracked) []checkpoint.Item {
	w, items := &t.Ledger.Work, Standing(ws, t)
	turn, found := policy.RequestAfter(t.State, t.Ledger.Marks.Saved.Edits)
	if !found || work.IsNamed(t.Session) {
		return items
	}
	head := work.Branch(ws)
	ended, err := endedBefore(ws, t, turn, w.Saved.Branch != "" && head != "" && w.Saved.Branch != head)
	if ws.Warn(err); !ended {
		return items
	}
	var earlier, later []checkpoint.Item
	for _, item := range items {
		if item.Inherited || item.Turn < turn {
			earlier = append(earlier, item)
		} else {
			later = append(later, item)
		}
	}
	return append(rules.PastTheTask(earlier), later...)
}

func (t *Tracked) newPiece() {
	t.Settle()
	w := &t.Ledger.Work
	w.ID, w.Title, w.Unsure = "", 0, false
}

// leave drops the work that came before a turn.
func (t *Tracked) leave(turn int) {
	t.State, t.Ledger.Check = t.State.Since(turn), nil
	t.Ledger.ContextFrom, t.Ledger.CriticalKeys = "", nil
	t.Touch()
}

// LeaveFor ends the session's piece of work before the present turn, if that is saved and has no file of another's.
func (t *Tracked) LeaveFor(other *checkpoint.Checkpoint) bool {
	if !policy.WorkedApart(t.State, t.Ledger.Marks.Saved.Edits, other.Items) {
		return false
	}
	t.newPiece()
	t.leave(t.State.Turn.Number)
	w := &t.Ledger.Work
	*w = ledger.Work{Head: w.Head, Seen: w.Seen, Resumed: w.Resumed}
	return true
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
	if t.leave(turn); returns {
		TakeOver(ws, t, there)
	}
	return err
}
