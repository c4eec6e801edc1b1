// Package snapshot takes, compares and restores copies of a work tree's files.
package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Snapshot is the files of a work tree at one moment, byte for byte as they were on disk. The
// files of submodules and nested repositories are held like any others; those of linked work trees are not.
type Snapshot struct {
	// Tree is the id of a git tree. Without one, the snapshot has no files.
	Tree string
	// LeftOut lists what was on disk and not ignored, yet is not held. A folder ends in a slash.
	LeftOut []checkpoint.LeftOut
	Details
	// found and files are set if Take made the snapshot. The files are in git's order.
	found *survey
	files []entry
}

// Take reads the work tree's files. It puts those that differ from the index into the pool if the
// rules say so, and Keep or Borrow then adds the rest.
func Take(ctx context.Context, r *worktree.Repo, rules Rules) (snapshot Snapshot, err error) {
	const attempts = 3
	for range attempts {
		if snapshot, err = take(ctx, r, rules); !errors.Is(err, errUnsteady) {
			break
		}
	}
	if err != nil {
		return Snapshot{}, fmt.Errorf("snapshot %s: %w", r.Tree, err)
	}
	return snapshot, nil
}

var errUnsteady = errors.New("git's index keeps changing")

// take trusts the index about every file that git finds unchanged, so that only the others are read.
func take(ctx context.Context, r *worktree.Repo, rules Rules) (Snapshot, error) {
	found, err := takeSurvey(ctx, r)
	if err != nil {
		return Snapshot{}, err
	}
	files, leftOut := rules.choose(r.Tree, found)
	s := Snapshot{found: found, LeftOut: leftOut, Details: Details{Ignored: found.ignored, Indexed: found.stale, Modes: map[string]fs.FileMode{}}}
	read := make([]entry, 0, len(files))
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return Snapshot{}, err
		}
		content, err := r.Content(f.path, f.mode)
		if worktree.IsAbsent(err) {
			continue
		}
		if why := rules.byContent(f, content, err); why != "" {
			s.LeftOut = append(s.LeftOut, checkpoint.LeftOut{Path: f.path, Reason: why})
			continue
		}
		one := entry{path: f.path, mode: f.mode, id: found.format.ID(objects.Blob, content)}
		if rules.Keep {
			if err := r.Pool.Put(one.id, objects.Blob, content); err != nil {
				return Snapshot{}, err
			}
		}
		read = append(read, one)
		s.note(one, f)
	}
	slices.SortFunc(s.LeftOut, func(a, b checkpoint.LeftOut) int { return strings.Compare(a.Path, b.Path) })
	s.files = merge(found.clean, read)
	s.Tree = build(r.Made, found.format, s.files, "")
	return s, nil
}

func byPath(a, b entry) int { return strings.Compare(a.path, b.path) }

// merge adds a few entries to many that are in order.
func merge(many, few []entry) []entry {
	slices.SortFunc(few, byPath)
	all := make([]entry, 0, len(many)+len(few))
	for _, one := range few {
		at, _ := slices.BinarySearchFunc(many, one, byPath)
		all, many = append(append(all, many[:at]...), one), many[at:]
	}
	return append(all, many...)
}

// build makes the tree of the files, which are in order and all in one folder, and returns its id.
func build(made map[string][]byte, format objects.Format, files []entry, folder string) string {
	var tree []byte
	for len(files) > 0 {
		name, _, deeper := strings.Cut(files[0].path[len(folder):], "/")
		line, count := objects.Entry{Mode: files[0].mode, Name: name, ID: files[0].id}, 1
		if deeper {
			inner := files[0].path[:len(folder)+len(name)+1]
			for count < len(files) && strings.HasPrefix(files[count].path, inner) {
				count++
			}
			line.Mode, line.ID = objects.ModeFolder, build(made, format, files[:count], inner)
		}
		tree, files = line.Append(tree), files[count:]
	}
	id := format.ID(objects.Tree, tree)
	made[id] = tree
	return id
}
