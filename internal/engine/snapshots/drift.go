package snapshots

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// driftLimit is how long a restore waits for git. What is known by then is said.
const driftLimit = 1500 * time.Millisecond

// Drift says in one line how the code stands against a checkpoint, and whether it has moved since.
func Drift(ws *workspace.Workspace, saved *checkpoint.Checkpoint) (line string, moved bool) {
	if saved.Code == nil || ws.Location.GitDir == "" || ws.AtHome() {
		return "", false
	}
	repo, err := OpenRepo(ws, ws.Location, "")
	if err != nil {
		ws.Warn(err)
		return "", false
	}
	defer repo.Close()
	ctx, cancel := context.WithTimeout(context.Background(), driftLimit)
	defer cancel()

	var status worktree.Status
	var statusErr error
	var asking sync.WaitGroup
	asking.Go(func() { status, statusErr = repo.Status(ctx) })
	parts := headDrift(ctx, ws, repo, saved.Code)
	files, err := fileDrift(ctx, ws, repo, saved)
	asking.Wait()

	parts = append(parts, files...)
	moved = len(parts) > 0
	parts = appendCount(parts, status.Uncommitted, "uncommitted file")
	parts = appendCount(parts, status.Unpushed, "unpushed commit")
	if err = cmp.Or(err, statusErr); errors.Is(err, context.DeadlineExceeded) {
		parts = append(parts, "git was too slow to tell more")
	} else if !errors.Is(err, ErrNoCode) {
		ws.Warn(err)
	}
	if len(parts) == 0 {
		return "", false
	}
	return "Drift: " + strings.Join(parts, "; ") + ".", moved
}

func headDrift(ctx context.Context, ws *workspace.Workspace, repo *Repository, then *checkpoint.Code) (parts []string) {
	if then.Branch == "" && then.Head == "" {
		return nil
	}
	branch, head := repo.AskHead(ctx)
	if branch = ws.Clean(branch); branch != then.Branch {
		name := func(branch string) string { return cmp.Or(wording.OneLine(branch, MaxName), "a detached HEAD") }
		parts = append(parts, "the branch changed from "+name(ws.Clean(then.Branch))+" to "+name(branch))
	}
	if head == then.Head || head == "" {
		return parts
	}
	gained, lost, err := repo.Distance(ctx, then.Head, head)
	if err != nil {
		return append(parts, "HEAD has moved")
	}
	parts = appendCount(parts, gained, "new commit")
	if lost > 0 {
		parts = append(parts, wording.Count(lost, "commit")+" no longer on this branch")
	}
	return parts
}

func fileDrift(ctx context.Context, ws *workspace.Workspace, repo *Repository, saved *checkpoint.Checkpoint) ([]string, error) {
	then, now, err := ThenAndNow(ctx, ws, repo, saved)
	if err != nil || then.Tree == now.Tree {
		return nil, err
	}
	changes, err := snapshot.Compare(ctx, repo.Repo, then.Snapshot, now, nil)
	changes = changedSince(ws, saved, then, changes)
	if m, _ := ManifestOf(ws, saved.ID); len(m.Commands) > 0 { // The brief itself tells of a rewind.
		changes = m.Commands[0].Others(changes)
	}
	count := 0
	for _, change := range changes {
		if !ws.IsNote(change.Path) {
			count++
		}
	}
	if err != nil || count == 0 {
		return nil, err
	}
	parts := []string{wording.Count(count, "file") + " changed since"}
	schema := slices.DeleteFunc(changes, func(change snapshot.Change) bool { return !snapshot.Matches(ws.Config.DriftPaths, change.Path) })
	if len(schema) > 0 {
		parts = append(parts, "the schema changed ("+SomeFiles(ws, schema)+")")
	}
	return parts, nil
}

// MaxName bounds a branch's or a file's name in a line.
const MaxName = 80

// SomeFiles names the first few changed files, cleaned.
func SomeFiles(ws *workspace.Workspace, changes []snapshot.Change) string {
	var names []string
	for _, change := range changes {
		names = append(names, wording.OneLine(ws.Clean(change.Path), MaxName))
	}
	return wording.Some(names)
}

func appendCount(parts []string, n int, noun string) []string {
	if n == 0 {
		return parts
	}
	return append(parts, wording.Count(n, noun))
}
