package engine

import (
	"errors"

	"ckpt/internal/policy"
	"ckpt/internal/store"
)

func (e *Engine) quota() policy.Quota {
	q := e.Config.Quota
	return policy.Quota{MaxBytes: int64(q.MaxSize), MaxAge: q.MaxAge, PerSession: q.PerSession}
}

// Prune brings the whole store within its quota and clears away interrupted work. A dry run only says
// what would go.
func (e *Engine) Prune(dryRun bool) (policy.Pruning, error) {
	db, err := e.store()
	if err != nil {
		return policy.Pruning{}, err
	}
	if !dryRun {
		// On a full disk this fails, and pruning is the remedy.
		_, err := db.Sweep()
		e.report(errors.Join(err, e.erase(db)))
	}
	code, err := e.fitCode(dryRun)
	e.report(err)
	held, err := db.Holdings()
	if err != nil {
		return policy.Pruning{}, err
	}
	if dryRun {
		held.Bytes -= code
	}
	plan := e.quota().Prune(held, e.Now())
	plan.Freed += code
	if dryRun {
		return plan, nil
	}
	return plan, errors.Join(e.remove(db, plan), db.Compact())
}

func (e *Engine) remove(db *store.Store, plan policy.Pruning) error {
	var removal store.Removal
	for _, pruned := range plan.Checkpoints {
		removal.Checkpoints = append(removal.Checkpoints, pruned.Meta)
	}
	for _, pruned := range plan.Sessions {
		if pruned.Whole {
			removal.Sessions = append(removal.Sessions, pruned.HeldSession)
		} else {
			removal.Texts = append(removal.Texts, pruned.HeldSession)
		}
	}
	if len(plan.Checkpoints)+len(plan.Sessions) == 0 {
		return nil
	}
	if err := db.Remove(removal); err != nil {
		return err
	}
	return e.pruneExports(removal.Checkpoints)
}
