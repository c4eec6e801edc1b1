package rewind

import (
	"context"
	"fmt"
	"path/filepath"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// Difference is how the files have changed since a checkpoint.
type Difference struct {
	Checkpoint checkpoint.Meta `json:"checkpoint"`
	// Missed, if set, says why the checkpoint has no snapshot. The changes are then since its commit.
	Missed  string            `json:"no_snapshot,omitempty"`
	Changes []snapshot.Change `json:"changes"`
	// LeftOut lists the files that could not be compared.
	LeftOut []checkpoint.LeftOut `json:"left_out,omitempty"`
	Patch   string               `json:"patch,omitempty"`
}

// Diff compares the files, or those under paths, with a checkpoint; without an id, with the latest
// that has a snapshot. It adds nothing to the repository.
func Diff(ws *workspace.Workspace, id string, paths []string, withPatch bool) (Difference, error) {
	ctx := context.Background()
	saved, err := findCode(ws, id)
	if err != nil {
		return Difference{}, err
	}
	repo, err := snapshots.OpenRepo(ws, ws.Location, snapshots.TreeOf(ws, saved.ID))
	if err != nil {
		return Difference{}, err
	}
	defer repo.Close()
	then, now, err := snapshots.ThenAndNow(ctx, ws, repo, saved)
	if err != nil {
		return Difference{}, err
	}
	if paths, err = treePaths(ctx, ws, repo, paths, then.Snapshot, now); err != nil {
		return Difference{}, err
	}
	d := Difference{Checkpoint: saved.Meta, Missed: then.Missed, LeftOut: now.LeftOut}
	if d.Changes, err = snapshot.Compare(ctx, repo.Repo, then.Snapshot, now, paths); err == nil && withPatch {
		d.Patch, err = snapshot.Patch(ctx, repo.Repo, d.Changes)
	}
	return d, err
}

// findCode is Find for a command that works on this work tree's files.
func findCode(ws *workspace.Workspace, id string) (*checkpoint.Checkpoint, error) {
	if id == "" {
		id = snapshots.Last(ws, nil)
	}
	saved, err := ws.Find(id)
	if err == nil {
		saved.Place, _ = workspace.WhereItWas(saved.Place)
	}
	// A snapshot outlives its repository.
	if ws.Location.GitDir == "" && (err != nil || saved.Tree != ws.Location.Tree || snapshots.TreeOf(ws, saved.ID) == "") {
		return nil, fmt.Errorf("%s is %w, so its checkpoints hold no code; run this in a repository, or `git init` one", ws.Location.Tree, worktree.ErrNoRepository)
	}
	if err != nil {
		return nil, err
	}
	// A work tree that was moved or removed leaves its checkpoints to any that has their commit.
	if at := worktree.Locate(saved.Tree); saved.Tree != ws.Location.Tree && (at.Tree == saved.Tree && at.GitDir != "" || !isAkin(ws, saved)) {
		return nil, fmt.Errorf("checkpoint %s belongs to the work tree %s; run this there", saved.ID, saved.Tree)
	}
	return saved, nil
}

// isAkin reports whether a checkpoint was made in this repository or a copy of it.
func isAkin(ws *workspace.Workspace, saved *checkpoint.Checkpoint) bool {
	repo, err := worktree.Open(ws.Location, ws.GitOptions())
	if err != nil || saved.Code == nil || saved.Project == ws.Place.Project {
		return err == nil
	}
	defer repo.Close()
	tree, _ := repo.TreeOf(context.Background(), saved.Code.Head)
	return tree != ""
}

// treePaths turns the paths that a user typed into git's, and refuses one that no snapshot has.
func treePaths(ctx context.Context, ws *workspace.Workspace, repo *snapshots.Repository, typed []string, among ...snapshot.Snapshot) ([]string, error) {
	var paths []string
	for _, name := range typed {
		path, inside := ws.Location.Relative(name)
		if !inside || name == "" {
			return nil, fmt.Errorf("%.200q is not a path in the work tree %s; name a file or folder inside it", name, ws.Location.Tree)
		}
		if path == "." {
			return nil, nil
		}
		held := false
		for _, files := range among {
			holds, err := snapshot.Holds(ctx, repo.Repo, files, path)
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
