package worktree

import (
	"context"
	"fmt"
	"strconv"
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
	branch, _ = r.Git(ctx, "", "branch", "--show-current")
	commit, _ = r.Git(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD")
	return branch, commit
}

// Status does not refresh the index, so it needs no lock.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	files, err := r.StatusLines(ctx)
	if err != nil {
		return Status{}, err
	}
	status := Status{Uncommitted: len(files)}
	if remote, err := r.Git(ctx, "", "for-each-ref", "--count=1", "refs/remotes/"); err != nil || remote == "" {
		return status, err
	}
	count, err := r.Git(ctx, "", "rev-list", "--count", "--ignore-missing", "HEAD", "--not", "--remotes", "--")
	status.Unpushed, _ = strconv.Atoi(count)
	return status, err
}

func (r *Repo) StatusLines(ctx context.Context) ([]string, error) {
	return r.List(ctx, "", "status", "-z", "--porcelain", "--no-renames", "--untracked-files=normal")
}

// Distance counts the commits that to has gained and lost against from. Both are full ids, but from
// is empty before the first commit.
func (r *Repo) Distance(ctx context.Context, from, to string) (gained, lost int, err error) {
	if from == "" && ObjectID(to) != "" {
		count, err := r.Git(ctx, "", "rev-list", "--count", to, "--")
		gained, _ = strconv.Atoi(count)
		return gained, 0, err
	}
	if ObjectID(from) == "" || ObjectID(to) == "" {
		return 0, 0, fmt.Errorf("%q or %q is not a commit id", from, to)
	}
	counts, err := r.Git(ctx, "", "rev-list", "--count", "--left-right", to+"..."+from, "--")
	if err == nil {
		_, err = fmt.Sscan(counts, &gained, &lost)
	}
	return gained, lost, err
}
