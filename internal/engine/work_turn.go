package engine

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// turning is a request that may be for other work than that of the session's last checkpoint.
type turning struct {
	policy.Request
	left *checkpoint.Checkpoint
	// branch is where the session is, if it has left that work's. If it has not, the work is over and the request is for other.
	branch string
}

// turningOf returns nil if the request in hand belongs to the saved work, which then follows its files to a new branch.
func turningOf(ws *workspace.Workspace, t *Tracked) (*turning, error) {
	w := &t.Ledger.Work
	branch := w.Elsewhere()
	if work.IsNamed(t.Session) || branch == "" && !w.Over && (w.OverOnCommit.IsZero() || len(ws.Location.CommitsSince("HEAD", w.OverOnCommit)) == 0) {
		return nil, nil
	}
	request, found := policy.RequestAfter(t.State, t.Ledger.Marks.Saved.Edits)
	if !found {
		return nil, nil
	}
	left, err := workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID}))
	if left == nil {
		return nil, err
	}
	code := snapshots.LookAt(ws)
	defer code.Close()
	if branch != "" && work.CameAlong(ws, code, left, branch) {
		w.Branch, w.Saved.Branch = branch, branch
		return nil, nil
	}
	if branch == "" && (policy.ContinuesFrom(t.State, request.Turn, left.Items) || !work.IsOver(ws, t.DB, code, left)) {
		return nil, nil
	}
	return &turning{request, left, branch}, nil
}

// turnToOtherWork starts another piece of work at a new request, on another branch or after the work was over.
// The earlier work stays whole in its last checkpoint.
func turnToOtherWork(ws *workspace.Workspace, t *Tracked) error {
	w := &t.Ledger.Work
	switch to, err := turningOf(ws, t); {
	case to == nil || !to.Edits && !to.Orders:
		return err
	case to.branch == "":
		t.newPiece()
		t.State.EndTaskRules(to.Turn)
		t.Touch()
	// Work often ends with a visit to the trunk, so only an edit there counts.
	case w.Moved() && to.Edits, !w.Moved() && !policy.IsTrunk(to.branch) && !policy.ContinuesFrom(t.State, to.Turn, to.left.Items):
		t.newPiece()
		w.Branch = to.branch
		return turnWithBranch(ws, t, to.left, to.Turn)
	}
	return nil
}

// standingForRequest is Standing without the rules of a task that the request in hand has left behind. It does
// not wait for an edit to show that, as a subagent may be about to make the first.
func standingForRequest(ws *workspace.Workspace, t *Tracked) []checkpoint.Item {
	to, err := turningOf(ws, t)
	ws.Warn(err)
	items := Standing(ws, t)
	if to == nil || policy.ContinuesFrom(t.State, to.Turn, to.left.Items) {
		return items
	}
	var earlier, later []checkpoint.Item
	for _, item := range items {
		if item.Inherited || item.Turn < to.Turn {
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

// LeaveFor ends the session's piece of work before the present turn, if that is saved and is no part of another.
func (t *Tracked) LeaveFor(other *checkpoint.Checkpoint) bool {
	if t.Ledger.Latest == "" || !policy.WorkedApart(t.State, t.Ledger.Marks.Saved.Edits, other.Items) {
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
