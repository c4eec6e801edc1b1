package engine

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

// snapshotSearchDepth is how many of a work tree's checkpoints are searched for one with a snapshot.
const snapshotSearchDepth = 200

// Difference is how the files have changed since a checkpoint.
type Difference struct {
	Checkpoint checkpoint.Meta `json:"checkpoint"`
	// Missed, if set, says why the checkpoint has no snapshot. The changes are then since its commit.
	Missed  string            `json:"no_snapshot,omitempty"`
	Changes []worktree.Change `json:"changes"`
	// LeftOut lists the files that could not be compared.
	LeftOut []checkpoint.LeftOut `json:"left_out,omitempty"`
	Patch   string               `json:"patch,omitempty"`
}

// Diff compares the files, or those under paths, with a checkpoint; without an id, with the latest
// that has a snapshot. It adds nothing to the repository.
func (e *Engine) Diff(id string, paths []string, withPatch bool) (Difference, error) {
	ctx := context.Background()
	saved, err := e.findCode(id)
	if err != nil {
		return Difference{}, err
	}
	repo, err := e.openRepo(e.Location, e.treeOf(saved.ID))
	if err != nil {
		return Difference{}, err
	}
	defer repo.Close()
	then, now, err := e.thenAndNow(ctx, repo, saved)
	if err != nil {
		return Difference{}, err
	}
	if paths, err = e.treePaths(ctx, repo, paths, then.Snapshot, now); err != nil {
		return Difference{}, err
	}
	d := Difference{Checkpoint: saved.Meta, Missed: then.missed, LeftOut: now.LeftOut}
	if d.Changes, err = repo.Compare(ctx, then.Snapshot, now, paths); err == nil && withPatch {
		d.Patch, err = repo.Patch(ctx, d.Changes)
	}
	return d, err
}

// findCode is Find for a command that works on this work tree's files.
func (e *Engine) findCode(id string) (*checkpoint.Checkpoint, error) {
	if id == "" {
		id = e.lastSnapshot(nil)
	}
	saved, err := e.Find(id)
	if err == nil {
		saved.Place, _ = whereItWas(saved.Place)
	}
	// A snapshot outlives its repository.
	if e.Location.GitDir == "" && (err != nil || saved.Tree != e.Location.Tree || e.treeOf(saved.ID) == "") {
		return nil, fmt.Errorf("%s is %w, so its checkpoints hold no code; run this in a repository, or `git init` one", e.Location.Tree, worktree.ErrNoRepository)
	}
	if err != nil {
		return nil, err
	}
	// A work tree that was moved or removed leaves its checkpoints to any that has their commit.
	if at := worktree.Locate(saved.Tree); saved.Tree != e.Location.Tree && (at.Tree == saved.Tree && at.GitDir != "" || !e.isAkin(saved)) {
		return nil, fmt.Errorf("checkpoint %s belongs to the work tree %s; run this there", saved.ID, saved.Tree)
	}
	return saved, nil
}

// isAkin reports whether a checkpoint was made in this repository or a copy of it.
func (e *Engine) isAkin(saved *checkpoint.Checkpoint) bool {
	repo, err := worktree.Open(e.Location, e.gitOptions())
	if err != nil || saved.Code == nil || saved.Project == e.Place.Project {
		return err == nil
	}
	defer repo.Close()
	tree, _ := repo.TreeOf(context.Background(), saved.Code.Head)
	return tree != ""
}

// treeOf returns the tree of a checkpoint's snapshot, or "".
func (e *Engine) treeOf(id string) string {
	m, _ := e.manifestOf(id) // Whoever goes on to read it reports a fault.
	return m.Tree
}

// lastSnapshot returns the id of this tree's latest checkpoint that has a snapshot, or "". Given a
// checkpoint, it looks only at older ones.
func (e *Engine) lastSnapshot(before *checkpoint.Checkpoint) string {
	metas, _ := e.List(store.Filter{Route: e.Place.Route, Limit: snapshotSearchDepth})
	for _, meta := range metas {
		if before != nil && !meta.Created.Before(before.Created) {
			continue
		}
		if e.treeOf(meta.ID) != "" {
			return meta.ID
		}
	}
	return ""
}

var errNoCode = errors.New("this repository has neither its snapshot nor its commit")

// thenAndNow returns the files at a checkpoint, and at present. Where the checkpoint has no
// snapshot, missed is set and the tree is that of its commit.
func (e *Engine) thenAndNow(ctx context.Context, repo *repository, saved *checkpoint.Checkpoint) (then past, now worktree.Snapshot, err error) {
	then, err = e.fetch(ctx, repo, saved)
	if err == nil && then.Tree == "" && saved.Code != nil {
		then.Tree, err = repo.TreeOf(ctx, saved.Code.Head)
	}
	// Before the first commit there are no files.
	if err == nil && then.Tree == "" && (saved.Code == nil || saved.Code.Head != "") {
		err = fmt.Errorf("compare with %s: %w; `ckpt list` shows the other checkpoints", saved.ID, errNoCode)
	}
	if err == nil {
		now, err = e.present(ctx, repo, false)
	}
	return then, now, err
}

// changedSince narrows a comparison with a checkpoint's commit to the files written since the
// checkpoint: the others were uncommitted even then.
func (e *Engine) changedSince(saved *checkpoint.Checkpoint, then past, changes []worktree.Change) []worktree.Change {
	return slices.DeleteFunc(changes, func(change worktree.Change) bool {
		return then.missed != "" && !e.writtenAfter(saved.Created, change.Path)
	})
}

// treePaths turns the paths that a user typed into git's, and refuses one that no snapshot has.
func (e *Engine) treePaths(ctx context.Context, repo *repository, typed []string, snapshots ...worktree.Snapshot) ([]string, error) {
	var paths []string
	for _, name := range typed {
		path, inside := e.Location.Relative(name)
		if !inside || name == "" {
			return nil, fmt.Errorf("%.200q is not a path in the work tree %s; name a file or folder inside it", name, e.Location.Tree)
		}
		if path == "." {
			return nil, nil
		}
		held := false
		for _, snapshot := range snapshots {
			holds, err := repo.Holds(ctx, snapshot, path)
			if err != nil {
				return nil, err
			}
			held = held || holds
		}
		if !held {
			return nil, fmt.Errorf("%.200q is in neither the checkpoint nor a snapshot of the present; check the name, and that it is not ignored or left out", filepath.Clean(name))
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// writtenAfter reports whether a file was written, or deleted, after a moment. A date in the
// future says nothing.
func (e *Engine) writtenAfter(moment time.Time, name string) bool {
	modified := e.Location.Modified(name)
	return modified.After(moment) && !modified.After(e.Now())
}

// isNote tells the project's notes, trackers and handoffs from its code. ckpt follows them by other
// means, and its own exports are written just after a checkpoint.
func (e *Engine) isNote(name string) bool {
	return e.Config.Files.Match(e.Location.Tree, name) || slices.ContainsFunc(formats.Names(), func(format string) bool {
		usual := formats.Format(format).Path(checkpoint.Meta{})
		return name == usual || path.Dir(usual) != "." && path.Dir(name) == path.Dir(usual)
	})
}
