package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
)

// driftLimit is how long a restore waits for git. What is known by then is said.
const driftLimit = 1500 * time.Millisecond

// drift says in one line how the code stands against a checkpoint, and whether it has moved since.
func (e *Engine) drift(saved *checkpoint.Checkpoint) (line string, moved bool) {
	if saved.Code == nil || e.Location.GitDir == "" || e.atHome() {
		return "", false
	}
	repo, err := e.openRepo(e.Location, "")
	if err != nil {
		e.report(err)
		return "", false
	}
	defer repo.Close()
	ctx, cancel := context.WithTimeout(context.Background(), driftLimit)
	defer cancel()

	var status worktree.Status
	var statusErr error
	var asking sync.WaitGroup
	asking.Go(func() { status, statusErr = repo.Status(ctx) })
	parts := e.headDrift(ctx, repo, saved.Code)
	files, err := e.fileDrift(ctx, repo, saved)
	asking.Wait()

	parts = append(parts, files...)
	moved = len(parts) > 0
	parts = appendCount(parts, status.Uncommitted, "uncommitted file")
	parts = appendCount(parts, status.Unpushed, "unpushed commit")
	if err = cmp.Or(err, statusErr); errors.Is(err, context.DeadlineExceeded) {
		parts = append(parts, "git was too slow to tell more")
	} else if !errors.Is(err, errNoCode) {
		e.report(err)
	}
	if len(parts) == 0 {
		return "", false
	}
	return "Drift: " + strings.Join(parts, "; ") + ".", moved
}

func (e *Engine) headDrift(ctx context.Context, repo *repository, then *checkpoint.Code) (parts []string) {
	if then.Branch == "" && then.Head == "" {
		return nil
	}
	branch, head := repo.AskHead(ctx)
	if branch = e.Clean(branch); branch != then.Branch {
		name := func(branch string) string { return cmp.Or(wording.OneLine(branch, maxName), "a detached HEAD") }
		parts = append(parts, "the branch changed from "+name(e.Clean(then.Branch))+" to "+name(branch))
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

func (e *Engine) fileDrift(ctx context.Context, repo *repository, saved *checkpoint.Checkpoint) ([]string, error) {
	then, now, err := e.thenAndNow(ctx, repo, saved)
	if err != nil || then.Tree == now.Tree {
		return nil, err
	}
	changes, err := repo.Compare(ctx, then.Snapshot, now, nil)
	changes = e.changedSince(saved, then, changes)
	if m, _ := e.manifestOf(saved.ID); len(m.Commands) > 0 { // The brief itself tells of a rewind.
		changes = m.Commands[0].Others(changes)
	}
	count := 0
	for _, change := range changes {
		if !e.isNote(change.Path) {
			count++
		}
	}
	if err != nil || count == 0 {
		return nil, err
	}
	parts := []string{wording.Count(count, "file") + " changed since"}
	schema := slices.DeleteFunc(changes, func(change worktree.Change) bool { return !worktree.Matches(e.Config.DriftPaths, change.Path) })
	if len(schema) > 0 {
		parts = append(parts, "the schema changed ("+e.someFiles(schema)+")")
	}
	return parts, nil
}

// maxName bounds a branch's or a file's name in a line.
const maxName = 80

func (e *Engine) someFiles(changes []worktree.Change) string {
	var names []string
	for _, change := range changes {
		names = append(names, wording.OneLine(e.Clean(change.Path), maxName))
	}
	return wording.Some(names)
}

func appendCount(parts []string, n int, noun string) []string {
	if n == 0 {
		return parts
	}
	return append(parts, wording.Count(n, noun))
}
