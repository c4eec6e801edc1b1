// Package upkeep looks after the store: pruning, repair, encryption and removal.
package upkeep

import (
	"context"
	"errors"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/forgetting"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/sys/watchlock"
)

// Maintain does the slow work that hooks leave undone. The watcher calls it when things are quiet.
func Maintain(ws *workspace.Workspace) error {
	snapshots.Migrate(ws)
	defer AfterSaves(ws)
	return errors.Join(snapshots.TakeRecent(ws), snapshots.Maintain(context.Background(), ws), memory.Index(ws, ""), pruneIfDue(ws))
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

// pruneIfDue is the watcher's share: the whole store now and then, and between times the sessions at work.
func pruneIfDue(ws *workspace.Workspace) error {
	db, err := ws.Store()
	if err != nil || !ws.QuotaKnown() {
		return err
	}
	if due, err := db.Claim(pruneChore, pruneInterval); err != nil {
		return err
	} else if due || db.Rebuilding() {
		_, err := Prune(ws, false)
		return err
	}
	rows, err := db.Sessions(store.SessionFilter{ActiveSince: ws.Now().Add(-pruneInterval), Limit: workspace.MaxLive})
	for _, row := range rows {
		err = errors.Join(err, thin(ws, db, row.ID, func(surplus, slack int) bool { return surplus >= slack }))
	}
	return err
}

// AfterSaves does what follows the checkpoints that were just committed: automatic exports, and pruning if no
// watcher runs. Each interface calls it once its own work is done.
func AfterSaves(ws *workspace.Workspace) {
	for _, saved := range ws.TakeSaves() {
		exports.Auto(saved.In, saved.Meta)
		saved.In.Warn(pruneAfter(saved.In, saved.Meta))
	}
}

// pruneAfter does a bounded share of the watcher's pruning when there is none.
func pruneAfter(ws *workspace.Workspace, saved checkpoint.Meta) error {
	db, err := ws.Store()
	if err != nil || saved.Trigger == checkpoint.TriggerRisky || db.Rebuilding() || !ws.QuotaKnown() || watchlock.Running(ws.Paths.Run()) {
		return err
	}
	// A surplus that is all protected would otherwise be looked at on every save.
	if err := thin(ws, db, saved.Session, func(surplus, slack int) bool { return surplus%slack == 0 }); err != nil {
		return err
	}
	if due, err := db.Claim(pruneChore, pruneInterval); !due {
		return err
	}
	return pruneOldest(ws, db)
}

// thin lets a session run a quarter over its limit, so that few saves pay for thinning it.
func thin(ws *workspace.Workspace, db *store.Store, session string, due func(surplus, slack int) bool) error {
	limit := ws.Config.Quota.PerSession
	if limit == 0 {
		return nil
	}
	count, err := db.Count(session)
	if err != nil || count <= limit || !due(count-limit, max(limit/4, 1)) {
		return err
	}
	held, err := db.InventoryOf(session)
	if err != nil {
		return err
	}
	plan := policy.Quota{PerSession: limit}.Prune(held, ws.Now())
	plan.Checkpoints = plan.Checkpoints[:min(len(plan.Checkpoints), pruneShare)]
	return remove(ws, db, plan)
}

// pruneOldest applies the quota to the longest idle sessions. Seeing only some, the policy protects more
// than it must, never less. It moves on only from a window in which nothing can go.
func pruneOldest(ws *workspace.Workspace, db *store.Store) error {
	const bookmark = "pruned up to"
	ws.Warn(forgetting.Erase(ws, db)) // A forgetting may have been killed.
	usage, usageErr := db.Usage()
	after, err := db.Bookmark(bookmark)
	if err = errors.Join(usageErr, err); err != nil {
		return err
	}
	var held checkpoint.Inventory
	if limit := quota(ws).MaxBytes; limit > 0 && usage.Bytes > limit {
		// Only the whole store shows which project is to pay.
		held, err = db.Inventory()
	} else {
		held, err = db.InventoryAfter(after, pruneWindow)
	}
	if err != nil {
		return err
	}
	plan := quota(ws).Prune(held, ws.Now())
	if len(plan.Checkpoints) > pruneShare {
		plan.Checkpoints, plan.Sessions = plan.Checkpoints[:pruneShare], nil
	}
	plan.Sessions = plan.Sessions[:min(len(plan.Sessions), pruneWindow)]
	soon := ws.Now().Add(pruneAgain - pruneInterval)
	switch {
	case len(plan.Checkpoints)+len(plan.Sessions) > 0:
		return errors.Join(remove(ws, db, plan), db.Compact(), db.SetBookmark(pruneChore, soon))
	case len(held.Sessions) == pruneWindow:
		return errors.Join(db.SetBookmark(bookmark, held.Sessions[pruneWindow-1].Active), db.SetBookmark(pruneChore, soon))
	case after.IsZero():
		// The store is small enough to sweep as well.
		_, err := db.Sweep()
		return err
	}
	return db.SetBookmark(bookmark, time.Time{})
}
