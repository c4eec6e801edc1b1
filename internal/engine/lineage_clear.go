package engine

import (
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// afterClear offers the state of the session that /clear replaced.
func (e *Engine) afterClear(t *tracked, signal harness.Signal) (offer, error) {
	id, certain, err := e.predecessor(t, signal.PID)
	if err != nil {
		return offer{}, err
	}
	if id == "" {
		return e.newStart(t)
	}
	saved, err := e.lastOfLineage(t.db, id)
	if err != nil || saved == nil {
		return offer{}, err
	}
	if !certain {
		return offer{saved: saved, withheld: policy.Ambiguous}, nil
	}
	// Some clients report the end of a cleared session late, or never.
	_, err = e.update(id, t.Agent, func(old *tracked) error {
		if old.Ended.IsZero() {
			old.Ended, old.ledger.Hooked = e.Now(), e.Now()
		}
		old.EndCause = endSucceeded
		return nil
	})
	e.report(err)
	if e.Config.Restore.Expired(saved.Meta, e.Now()) {
		return offer{saved: saved, withheld: policy.TooOld}, nil
	}
	return e.carryOn(t, saved)
}

// endSucceeded is the EndCause of a cleared session once its successor has started.
const endSucceeded = "succeeded"

func (e *Engine) predecessor(t *tracked, pid int) (id string, certain bool, err error) {
	filter := store.SessionFilter{Tree: t.Tree, Agent: t.Agent, PID: pid, Limit: recentSessions}
	if pid == 0 {
		filter.Route = t.Route
	}
	rows, err := t.db.Sessions(filter)
	var peers []policy.Peer
	for _, row := range rows {
		l, _ := readLedger(row)
		if row.ID != t.ID && (pid != 0 && l.Birth == t.ledger.Birth || pid == 0 && row.Headless == t.Headless) {
			peers = append(peers, policy.Peer{
				ID: row.ID, PID: row.PID, Active: row.Active, Ended: row.Ended, Cleared: row.EndCause == string(harness.Clear),
			})
		}
	}
	id, certain = policy.Cleared(pid, peers, e.Now())
	return id, certain, err
}
