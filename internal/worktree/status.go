package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/sys/disk"
)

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

// Status returns a line "XY <path>" for each uncommitted file and each untracked folder. It does not
// refresh the index, so it needs no lock.
func (r *Repo) Status(ctx context.Context) ([]string, error) {
	return r.List(ctx, "", "status", "-z", "--porcelain", "--no-renames", "--untracked-files=normal")
}

// Unpushed counts the commits up to head that no remote branch has. Without a remote there are none.
func (r *Repo) Unpushed(ctx context.Context, head string) (int, error) {
	tips, err := r.remoteTips(ctx)
	if head == "" || len(tips) == 0 || slices.Contains(tips, head) {
		return 0, err
	}
	count, err := r.Git(ctx, "", "rev-list", "--count", head, "--not", "--remotes", "--")
	n, _ := strconv.Atoi(count)
	return n, err
}

// remoteTips returns the commits of the remote branches. It starts git only for the reftable format.
func (r *Repo) remoteTips(ctx context.Context) ([]string, error) {
	const remotes = "refs/remotes"
	common := r.CommonDir()
	if disk.Exists(filepath.Join(common, "reftable")) {
		tips, err := r.Git(ctx, "", "for-each-ref", "--format=%(objectname)", remotes)
		return strings.Fields(tips), err
	}
	tips := maps.Collect(packedRefs(common, remotes+"/"))
	_ = fs.WalkDir(os.DirFS(common), remotes, func(name string, _ fs.DirEntry, _ error) error {
		if id := ObjectID(ReadLine(filepath.Join(common, name))); id != "" {
			tips[name] = id
		}
		return ctx.Err()
	})
	return slices.Collect(maps.Values(tips)), ctx.Err()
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
