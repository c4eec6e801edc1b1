package worktree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// TreeOf returns the tree that a full object id stands for, or "" if the repository lacks it.
func (r *Repo) TreeOf(ctx context.Context, id string) (string, error) {
	if objectID(id) == "" {
		return "", nil
	}
	tree, err := r.git(ctx, "", "rev-parse", "--quiet", "--verify", id+"^{tree}")
	return tree, unlessNoMatch(err)
}

// EmptyTree returns the id of the tree without files.
func (r *Repo) EmptyTree(ctx context.Context) (string, error) {
	return r.git(ctx, "", "hash-object", "-t", "tree", "--stdin")
}

// Pack returns the objects by which tree differs from base, which may be empty.
func (r *Repo) Pack(ctx context.Context, tree, base string) ([]byte, error) {
	objects, args := tree+"\n", []string{"pack-objects", "--quiet", "--stdout", "--window=0", "--no-use-bitmap-index"}
	if base == "" {
		args = append(args, "--revs")
	} else {
		// Given the two trees, pack-objects would read all of base. A comparison passes over equal folders.
		changes, err := r.diffTree(ctx, "-t", base, tree)
		if err != nil {
			return nil, err
		}
		var ids []string
		for _, change := range changes {
			if change.Kind != Deleted && change.mode != modeSubmodule && change.id != change.oldID {
				ids = append(ids, change.id)
			}
		}
		objects += terminated(ids, "\n")
	}
	var pack bytes.Buffer
	err := r.withoutIndex().stream(ctx, strings.NewReader(objects), &pack, args...)
	return pack.Bytes(), err
}

// Unpack adds the objects that Pack returned.
func (r *Repo) Unpack(ctx context.Context, pack []byte) error {
	return r.stream(ctx, bytes.NewReader(pack), io.Discard, "unpack-objects", "-q")
}

// Expunge deletes the loose objects of released trees that nothing else uses. Other unreachable
// objects, such as a dropped stash, and all that they use, stay for the user to recover.
func (r *Repo) Expunge(ctx context.Context, trees []string) error {
	listed, err := r.git(ctx, terminated(trees, "\n"), "rev-list", "--objects", "--no-object-names", "--ignore-missing", "--stdin")
	if err != nil {
		return err
	}
	ours := setOf(strings.Fields(listed))
	pruned, err := r.git(ctx, "", "prune", "--dry-run", "--expire=now")
	if err != nil {
		return err
	}
	unreachable := slices.DeleteFunc(strings.Fields(pruned), func(word string) bool { return objectID(word) == "" })
	theirs := slices.DeleteFunc(slices.Clone(unreachable), func(id string) bool { return ours[id] })
	listed, err = r.git(ctx, terminated(theirs, "\n"), "rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--stdin")
	if err != nil {
		return err
	}
	used := setOf(strings.Fields(listed))
	for _, id := range unreachable {
		if ours[id] && !used[id] {
			if failure := os.Remove(filepath.Join(r.objectsDir(), id[:2], id[2:])); !isAbsent(failure) {
				err = errors.Join(err, failure)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("remove snapshot objects: %w", err)
	}
	return nil
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
