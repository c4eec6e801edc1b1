package engine

import (
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// afterClear offers the state of the session that /clear replaced.
func afterClear(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (offer, error) {
	id, certain, err := predecessor(ws, t, signal.PID)
	if err != nil {
		return offer{}, err
	}
	if id == "" {
		return newStart(ws, t)
	}
	saved, err := LastOfLineage(ws, t.DB, id)
	if err != nil || saved == nil {
		return offer{}, err
	}
	if !certain {
		return offer{saved: saved, withheld: policy.Ambiguous}, nil
	}
	// Some clients report the end of a cleared session late, or never.
	_, err = Update(ws, id, t.Agent, func(old *Tracked) error {
		if old.Ended.IsZero() {
			old.Ended, old.Ledger.Hooked = ws.Now(), ws.Now()
		}
		old.EndCause = caller.EndSucceeded
		return nil
	})
	ws.Warn(err)
	if ws.Config.Restore.Expired(saved.Meta, ws.Now()) {
		return offer{saved: saved, withheld: policy.TooOld}, nil
	}
	return carryOn(ws, t, saved)
}

func predecessor(ws *workspace.Workspace, t *Tracked, pid int) (id string, certain bool, err error) {
	filter := store.SessionFilter{Tree: t.Tree, Agent: t.Agent, PID: pid, Limit: workspace.RecentSessions}
	if pid == 0 {
		filter.Route = t.Route
	}
	rows, err := t.DB.Sessions(filter)
	var peers []policy.Peer
	for _, row := range rows {
		l, _ := ledger.Read(row)
		if row.ID != t.ID && (pid != 0 && l.Birth == t.Ledger.Birth || pid == 0 && row.Headless == t.Headless) {
			peers = append(peers, policy.Peer{
				ID: row.ID, PID: row.PID, Active: row.Active, Ended: row.Ended, Cleared: row.EndCause == string(harness.Clear),
			})
		}
	}
	id, certain = policy.Cleared(pid, peers, ws.Now())
	return id, certain, err
}
