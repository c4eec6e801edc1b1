package snapshots

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

// MayBeCommitted reports whether git's log shows a commit that Committed or BranchedTo would look at. It starts no process.
func (l *Look) MayBeCommitted(m checkpoint.Meta) bool {
	return len(l.commitsSince(m)) > 0 || len(l.untilOffTrunk(m, cmp.Or(m.Work.AwaitsCommit, m.Created))) > 0
}

// BranchedTo returns the branch that has taken work off a trunk, or "": the first commit on a branch since its last edit
// is the first that changed its files, and the trunk has not got those changes.
func (l *Look) BranchedTo(saved *checkpoint.Checkpoint) string {
	commits := l.untilOffTrunk(saved.Meta, cmp.Or(saved.Edited, saved.Created))
	if len(commits) == 0 {
		return ""
	}
	first, files := commits[len(commits)-1], l.filesOf(saved)
	if changed, _ := l.anyChanged(files, first); !changed {
		return ""
	}
	merged := worktree.Commit{Move: worktree.Move{From: first.From, To: l.ws.Location.Tip(saved.Work.Branch)}}
	if onTrunk, known := l.anyChanged(files, append(commits[:len(commits)-1], merged)...); onTrunk || !known {
		return ""
	}
	return l.ws.Clean(first.Branch)
}

// untilOffTrunk returns the commits in this work tree after open work on a trunk, if they soon come to one on a branch of its own.
func (l *Look) untilOffTrunk(m checkpoint.Meta, since time.Time) []worktree.Commit {
	if !policy.IsTrunk(m.Work.Branch) || m.Work.Stage == checkpoint.Committed || m.Tree != l.ws.Place.Tree || m.PulledFrom != "" {
		return nil
	}
	commits := l.firstCommits("HEAD", since)
	return commits[:1+slices.IndexFunc(commits, func(c worktree.Commit) bool { return c.Branch != "" && !policy.IsTrunk(c.Branch) })]
}

// Committed reports whether work that awaited a commit has had it: one since its last edit changed some of its
// files, and none is left uncommitted. If none did and nothing is stashed, its changes were dropped. In both cases the answer is final.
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
	committed, known := l.anyChanged(files, commits...)
	return committed, committed || known && len(commits[len(commits)-1].Stashes) == 0
}

// ChangedOn reports whether a file of a checkpoint's work is uncommitted, or is in the first commit made on a branch since.
func (l *Look) ChangedOn(branch string, saved *checkpoint.Checkpoint) bool {
	files := l.filesOf(saved)
	if some, _ := l.uncommitted(files); some {
		return true
	}
	commits := l.ws.Location.CommitsSince(branch, saved.Edited)
	changed, _ := l.anyChanged(files, commits[:min(len(commits), 1)]...)
	return changed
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
func (l *Look) commitsSince(saved checkpoint.Meta) []worktree.Commit {
	if saved.Work.AwaitsCommit.IsZero() {
		return nil
	}
	branch := "HEAD"
	if saved.Tree != l.ws.Place.Tree {
		branch = saved.Work.Branch
	}
	return l.firstCommits(branch, saved.Work.AwaitsCommit)
}

func (l *Look) firstCommits(branch string, since time.Time) []worktree.Commit {
	const most = 16
	commits := l.ws.Location.CommitsSince(branch, since)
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

// anyChanged reports whether one of some commits took in changes to one of the files.
func (l *Look) anyChanged(files []string, commits ...worktree.Commit) (changed, known bool) {
	for _, commit := range commits {
		if !l.open() {
			return false, false
		}
		if changed, err := snapshot.Commits(l.ctx, l.repo.Repo, commit, files); changed || err != nil {
			return changed, err == nil
		}
	}
	return false, true
}
