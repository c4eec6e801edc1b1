package engine

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// afterClear offers the state of the session that /clear replaced.
func afterClear(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (offer, error) {
	id, rival, err := predecessor(ws, t, signal.PID)
	if err != nil {
		return offer{}, err
	}
	if id == "" { // The cleared session's end may have been reported as any other.
		return clearedStart(ws, t)
	}
	saved, err := LastOfLineage(ws, t.DB, id)
	if err != nil {
		return offer{}, err
	}
	if saved != nil && rival != "" {
		switch other, err := LastOfLineage(ws, t.DB, rival); {
		case err != nil:
			return offer{}, err
		case other == nil:
			return offer{saved: saved, withheld: policy.Ambiguous}, nil
		case other.WorkID() != saved.WorkID():
			return offer{several: []policy.Piece{{Meta: saved.Meta}, {Meta: other.Meta}}}, nil
		}
	}
	if rival == "" {
		ws.Warn(endCleared(ws, id, t.Agent))
	}
	if saved == nil {
		return chosenStart(ws, t)
	}
	t.takeRoute(saved.Route)
	work.NoteCommit(ws, t.DB, t.code, saved)
	head := t.Ledger.Work.Head
	moved := head != "" && saved.Work.Branch != "" && saved.Work.Branch != head && !work.IsNamed(t.Session)
	if moved {
		if other, err := turnsToOtherWork(ws, t, saved.Meta); err != nil {
			return offer{}, err
		} else if other {
			return clearedStart(ws, t)
		}
	}
	if ws.Config.Restore.Expired(saved.Meta, ws.Now()) {
		return pointTo(saved.Meta, policy.TooOld), nil
	}
	o := carryOn(ws, t, saved, policy.Background{Expected: !moved && saved.Work.Stage != checkpoint.Committed})
	o.over = o.over || moved
	return o, nil
}

// clearedStart is a new start by /clear, after which the work in hand more likely goes on.
func clearedStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	o, err := newStart(ws, t)
	if b := t.Ledger.Work.Background; b != nil && o.saved != nil {
		b.Expected = o.saved.Work.Stage != checkpoint.Committed
	}
	return o, err
}

// turnsToOtherWork judges a /clear on another branch than that of the cleared work. Work that began on a
// trunk may just have been given a branch, unless that has work of its own.
func turnsToOtherWork(ws *workspace.Workspace, t *Tracked, cleared checkpoint.Meta) (bool, error) {
	if !policy.IsTrunk(cleared.Work.Branch) {
		return true, nil
	}
	there, err := work.OnBranch(ws, t.DB, t.Ledger.Work.Head)
	return slices.ContainsFunc(there, func(m checkpoint.Meta) bool {
		return m.Work.Branch != "" && !ws.Config.Restore.Expired(m, ws.Now())
	}), err
}

// endCleared ends a session for its client, which may report that late, or never.
func endCleared(ws *workspace.Workspace, id, agent string) error {
	_, err := Update(ws, id, agent, func(old *Tracked) error {
		if old.Ended.IsZero() {
			old.Ended, old.Ledger.Hooked = ws.Now(), ws.Now()
		}
		old.EndCause = caller.EndSucceeded
		return nil
	})
	return err
}

func predecessor(ws *workspace.Workspace, t *Tracked, pid int) (id, rival string, err error) {
	filter := store.SessionFilter{Tree: t.Tree, Agent: t.Agent, PID: pid, Limit: workspace.RecentSessions}
	if pid == 0 && t.Route != checkpoint.DefaultRoute { // One that began on no route may have resumed work that has one.
		filter.Route = t.Route
	}
	rows, err := t.DB.Sessions(filter)
	var peers []policy.Peer
	for _, row := range rows {
		l, _ := ledger.Read(row)
		if row.ID != t.ID && (pid != 0 && l.Birth == t.Ledger.Birth || pid == 0 && row.Headless == t.Headless && (row.Route == t.Route || l.Work.Resumed)) {
			peers = append(peers, policy.Peer{
				ID: row.ID, PID: row.PID, Active: row.Active, Ended: row.Ended, Cleared: row.EndCause == string(harness.Clear),
				Elsewhere: l.Work.Head != t.Ledger.Work.Head,
			})
		}
	}
	id, rival = policy.Cleared(pid, peers, ws.Now())
	return id, rival, err
}
