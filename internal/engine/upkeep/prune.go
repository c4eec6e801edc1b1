package upkeep

import (
	"errors"

	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/forgetting"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// pruneRounds bounds one pruning, since other processes may be adding to the store.
const pruneRounds = 4

func quota(ws *workspace.Workspace) policy.Quota {
	q := ws.Config.Quota
	return policy.Quota{MaxBytes: int64(q.MaxSize), MaxAge: q.MaxAge, PerSession: q.PerSession}
}

// Prune brings the whole store within its quota and clears away interrupted work. A dry run only says
// what would go.
func Prune(ws *workspace.Workspace, dryRun bool) (policy.Pruning, error) {
	db, err := ws.Store()
	if err != nil {
		return policy.Pruning{}, err
	}
	if !dryRun {
		// On a full disk this fails, and pruning is the remedy.
		_, err := db.Sweep()
		ws.Warn(errors.Join(err, forgetting.Erase(ws, db)))
	}
	code, err := snapshots.Fit(ws, dryRun)
	ws.Warn(err)
	done := policy.Pruning{Checkpoints: []policy.PrunedCheckpoint{}, Sessions: []policy.PrunedSession{}, Freed: code}
	// A session's share of a database is only an estimate, so the store is measured again after each removal.
	for range pruneRounds {
		held, err := db.Inventory()
		if err != nil {
			return done, err
		}
		if dryRun {
			held.Bytes -= code
		}
		plan := quota(ws).Prune(held, ws.Now())
		done.Checkpoints, done.Sessions = append(done.Checkpoints, plan.Checkpoints...), append(done.Sessions, plan.Sessions...)
		done.Freed, done.Over = done.Freed+plan.Freed, plan.Over
		if dryRun {
			break
		}
		if err := errors.Join(remove(ws, db, plan), db.Compact()); err != nil || len(plan.Checkpoints)+len(plan.Sessions) == 0 {
			return done, err
		}
	}
	return done, nil
}

func remove(ws *workspace.Workspace, db *store.Store, plan policy.Pruning) error {
	var removal store.Removal
	for _, pruned := range plan.Checkpoints {
		removal.Checkpoints = append(removal.Checkpoints, pruned.Meta)
	}
	for _, pruned := range plan.Sessions {
		if pruned.Whole {
			removal.Sessions = append(removal.Sessions, pruned.StoredSession)
		} else {
			removal.Texts = append(removal.Texts, pruned.StoredSession)
		}
	}
	if len(plan.Checkpoints)+len(plan.Sessions) == 0 {
		return nil
	}
	if err := db.Remove(removal); err != nil {
		return err
	}
	return exports.Prune(ws, removal.Checkpoints)
}
