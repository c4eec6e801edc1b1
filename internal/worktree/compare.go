package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Kind is what a change does to a file.
type Kind string

// The kinds of change.
const (
	Added    Kind = "added"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
)

// Change is one file that differs between two snapshots.
type Change struct {
	Path string `json:"path"`
	Kind Kind   `json:"change"`

	oldMode, oldID, mode, id string
}

// Compare returns the changes that lead from one snapshot to another, among the paths if any are
// given. It passes over what either snapshot left out, of which nothing is known.
func (r *Repo) Compare(ctx context.Context, from, to Snapshot, paths []string) ([]Change, error) {
	return r.knownChanges(ctx, from, to, literally(paths))
}

// Matching is Compare for the files that match globs, in which ** stands for any folders.
func (r *Repo) Matching(ctx context.Context, from, to Snapshot, globs []string) ([]Change, error) {
	var pathspecs []string
	for _, glob := range globs {
		pathspecs = append(pathspecs, ":(glob,icase)"+glob)
	}
	if len(pathspecs) == 0 {
		return nil, nil
	}
	return r.knownChanges(ctx, from, to, pathspecs)
}

// HashOf returns one hash of the names and contents of the files that match globs, or "" for none.
func (r *Repo) HashOf(ctx context.Context, snapshot Snapshot, globs []string) (string, error) {
	empty, err := r.EmptyTree(ctx)
	if err != nil {
		return "", err
	}
	files, err := r.Matching(ctx, Snapshot{Tree: empty}, snapshot, globs)
	if len(files) == 0 {
		return "", err
	}
	hash := sha256.New()
	for _, file := range files {
		fmt.Fprintf(hash, "%s %s\x00", file.id, file.Path)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}

func (r *Repo) knownChanges(ctx context.Context, from, to Snapshot, pathspecs []string) ([]Change, error) {
	changes, err := r.changes(ctx, from.Tree, to.Tree, pathspecs)
	unknown := omitted(from.LeftOut, to.LeftOut)
	return slices.DeleteFunc(changes, func(c Change) bool { return unknown.reason(c.Path) != "" }), err
}

// Patch returns Compare's changes as a unified diff.
func (r *Repo) Patch(ctx context.Context, from, to Snapshot, paths []string) (string, error) {
	pathspecs := literally(paths)
	all, err := r.changes(ctx, from.Tree, to.Tree, pathspecs)
	if err != nil {
		return "", err
	}
	unknown := omitted(from.LeftOut, to.LeftOut)
	for name := range unknown {
		if slices.ContainsFunc(all, func(c Change) bool { return within(c.Path, name) }) {
			pathspecs = append(pathspecs, ":(literal,exclude)"+name)
		}
	}
	var patch strings.Builder
	err = r.stream(ctx, nil, &patch, append([]string{"diff-tree", "--patch", "--find-renames", from.Tree, to.Tree, "--"}, pathspecs...)...)
	return patch.String(), err
}

// Holds reports whether a snapshot has a file or folder at a path.
func (r *Repo) Holds(ctx context.Context, snapshot Snapshot, path string) (bool, error) {
	names, err := r.list(ctx, "", "ls-tree", "-z", "--name-only", snapshot.Tree, "--", ":(literal)"+path)
	return len(names) > 0, err
}

func literally(paths []string) []string {
	var pathspecs []string
	for _, path := range paths {
		pathspecs = append(pathspecs, ":(literal)"+path)
	}
	return pathspecs
}

func (r *Repo) changes(ctx context.Context, from, to string, pathspecs []string) ([]Change, error) {
	return r.diffTree(ctx, append([]string{from, to, "--"}, pathspecs...)...)
}

func (r *Repo) diffTree(ctx context.Context, args ...string) ([]Change, error) {
	fields, err := r.withoutIndex().list(ctx, "", append([]string{"diff-tree", "-r", "-z", "--no-renames"}, args...)...)
	if err != nil {
		return nil, err
	}
	changes := make([]Change, 0, len(fields)/2)
	for pair := range slices.Chunk(fields, 2) {
		// ":<old mode> <mode> <old id> <id> <status>"
		head := strings.Fields(pair[0][1:])
		change := Change{Path: pair[1], Kind: Modified, oldMode: head[0], mode: head[1], oldID: head[2], id: head[3]}
		if change.oldMode == modeAbsent {
			change.Kind = Added
		} else if change.mode == modeAbsent {
			change.Kind = Deleted
		}
		changes = append(changes, change)
	}
	return changes, nil
}
