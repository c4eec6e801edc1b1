package engine

import (
	"cmp"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// turning is a request that may be for other work than the session has been at.
type turning struct {
	// turn is that of the request, and first that of the earliest which has led up to it.
	turn, first int
	left        *checkpoint.Checkpoint
	// continues says that it builds on the work that was left.
	continues bool
	// branched says that a commit has taken that work to a branch which is no longer checked out.
	branched bool
}

// turningOf returns nil unless a new request has come on another branch, or after the work was over.
// Work whose changes have come along to that branch has not been left.
func turningOf(ws *workspace.Workspace, t *Tracked) (*turning, error) {
	w := &t.Ledger.Work
	branch := w.Elsewhere()
	if work.IsNamed(t.Session) || branch == "" && !w.Over && (w.OverOnCommit.IsZero() || len(ws.Location.CommitsSince("HEAD", w.OverOnCommit)) == 0) {
		return nil, nil
	}
	turn, found := policy.RequestAfter(t.State, t.Ledger.Marks.Saved.Edits)
	if !found {
		return nil, nil
	}
	var err error
	to := &turning{turn: turn, first: turn}
	if w.Aside != nil {
		to.first = min(w.Aside.Turn, turn)
		to.left, err = workspace.Optional(t.DB.Checkpoint(w.Aside.Left))
	} else {
		to.left, err = workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID}))
	}
	if to.left == nil {
		return nil, err
	}
	code := snapshots.LookAt(ws)
	defer code.Close()
	if branch != "" && work.CameAlong(ws, code, to.left, branch) {
		w.Branch, w.Saved.Branch = branch, branch
		return nil, nil
	}
	to.continues = policy.ContinuesFrom(t.State, turn, to.left.Items)
	if branch != "" {
		return to, nil
	} else if to.continues {
		return nil, nil
	}
	over := work.IsOver(ws, t.DB, code, to.left)
	if to.branched = to.left.Work.Branch != w.Saved.Branch; !over && !to.branched {
		return nil, nil
	}
	return to, nil
}

// turnToOtherWork starts another piece of work once a turning has had files changed. Until then it may be a chore
// or a visit, so nothing is dropped. The earlier work stays whole in its last checkpoint.
func turnToOtherWork(ws *workspace.Workspace, t *Tracked) error {
	w := &t.Ledger.Work
	to, err := turningOf(ws, t)
	edited := t.State.Progress.Edits > t.Ledger.Marks.Saved.Edits
	if w.Aside = nil; to == nil {
		return err
	}
	if !to.continues {
		w.Aside = &ledger.Aside{Left: to.left.ID, Order: cmp.Or(to.left.Order, to.left.Created), Turn: to.first}
	}
	switch {
	case !edited:
	case w.Moved(), to.branched:
		t.newPiece()
		return turnWithBranch(ws, t, to)
	case w.Elsewhere() == "":
		t.newPiece()
		t.State = rules.PastEarlierTasks(t.State, to.first)
		t.Touch()
	default: // The edits came before the checkout.
		w.Aside = nil
	}
	return nil
}

// standingForRequest is Standing without the rules of a task that the request in hand has left behind. It does
// not wait for an edit to show that, as a subagent may be about to make the first.
func standingForRequest(ws *workspace.Workspace, t *Tracked) []checkpoint.Item {
	to, err := turningOf(ws, t)
	ws.Warn(err)
	items := Standing(ws, t)
	if to == nil || to.continues {
		return items
	}
	var earlier, later []checkpoint.Item
	for _, item := range items {
		if item.Inherited || item.Turn < to.first {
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
	t.State, t.Ledger.Check = rules.PastEarlierTasks(t.State, turn).Since(turn), nil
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

// turnWithBranch takes up the branch's own work if the request continues that. The session keeps
// the lines of the work that it has left only if the request builds on them, as on a stacked branch.
func turnWithBranch(ws *workspace.Workspace, t *Tracked, to *turning) error {
	var there *checkpoint.Checkpoint
	onBranch, err := work.OnBranch(ws, t.DB, t.Ledger.Work.Branch)
	if len(onBranch) > 0 && work.Withheld(ws, t.DB, t.PID, onBranch[0]) == "" {
		there, err = work.Load(t.DB, onBranch[0])
	}
	returns := there != nil && (policy.ContinuesFrom(t.State, to.turn, there.Items) || policy.ContinuesFrom(t.State, to.first, there.Items))
	if !returns && to.continues {
		return err
	}
	if t.leave(to.first); returns {
		TakeOver(ws, t, there)
	}
	return err
}
