package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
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
	// Merged says that an undo joins what was lost with later edits.
	Merged bool `json:"merged,omitempty"`

	oldMode, oldID, mode, id string
	// inLFS is the file that has the content, if the object is only a pointer to it.
	inLFS string
}

// Compare returns the changes that lead from one snapshot to another, among the paths if any are
// given. It passes over what either snapshot left out, of which nothing is known.
func Compare(ctx context.Context, r *worktree.Repo, from, to Snapshot, paths []string) ([]Change, error) {
	changes, err := compareTrees(ctx, r, from.Tree, to.Tree)
	unknown := omitted(from.LeftOut, to.LeftOut)
	return slices.DeleteFunc(among(changes, paths), func(c Change) bool { return unknown.reason(c.Path) != "" }), err
}

// among returns the changes at or below the paths. No paths stand for all.
func among(changes []Change, paths []string) []Change {
	wanted := covering(paths)
	return slices.DeleteFunc(append([]Change{}, changes...), func(c Change) bool { return len(paths) > 0 && wanted.reason(c.Path) == "" })
}

// Matches reports whether a path, or a folder above it, matches one of the globs, whatever the case of
// its letters. In a glob, ** stands for any folders.
func Matches(globs []string, name string) bool {
	parts := strings.Split(strings.ToLower(name), "/")
	return slices.ContainsFunc(globs, func(glob string) bool {
		return matchParts(strings.Split(path.Clean(strings.ToLower(glob)), "/"), parts)
	})
}

func matchParts(glob, parts []string) bool {
	if len(glob) == 0 || len(parts) == 0 {
		return len(glob) == 0
	}
	if glob[0] == "**" {
		return matchParts(glob[1:], parts) || matchParts(glob, parts[1:])
	}
	matches, _ := path.Match(glob[0], parts[0])
	return matches && matchParts(glob[1:], parts[1:])
}

// HashOf returns one hash of the names and contents of the files that match globs, or "" for none.
// Take must have made the snapshot.
func (s Snapshot) HashOf(globs []string) string {
	// Matching every file of a large tree in full would take longer than its snapshot did.
	var clues []string
	for _, glob := range globs {
		plain, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(glob), `\`, "["), "[")
		pieces := strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune("*?/", r) })
		clues = append(clues, slices.MaxFunc(append(pieces, ""), func(a, b string) int { return len(a) - len(b) }))
	}
	hash, matched := sha256.New(), false
	for _, f := range s.files {
		lower := strings.ToLower(f.path)
		if slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(lower, clue) }) && Matches(globs, f.path) {
			fmt.Fprintf(hash, "%s %s\x00", f.id, f.path)
			matched = true
		}
	}
	if !matched {
		return ""
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// Holds reports whether a snapshot has a file or folder at a path.
func Holds(ctx context.Context, r *worktree.Repo, snapshot Snapshot, name string) (bool, error) {
	found, err := find(ctx, r, snapshot.Tree, name)
	return found.ID != "", err
}

// find returns the entry at a path in a tree, which is empty if there is none.
func find(ctx context.Context, r *worktree.Repo, tree, name string) (found objects.Entry, err error) {
	for part := range strings.SplitSeq(name, "/") {
		entries, err := entriesByName(ctx, r, tree)
		if err != nil {
			return found, err
		}
		found = entries[part]
		tree = folderID(found)
	}
	return found, nil
}

// compareTrees compares two trees, in the order of the paths. It reads only the folders that differ.
func compareTrees(ctx context.Context, r *worktree.Repo, from, to string) (changes []Change, err error) {
	err = compareFolders(ctx, r, from, to, "", &changes)
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}

func compareFolders(ctx context.Context, r *worktree.Repo, from, to, folder string, changes *[]Change) error {
	if from == to {
		return nil
	}
	before, beforeErr := entriesByName(ctx, r, from)
	after, err := entriesByName(ctx, r, to)
	if err = errors.Join(beforeErr, err); err != nil {
		return err
	}
	for name := range before {
		if _, stays := after[name]; !stays {
			after[name] = objects.Entry{}
		}
	}
	for name, now := range after {
		then := before[name]
		if err := compareFolders(ctx, r, folderID(then), folderID(now), folder+name+"/", changes); err != nil {
			return err
		}
		if then, now = fileOf(then), fileOf(now); then != now {
			*changes = append(*changes, newChange(folder+name, then, now))
		}
	}
	return nil
}

// fileOf returns the entry, or an empty one for a folder.
func fileOf(entry objects.Entry) objects.Entry {
	if entry.Mode == objects.ModeFolder {
		return objects.Entry{}
	}
	return entry
}

func newChange(name string, from, to objects.Entry) Change {
	change := Change{Path: name, Kind: Modified, oldMode: from.Mode, oldID: from.ID, mode: to.Mode, id: to.ID}
	if from.ID == "" {
		change.Kind = Added
	} else if to.ID == "" {
		change.Kind = Deleted
	}
	return change
}
