package snapshots

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// roomForCommitted is the most that one snapshot may copy from its repository, or 0 for no limit.
func roomForCommitted(ws *workspace.Workspace) int64 { return int64(ws.Config.Quota.MaxSize) / 2 }

// Maintain does the slow work that snapshots leave undone.
func Maintain(ctx context.Context, ws *workspace.Workspace) error {
	err := MakeWhole(ctx, ws, "")
	if ctx.Err() != nil {
		return nil // What was copied stays, and the next call goes on from there.
	}
	_, fitErr := Fit(ws, false)
	if errors.Is(err, snapshot.ErrTooMuch) {
		err = nil
	}
	return errors.Join(err, fitErr)
}

// MaintainAlone is tendCode for a caller that has just kept a snapshot, unless the watcher will do it.
func MaintainAlone(ctx context.Context, ws *workspace.Workspace) {
	if inHook := !ws.ReadUntil.IsZero(); watchlock.Running(ws.Paths.Run()) || inHook && ws.Config.Watch.Autostart {
		watchlock.Wake(ws.Paths.Run())
		return
	}
	ws.Warn(Maintain(ctx, ws))
}

// MakeWhole copies into the store what the snapshots of a project, or of all, still borrow. It returns
// worktree.ErrTooMuch if one of them has to go on borrowing.
func MakeWhole(ctx context.Context, ws *workspace.Workspace, project string) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	ids, err := db.Borrowing()
	if err != nil {
		return err
	}
	slices.Reverse(ids)
	return inEachRepo(ws, ids, project, func(repo *Repository, ids []string) error {
		var tooLarge bool
		for _, id := range ids {
			m, err := ManifestOf(ws, id)
			if err == nil && m.Tree != "" && !tooLarge {
				if err = snapshot.Keep(ctx, repo.Repo, m.Tree, snapshot.Limit{Bytes: roomForCommitted(ws)}); errors.Is(err, snapshot.ErrTooMuch) {
					tooLarge, err = true, nil
				}
			}
			if err == nil {
				err = UpdateManifest(ws, id, func(m *Manifest) { m.borrows = false })
			}
			if err != nil {
				return err
			}
		}
		if tooLarge {
			return snapshot.ErrTooMuch
		}
		return nil
	})
}

// inEachRepo does some work in each repository that can be found, or only in that of one project, with
// its share of the checkpoints.
func inEachRepo(ws *workspace.Workspace, ids []string, only string, work func(*Repository, []string) error) error {
	projects, trees := map[string][]string{}, map[string]string{}
	for _, id := range ids {
		if saved, err := ws.Opened().Meta(id); err == nil && cmp.Or(only, saved.Project) == saved.Project {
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
		repo, err := OpenRepo(ws, at, "")
		if err == nil {
			err = work(repo, ids)
			repo.Close()
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// Fit keeps code to three quarters of the store's size, so that it never crowds out what was said.
// Snapshots go and their checkpoints stay. It returns how many bytes that frees, or would.
func Fit(ws *workspace.Workspace, dryRun bool) (freed int64, err error) {
	db, err := ws.Store()
	if err != nil || ws.Config.Quota.MaxSize == 0 || !ws.QuotaKnown() {
		return 0, err
	}
	used, err := db.CodeBytes()
	room := int64(ws.Config.Quota.MaxSize) / 4 * 3
	if err != nil || used <= room {
		return 0, err
	}
	going, needed, err := snapshotsToDrop(ws, db, room)
	if err != nil || dryRun {
		return used - needed, err
	}
	if len(going) == 0 && used-needed < used/8 {
		return 0, nil // What is spared is more than the room, and it would be looked through at every call.
	}
	for _, id := range going {
		if err := MarkMissing(ws, id, "it was pruned to fit quota.max_size"); err != nil {
			return 0, err
		}
	}
	return used - needed, db.Compact()
}

// snapshotsToDrop returns the checkpoints whose snapshots give way, and the bytes that the rest need.
func snapshotsToDrop(ws *workspace.Workspace, db *store.Store, room int64) (going []string, needed int64, err error) {
	metas, err := db.Checkpoints(store.Filter{})
	if err != nil {
		return nil, 0, err
	}
	metas = slices.DeleteFunc(metas, func(meta checkpoint.Meta) bool {
		m, _ := ManifestOf(ws, meta.ID) // One that is damaged keeps nothing.
		return m.Tree == ""
	})
	queue := policy.QueueSnapshots(metas, ws.Now())
	shares, err := db.CodeShares(queue.IDs())
	if err != nil {
		return nil, 0, err
	}
	going, needed = queue.Fit(shares, room)
	return going, needed, nil
}
