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
	after, err := r.TreeOfCommit(ctx, commit.To)
	if err != nil {
		return false, err
	}
	// Taken backwards, each entry is the commit's.
	changed, err := Between(ctx, r, after, commit.From)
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
	held := Suspects{}
	add := func(commit, base string) {
		var tree string
		var changed Suspects
		if err == nil {
			tree, err = r.TreeOfCommit(ctx, commit)
		}
		if err == nil {
			changed, err = Between(ctx, r, tree, base)
		}
		maps.Copy(held, changed)
	}
	if len(parents) > 0 {
		add(stash, parents[0])
	}
	if len(parents) > 2 {
		add(parents[2], "")
	}
	return held, err
}
