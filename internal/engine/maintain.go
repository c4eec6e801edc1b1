package engine

import (
	"context"
	"errors"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/store/watchdog"
)

// Maintain does the slow work that hooks leave undone. The watcher calls it when things are quiet.
func (e *Engine) Maintain() error {
	e.MigrateSnapshots()
	defer e.AfterSaves()
	return errors.Join(e.snapshotRecent(), e.tendCode(context.Background()), e.index(""), e.upkeep())
}

const (
	pruneChore    = "prune"
	pruneInterval = time.Hour
	// pruneAgain is the wait while there is more to do than one save may.
	pruneAgain = time.Minute
	// pruneWindow is how many sessions a save looks at, and pruneShare how many checkpoints it removes,
	// when it prunes in the watcher's stead.
	pruneWindow = 200
	pruneShare  = 200
)

// quotaKnown is false while a setting is faulty: a mistyped limit must not make the default one remove anything.
func (e *Engine) quotaKnown() bool { return e.Problems.Between(config.Invalid, config.Invalid) == nil }

// upkeep is the watcher's share: the whole store now and then, and between times the sessions at work.
func (e *Engine) upkeep() error {
	db, err := e.store()
	if err != nil || !e.quotaKnown() {
		return err
	}
	if due, err := db.Claim(pruneChore, pruneInterval); err != nil {
		return err
	} else if due || db.Rebuilding() {
		_, err := e.Prune(false)
		return err
	}
	rows, err := db.Sessions(store.SessionFilter{ActiveSince: e.Now().Add(-pruneInterval), Limit: maxLive})
	for _, row := range rows {
		err = errors.Join(err, e.thin(db, row.ID, func(surplus, slack int) bool { return surplus >= slack }))
	}
	return err
}

// AfterSaves does what follows the checkpoints that were just committed: automatic exports, and pruning if no
// watcher runs. Each door calls it once its own work is done.
func (e *Engine) AfterSaves() {
	for _, saved := range e.TakeSaves() {
		saved.In.exportAuto(saved.Meta)
		saved.In.report(saved.In.upkeepAfter(saved.Meta))
	}
}

// upkeepAfter does a bounded share of the watcher's pruning when there is none.
func (e *Engine) upkeepAfter(saved checkpoint.Meta) error {
	db, err := e.store()
	if err != nil || saved.Trigger == checkpoint.TriggerRisky || db.Rebuilding() || !e.quotaKnown() || watchdog.Running(e.Paths) {
		return err
	}
	// A surplus that is all protected would otherwise be looked at on every save.
	if err := e.thin(db, saved.Session, func(surplus, slack int) bool { return surplus%slack == 0 }); err != nil {
		return err
	}
	if due, err := db.Claim(pruneChore, pruneInterval); !due {
		return err
	}
	return e.pruneOldest(db)
}

// thin lets a session run a quarter over its limit, so that few saves pay for thinning it.
func (e *Engine) thin(db *store.Store, session string, due func(surplus, slack int) bool) error {
	limit := e.Config.Quota.PerSession
	if limit == 0 {
		return nil
	}
	count, err := db.Count(session)
	if err != nil || count <= limit || !due(count-limit, max(limit/4, 1)) {
		return err
	}
	held, err := db.HoldingsOf(session)
	if err != nil {
		return err
	}
	plan := policy.Quota{PerSession: limit}.Prune(held, e.Now())
	plan.Checkpoints = plan.Checkpoints[:min(len(plan.Checkpoints), pruneShare)]
	return e.remove(db, plan)
}

// pruneOldest applies the quota to the longest idle sessions. Seeing only some, the policy protects more
// than it must, never less. It moves on only from a window in which nothing can go.
func (e *Engine) pruneOldest(db *store.Store) error {
	const bookmark = "pruned up to"
	e.report(e.erase(db)) // A forgetting may have been killed.
	usage, usageErr := db.Usage()
	after, err := db.Bookmark(bookmark)
	if err = errors.Join(usageErr, err); err != nil {
		return err
	}
	var held checkpoint.Holdings
	if limit := e.quota().MaxBytes; limit > 0 && usage.Bytes > limit {
		// Only the whole store shows which project is to pay.
		held, err = db.Holdings()
	} else {
		held, err = db.HoldingsAfter(after, pruneWindow)
	}
	if err != nil {
		return err
	}
	plan := e.quota().Prune(held, e.Now())
	if len(plan.Checkpoints) > pruneShare {
		plan.Checkpoints, plan.Sessions = plan.Checkpoints[:pruneShare], nil
	}
	plan.Sessions = plan.Sessions[:min(len(plan.Sessions), pruneWindow)]
	soon := e.Now().Add(pruneAgain - pruneInterval)
	switch {
	case len(plan.Checkpoints)+len(plan.Sessions) > 0:
		return errors.Join(e.remove(db, plan), db.Compact(), db.SetBookmark(pruneChore, soon))
	case len(held.Sessions) == pruneWindow:
		return errors.Join(db.SetBookmark(bookmark, held.Sessions[pruneWindow-1].Active), db.SetBookmark(pruneChore, soon))
	case after.IsZero():
		// The store is small enough to sweep as well.
		_, err := db.Sweep()
		return err
	}
	return db.SetBookmark(bookmark, time.Time{})
}
