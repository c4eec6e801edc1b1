package snapshots

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store/objects"
	"ckpt/internal/sys/bounded"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// Drift says in one line how the code stands against a checkpoint, and whether it has moved since.
func (l *Look) Drift(saved *checkpoint.Checkpoint) (line string, moved bool) {
	if saved.Code == nil || !l.open() {
		return "", false
	}
	ctx, ws, repo, status := l.ctx, l.ws, l.repo, l.status
	branch, head := repo.AskHead(ctx)
	unpushed := bounded.InBackground(func() (int, error) { return repo.Unpushed(ctx, head) })
	parts := headDrift(ctx, ws, repo, saved.Code, branch, head)
	changed, err := changedSince(ctx, ws, repo, saved, head, status)
	files := fileDrift(ws, changed)
	uncommitted, statusErr := status()
	commits, pushErr := unpushed()

	parts = append(parts, files...)
	moved = len(parts) > 0
	parts = appendCount(parts, len(uncommitted), "uncommitted file")
	parts = appendCount(parts, commits, "unpushed commit")
	if err = cmp.Or(err, statusErr, pushErr); errors.Is(err, context.DeadlineExceeded) {
		parts = append(parts, "git was too slow to tell more")
	} else if !errors.Is(err, worktree.ErrLost) {
		ws.Warn(err)
	}
	if len(parts) == 0 {
		return "", false
	}
	return "Drift: " + strings.Join(parts, "; ") + ".", moved
}

func headDrift(ctx context.Context, ws *workspace.Workspace, repo *Repository, then *checkpoint.Code, branch, head string) (parts []string) {
	if then.Branch == "" && then.Head == "" {
		return nil
	}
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

// changedSince names the files that differ from a checkpoint's snapshot. Without one it goes by when they were written.
func changedSince(ctx context.Context, ws *workspace.Workspace, repo *Repository, saved *checkpoint.Checkpoint, head string, status func() ([]string, error)) (names []string, err error) {
	then, err := Fetch(ctx, ws, repo, saved)
	suspects, from := snapshot.Suspects{}, then.Tree
	if err == nil && from == "" && head != saved.Code.Head {
		from, err = repo.TreeOfCommit(ctx, saved.Code.Head)
	}
	if err == nil && (from != "" || head != saved.Code.Head) {
		suspects, err = snapshot.Between(ctx, repo.Repo, from, head)
	}
	lines, statusErr := status()
	if err = cmp.Or(err, statusErr); err == nil {
		err = suspects.AddUncommitted(ctx, repo.Repo, then.Snapshot, lines)
	}
	if err != nil {
		return nil, err
	}
	if then.Tree == "" {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(suspects)), func(name string) bool { return !ws.WrittenAfter(saved.Created, name) }), nil
	}
	changes, err := suspects.Changed(ctx, repo.Repo, objects.FormatOf(then.Tree))
	if m, _ := ManifestOf(ws, saved.ID); len(m.Commands) > 0 { // The brief itself tells of a rewind.
		changes = m.Commands[0].Others(changes)
	}
	return pathsOf(changes), err
}

func fileDrift(ws *workspace.Workspace, changed []string) []string {
	if changed = slices.DeleteFunc(changed, ws.IsNote); len(changed) == 0 {
		return nil
	}
	parts := []string{wording.Count(len(changed), "file") + " changed since"}
	if schema := slices.DeleteFunc(changed, func(name string) bool { return !snapshot.Matches(ws.Config.DriftPaths, name) }); len(schema) > 0 {
		parts = append(parts, "the schema changed ("+someNames(ws, schema)+")")
	}
	return parts
}

// MaxName bounds a branch's or a file's name in a line.
const MaxName = 80

// SomeFiles names the first few changed files, cleaned.
func SomeFiles(ws *workspace.Workspace, changes []snapshot.Change) string {
	return someNames(ws, pathsOf(changes))
}

func someNames(ws *workspace.Workspace, paths []string) string {
	for i, path := range paths {
		paths[i] = wording.OneLine(ws.Clean(path), MaxName)
	}
	return wording.Some(paths)
}

func pathsOf(changes []snapshot.Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

func appendCount(parts []string, n int, noun string) []string {
	if n == 0 {
		return parts
	}
	return append(parts, wording.Count(n, noun))
}
