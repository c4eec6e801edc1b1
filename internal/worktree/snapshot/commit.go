package snapshot

import (
	"context"
	"maps"
	"slices"
	"strings"

	"ckpt/internal/worktree"
)

// Commits reports whether a commit took in changes to one of some files. Where a stash has put those changes
// aside, it must hold such a file just as the stash does: anything else in it is other work.
func Commits(ctx context.Context, r *worktree.Repo, commit worktree.Commit, files []string) (bool, error) {
	changed, err := changedBy(ctx, r, commit.From, commit.To)
	if err != nil {
		return false, err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !changed.has(file) })
	putAside := false
	for _, stash := range commit.Stashes {
		held, err := stashed(ctx, r, stash)
		if err != nil {
			return false, err
		}
		for _, file := range files {
			if entry, found := held[file]; found && entry.ID == changed[file].ID {
				return true, nil
			} else if found {
				putAside = true
			}
		}
	}
	return len(files) > 0 && !putAside, nil
}

// has reports whether a file is among them. A submodule is named in place of its files.
func (s Suspects) has(file string) bool {
	for name := range s {
		if worktree.Within(file, name) {
			return true
		}
	}
	return false
}

// stashed returns the files that a stash has changed or added, as it holds them.
func stashed(ctx context.Context, r *worktree.Repo, stash string) (Suspects, error) {
	content, err := r.Read(ctx, stash)
	if err != nil {
		return nil, err
	}
	// Its parents are the commit that it was made on, the index, and the untracked files if it took those.
	var parents []string
	header, _, _ := strings.Cut(string(content), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if parent, found := strings.CutPrefix(line, "parent "); found {
			parents = append(parents, parent)
		}
	}
	if len(parents) == 0 {
		return nil, nil
	}
	held, err := changedBy(ctx, r, parents[0], stash)
	if err != nil || len(parents) <= 2 {
		return held, err
	}
	untracked, err := changedBy(ctx, r, "", parents[2])
	maps.Copy(held, untracked)
	return held, err
}

// changedBy returns the files in which a commit differs from a base, as the commit has them.
func changedBy(ctx context.Context, r *worktree.Repo, base, commit string) (Suspects, error) {
	tree, err := r.TreeOfCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	return Between(ctx, r, tree, base)
}
