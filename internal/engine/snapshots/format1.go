package snapshots

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/worktree/snapshot"
)

// Migrate brings any snapshots of format 1 into the store. Every interface but the hook begins with it.
func Migrate(ws *workspace.Workspace) {
	if !store.HasOldSnapshots(ws.Paths.Store) {
		return
	}
	if db, err := ws.Store(); err == nil { // Whoever needs the store will say why it does not open.
		ws.Warn(migrateAll(ws, db))
	}
}

// migrateAll moves the snapshots of format 1 from their repositories into the store, and removes
// their refs. Each step can be done again, and what format 1 kept goes last, so a kill loses nothing.
// The snapshots of a repository that cannot be found wait for it.
func migrateAll(ws *workspace.Workspace, db *store.Store) error {
	waiting, err := db.OldSnapshots()
	if err != nil {
		return err
	}
	ctx := context.Background()
	slices.Reverse(waiting)
	err = inEachRepo(ws, waiting, "", func(repo *Repository, ids []string) error {
		for _, id := range ids {
			if err := migrateSnapshot(ctx, ws, repo, id); err != nil {
				return err
			}
		}
		// Under the store's own tag there may also be refs that a removal missed.
		err := repo.DropOldRefs(ctx, func(tag, id string) bool {
			return slices.Contains(ids, id) || tag == ws.StoreTag() && !slices.Contains(waiting, id)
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
func migrateSnapshot(ctx context.Context, ws *workspace.Workspace, repo *Repository, id string) error {
	db := ws.Opened()
	record, pack, err := db.OldSnapshot(id)
	// Another process may have moved it meanwhile, and what that removed looks damaged.
	if done, _ := ManifestOf(ws, id); done.Tree+done.Missed != "" {
		return nil
	}
	if errors.Is(err, store.ErrDamaged) {
		ws.Warn(err)
		return MarkMissing(ws, id, "it was damaged")
	}
	if err != nil || record == nil {
		return err
	}
	var old Manifest
	if err = json.Unmarshal(record, &old); err == nil && pack != nil {
		err = repo.Unpack(ctx, pack)
	}
	if err == nil && old.Tree != "" {
		if err = snapshot.Keep(ctx, repo.Repo, old.Tree, snapshot.Limit{Bytes: roomForCommitted(ws)}); errors.Is(err, snapshot.ErrTooMuch) {
			err = borrowAtHead(ctx, ws, repo, id, old.Tree)
		}
	}
	if err != nil || old.Tree != "" && !repo.Pool.Knows(old.Tree) {
		return err
	}
	return UpdateManifest(ws, id, func(m *Manifest) { m.Tree, m.LeftOut, m.Missed = old.Tree, old.LeftOut, old.Missed })
}

func borrowAtHead(ctx context.Context, ws *workspace.Workspace, repo *Repository, id, tree string) error {
	saved, err := ws.Opened().Checkpoint(id)
	if err != nil || saved.Code == nil {
		return errors.Join(err, snapshot.Borrow(ctx, repo.Repo, tree, ""))
	}
	return snapshot.Borrow(ctx, repo.Repo, tree, saved.Code.Head)
}
