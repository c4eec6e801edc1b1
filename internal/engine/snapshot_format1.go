package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

// MigrateSnapshots brings any snapshots of format 1 into the store. Every door but the hook begins with it.
func (e *Engine) MigrateSnapshots() {
	if !store.HasOldSnapshots(e.Paths.Store) {
		return
	}
	if db, err := e.store(); err == nil { // Whoever needs the store will say why it does not open.
		e.report(e.migrateSnapshots(db))
	}
}

// migrateSnapshots moves the snapshots of format 1 from their repositories into the store, and removes
// their refs. Each step can be done again, and what format 1 kept goes last, so a kill loses nothing.
// The snapshots of a repository that cannot be found wait for it.
func (e *Engine) migrateSnapshots(db *store.Store) error {
	waiting, err := db.OldSnapshots()
	if err != nil {
		return err
	}
	ctx := context.Background()
	slices.Reverse(waiting)
	err = e.inEachRepo(waiting, "", func(repo *repository, ids []string) error {
		for _, id := range ids {
			if err := e.migrateSnapshot(ctx, repo, id); err != nil {
				return err
			}
		}
		// Under the store's own tag there may also be refs that a removal missed.
		err := repo.DropOldRefs(ctx, func(tag, id string) bool {
			return slices.Contains(ids, id) || tag == e.storeTag() && !slices.Contains(waiting, id)
		})
		if err != nil {
			return err
		}
		return db.DropOldSnapshots(ids)
	})
	if err != nil {
		return fmt.Errorf("move snapshots into the store, which the next command tries again: %w", err)
	}
	return nil
}

// migrateSnapshot copies one snapshot of format 1, if there is one and the repository has it.
func (e *Engine) migrateSnapshot(ctx context.Context, repo *repository, id string) error {
	db := e.opened()
	record, pack, err := db.OldSnapshot(id)
	if errors.Is(err, store.ErrDamaged) {
		e.report(err)
		return e.noSnapshot(id, "it was damaged")
	}
	if done, _ := e.manifestOf(id); err != nil || record == nil || done.Tree+done.Missed != "" {
		return err
	}
	var old manifest
	if err = json.Unmarshal(record, &old); err == nil && pack != nil {
		err = repo.Unpack(ctx, pack)
	}
	if err == nil && old.Tree != "" {
		if err = repo.Keep(ctx, old.Tree, worktree.Limit{Bytes: e.roomForCommitted()}); errors.Is(err, worktree.ErrTooMuch) {
			err = e.borrowAtHead(ctx, repo, id, old.Tree)
		}
	}
	if err != nil || old.Tree != "" && !repo.pool.Knows(old.Tree) {
		return err
	}
	return e.updateManifest(id, func(m *manifest) { m.Tree, m.LeftOut, m.Missed = old.Tree, old.LeftOut, old.Missed })
}

func (e *Engine) borrowAtHead(ctx context.Context, repo *repository, id, tree string) error {
	saved, err := e.opened().Checkpoint(id)
	if err != nil || saved.Code == nil {
		return errors.Join(err, repo.Borrow(ctx, tree, ""))
	}
	return repo.Borrow(ctx, tree, saved.Code.Head)
}
