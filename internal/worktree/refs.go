package worktree

import (
	"context"
	"strings"
)

// refPrefix holds refs to trees, not commits, so that log, branch and push pass over them.
const refPrefix = "refs/ckpt/"

// Keep protects a tree from git's garbage collection, under a name.
func (r *Repo) Keep(ctx context.Context, name, tree string) error {
	_, err := r.git(ctx, "", "update-ref", refPrefix+name, tree)
	return err
}

// Kept returns the names that start with a prefix, which is empty or ends in a slash.
func (r *Repo) Kept(ctx context.Context, prefix string) ([]string, error) {
	names, err := r.git(ctx, "", "for-each-ref", "--format=%(refname:lstrip=2)", refPrefix+prefix)
	return strings.Fields(names), err
}

// Release removes names that Keep made.
func (r *Repo) Release(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	var script strings.Builder
	for _, name := range names {
		script.WriteString("delete " + refPrefix + name + "\x00\x00")
	}
	_, err := r.git(ctx, script.String(), "update-ref", "-z", "--stdin")
	return err
}
