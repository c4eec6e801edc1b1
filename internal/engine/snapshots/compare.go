package snapshots

import (
	"context"
	"errors"
	"fmt"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/worktree/snapshot"
)

// ErrNoCode means that there are no files to compare with.
var ErrNoCode = errors.New("this repository has neither its snapshot nor its commit")

// ThenAndNow returns the files at a checkpoint, and at present. Where the checkpoint has no
// snapshot, missed is set and the tree is that of its commit.
func ThenAndNow(ctx context.Context, ws *workspace.Workspace, repo *Repository, saved *checkpoint.Checkpoint) (then Past, now snapshot.Snapshot, err error) {
	then, err = Fetch(ctx, ws, repo, saved)
	if err == nil && then.Tree == "" && saved.Code != nil {
		then.Tree, err = repo.TreeOf(ctx, saved.Code.Head)
	}
	// Before the first commit there are no files.
	if err == nil && then.Tree == "" && (saved.Code == nil || saved.Code.Head != "") {
		err = fmt.Errorf("compare with %s: %w; `ckpt list` shows the other checkpoints", saved.ID, ErrNoCode)
	}
	if err == nil {
		now, err = Present(ctx, ws, repo, false)
	}
	return then, now, err
}
