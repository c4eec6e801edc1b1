package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/store/watchdog"
	"ckpt/internal/worktree"
)

// roomForCommitted is the most that one snapshot may copy from its repository, or 0 for no limit.
func (e *Engine) roomForCommitted() int64 { return int64(e.Config.Quota.MaxSize) / 2 }

// tendCode does the slow work that snapshots leave undone.
func (e *Engine) tendCode(ctx context.Context) error {
	err := e.makeWhole(ctx, "")
	if ctx.Err() != nil {
		return nil // What was copied stays, and the next call goes on from there.
	}
	_, fitErr := e.fitCode(false)
	if errors.Is(err, worktree.ErrTooMuch) {
		err = nil
	}
	return errors.Join(err, fitErr)
}

// tendCodeAlone is tendCode for a caller that has just kept a snapshot, unless the watcher will do it.
func (e *Engine) tendCodeAlone(ctx context.Context) {
	if inHook := !e.ReadUntil.IsZero(); watchdog.Running(e.Paths) || inHook && e.Config.Watch.Autostart {
		watchdog.Wake(e.Paths)
		return
	}
	e.report(e.tendCode(ctx))
}

// makeWhole copies into the store what the snapshots of a project, or of all, still borrow. It returns
// worktree.ErrTooMuch if one of them has to go on borrowing.
func (e *Engine) makeWhole(ctx context.Context, project string) error {
	db, err := e.store()
	if err != nil {
		return err
	}
	ids, err := db.Borrowing()
	if err != nil {
		return err
	}
	slices.Reverse(ids)
	return e.inEachRepo(ids, project, func(repo *repository, ids []string) error {
		var tooLarge bool
		for _, id := range ids {
			m, err := e.manifestOf(id)
			if err == nil && m.Tree != "" && !tooLarge {
				if err = repo.Keep(ctx, m.Tree, worktree.Limit{Bytes: e.roomForCommitted()}); errors.Is(err, worktree.ErrTooMuch) {
					tooLarge, err = true, nil
				}
			}
			if err == nil {
				err = e.updateManifest(id, func(m *manifest) { m.borrows = false })
			}
			if err != nil {
				return err
			}
		}
		if tooLarge {
			return worktree.ErrTooMuch
		}
		return nil
	})
}

// inEachRepo does some work in each repository that can be found, or only in that of one project, with
// its share of the checkpoints.
func (e *Engine) inEachRepo(ids []string, only string, work func(*repository, []string) error) error {
	projects, trees := map[string][]string{}, map[string]string{}
	for _, id := range ids {
		if saved, err := e.opened().Meta(id); err == nil && cmp.Or(only, saved.Project) == saved.Project {
			projects[saved.Project], trees[saved.Project] = append(projects[saved.Project], id), saved.Tree
		}
	}
	var failures []error
	for project, ids := range projects {
		at := worktree.OfProject(project)
		if at.GitDir == "" {
			at = worktree.Locate(trees[project])
		}
		if at.GitDir == "" || at.Project != project {
			continue
		}
		repo, err := e.openRepo(at, "")
		if err == nil {
			err = work(repo, ids)
			repo.Close()
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// fitCode keeps code to three quarters of the store's size, so that it never crowds out what was said.
// Snapshots go and their checkpoints stay. It returns how many bytes that frees, or would.
func (e *Engine) fitCode(dryRun bool) (freed int64, err error) {
	db, err := e.store()
	if err != nil || e.Config.Quota.MaxSize == 0 || !e.quotaKnown() {
		return 0, err
	}
	used, err := db.CodeBytes()
	room := int64(e.Config.Quota.MaxSize) / 4 * 3
	if err != nil || used <= room {
		return 0, err
	}
	going, needed, err := e.snapshotsToDrop(db, room)
	if err != nil || dryRun {
		return used - needed, err
	}
	if len(going) == 0 && used-needed < used/8 {
		return 0, nil // What is spared is more than the room, and it would be looked through at every call.
	}
	for _, id := range going {
		if err := e.noSnapshot(id, "it was pruned to fit quota.max_size"); err != nil {
			return 0, err
		}
	}
	return used - needed, db.Compact()
}

// snapshotsToDrop returns the checkpoints whose snapshots give way, and the bytes that the rest need.
func (e *Engine) snapshotsToDrop(db *store.Store, room int64) (going []string, needed int64, err error) {
	metas, err := db.Checkpoints(store.Filter{})
	if err != nil {
		return nil, 0, err
	}
	metas = slices.DeleteFunc(metas, func(meta checkpoint.Meta) bool {
		m, _ := e.manifestOf(meta.ID) // One that is damaged keeps nothing.
		return m.Tree == ""
	})
	queue := policy.QueueSnapshots(metas, e.Now())
	shares, err := db.CodeShares(queue.IDs())
	if err != nil {
		return nil, 0, err
	}
	going, needed = queue.Fit(shares, room)
	return going, needed, nil
}
