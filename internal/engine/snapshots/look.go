package snapshots

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// Look compares checkpoints with a work tree as it is now. It starts git when it first needs to,
// and all its answers share those processes and one time limit.
type Look struct {
	ws     *workspace.Workspace
	repo   *Repository
	ctx    context.Context
	cancel context.CancelFunc
	status func() ([]string, error)
}

// LookAt returns a Look, which the caller must Close.
func LookAt(ws *workspace.Workspace) *Look { return &Look{ws: ws} }

// Close ends what it has started.
func (l *Look) Close() {
	if l.repo != nil {
		l.cancel()
		l.repo.Close()
	}
}

// open reports whether git can be asked.
func (l *Look) open() bool {
	if l.repo == nil && l.ws.Location.GitDir != "" && !l.ws.AtHome() {
		repo, err := OpenRepo(l.ws, l.ws.Location, "")
		if err != nil {
			l.ws.Warn(err)
			return false
		}
		l.repo = repo
		l.ctx, l.cancel = context.WithTimeout(context.Background(), workspace.GitWait)
		l.status = l.ws.Status(l.ctx, repo.Repo)
	}
	return l.repo != nil
}

// MayBeCommitted reports whether work awaits a commit, and git's log shows one. It starts no process.
func (l *Look) MayBeCommitted(m checkpoint.Meta) bool { return len(l.commitsSince(m)) > 0 }

// Committed reports whether work that awaited a commit has had it: one since its last edit changed some of its
// files, and none is left uncommitted. If none did, its changes were dropped. In both cases the answer is final.
func (l *Look) Committed(saved *checkpoint.Checkpoint) (committed, final bool) {
	commits := l.commitsSince(saved.Meta)
	if len(commits) == 0 {
		return false, false
	}
	files := l.filesOf(saved)
	if len(files) == 0 {
		return false, true
	}
	if left, known := l.uncommitted(files); left || !known {
		return false, false
	}
	commit, known := l.firstToChange(files, commits)
	return commit != "", known
}

// ChangedOn reports whether a file of a checkpoint's work is uncommitted, or is in the first commit made on a branch since.
func (l *Look) ChangedOn(branch string, saved *checkpoint.Checkpoint) bool {
	files := l.filesOf(saved)
	if some, _ := l.uncommitted(files); some {
		return true
	}
	commits := l.ws.Location.CommitsSince(branch, saved.Edited)
	commit, _ := l.firstToChange(files, commits[:min(len(commits), 1)])
	return commit != ""
}

// filesOf returns git's names for the code that a checkpoint's work changed. Common files count only if it changed no other.
func (l *Look) filesOf(saved *checkpoint.Checkpoint) (files []string) {
	for _, item := range saved.Items {
		if name := strings.TrimSuffix(item.Text, checkpoint.DeletedMark); item.Kind == checkpoint.KindFile && filepath.IsLocal(name) && !l.ws.IsNote(name) {
			files = append(files, name)
		}
	}
	if own := slices.DeleteFunc(slices.Clone(files), policy.IsCommonFile); len(own) > 0 {
		return own
	}
	return files
}

// commitsSince returns the first commits that followed the last edit of work that awaits one, in its work tree or else on its branch.
func (l *Look) commitsSince(saved checkpoint.Meta) []worktree.Move {
	const most = 16
	if saved.Work.AwaitsCommit.IsZero() {
		return nil
	}
	branch := "HEAD"
	if saved.Tree != l.ws.Place.Tree {
		branch = saved.Work.Branch
	}
	commits := l.ws.Location.CommitsSince(branch, saved.Work.AwaitsCommit)
	return commits[:min(len(commits), most)]
}

// uncommitted reports whether one of the files is.
func (l *Look) uncommitted(files []string) (some, known bool) {
	if !l.open() {
		return false, false
	}
	lines, err := l.status()
	return slices.ContainsFunc(lines, func(line string) bool {
		return slices.ContainsFunc(files, func(name string) bool { return worktree.Within(name, line[len("XY "):]) })
	}), err == nil
}

// firstToChange returns the first of some commits that changed one of the files, or "".
func (l *Look) firstToChange(files []string, commits []worktree.Move) (id string, known bool) {
	for _, commit := range commits {
		if !l.open() {
			return "", false
		}
		before, err := l.repo.TreeOfCommit(l.ctx, commit.From)
		if err != nil {
			return "", false
		}
		changed, err := snapshot.Between(l.ctx, l.repo.Repo, before, commit.To)
		if err != nil {
			return "", false
		}
		for name := range changed {
			// A submodule is named in place of its files.
			if slices.ContainsFunc(files, func(file string) bool { return worktree.Within(file, name) }) {
				return commit.To, true
			}
		}
	}
	return "", true
}
