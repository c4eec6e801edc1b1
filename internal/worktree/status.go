package worktree

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Status is how far the work has been committed and pushed.
type Status struct {
	Uncommitted int // files, with an untracked folder as one
	Unpushed    int // commits that no remote branch has; none without a remote
}

// AskHead is Head for any repository: it starts git where the files do not tell.
func (r *Repo) AskHead(ctx context.Context) (branch, commit string) {
	if branch, commit = r.Head(); branch != "" || commit != "" || r.standIn {
		return branch, commit
	}
	// Each fails where there is none.
	branch, _ = r.git(ctx, "", "branch", "--show-current")
	commit, _ = r.git(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD")
	return branch, commit
}

// Status does not refresh the index, so it needs no lock.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	files, err := r.status(ctx)
	if err != nil {
		return Status{}, err
	}
	status := Status{Uncommitted: len(files)}
	if remote, err := r.git(ctx, "", "for-each-ref", "--count=1", "refs/remotes/"); err != nil || remote == "" {
		return status, err
	}
	count, err := r.git(ctx, "", "rev-list", "--count", "--ignore-missing", "HEAD", "--not", "--remotes", "--")
	status.Unpushed, _ = strconv.Atoi(count)
	return status, err
}

func (r *Repo) status(ctx context.Context) ([]string, error) {
	return r.list(ctx, "", "status", "-z", "--porcelain", "--no-renames", "--untracked-files=normal")
}

// Unstaged returns a test for the files that differ from the index or are untracked.
func (r *Repo) Unstaged(ctx context.Context) (func(name string) bool, error) {
	lines, err := r.status(ctx)
	states := omissions{}
	for _, line := range lines {
		if line[1] != ' ' { // "XY <path>", where Y is the work tree's side
			states[strings.TrimSuffix(line[3:], "/")] = line[:2]
		}
	}
	return func(name string) bool { return states.reason(name) != "" }, err
}

// Distance counts the commits that to has gained and lost against from. Both are full ids, but from
// is empty before the first commit.
func (r *Repo) Distance(ctx context.Context, from, to string) (gained, lost int, err error) {
	if from == "" && objectID(to) != "" {
		count, err := r.git(ctx, "", "rev-list", "--count", to, "--")
		gained, _ = strconv.Atoi(count)
		return gained, 0, err
	}
	if objectID(from) == "" || objectID(to) == "" {
		return 0, 0, fmt.Errorf("%q or %q is not a commit id", from, to)
	}
	counts, err := r.git(ctx, "", "rev-list", "--count", "--left-right", to+"..."+from, "--")
	if err == nil {
		_, err = fmt.Sscan(counts, &gained, &lost)
	}
	return gained, lost, err
}
