// Package follow follows the files in which work is written down inside a project: THOUGHTS.md,
// task trackers and handoffs. It reports what changed in them, once.
package follow

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/config"
)

// Kind says how a file is read.
type Kind uint8

// The kinds of file.
const (
	Thoughts Kind = iota
	Tracker
	Handoff
)

func byKind(g config.Globs) [3][]string {
	return [...][]string{Thoughts: g.Thoughts, Tracker: g.Trackers, Handoff: g.Handoffs}
}

// Dirs returns the folders to watch: those that can hold the files, and those that lead to them.
// Call it again when a folder appears in one of them.
func Dirs(tree string, g config.Globs) []string {
	dirs := []string{tree}
	root, err := os.OpenRoot(tree)
	if err != nil {
		return dirs
	}
	defer root.Close()
	for _, glob := range g.All() {
		for dir := path.Dir(path.Clean(glob)); dir != "." && dir != "/"; dir = path.Dir(dir) {
			matches := find(tree, dir, fs.FileMode.IsDir)
			for _, match := range matches[:min(len(matches), maxFiles)] {
				if _, err := root.Stat(match.name); err == nil {
					dirs = append(dirs, filepath.Join(tree, match.name))
				}
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// Paths returns the files that exist.
func Paths(tree string, g config.Globs) []string {
	var paths []string
	for _, file := range list(tree, g) {
		paths = append(paths, filepath.Join(tree, file.name))
	}
	return paths[:min(len(paths), maxFiles)]
}

// Trackers returns the trackers that exist, relative to the tree, the most recently changed first.
func Trackers(tree string, g config.Globs) []string {
	var names []string
	for _, file := range list(tree, config.Globs{Trackers: g.Trackers}) {
		names = append(names, file.name)
	}
	return names
}

type match struct {
	name string
	kind Kind
	fs.FileInfo
}

// list finds the regular files, newest first, at the cost of one stat each. It opens none, so it
// need not guard against links: reading does.
func list(tree string, g config.Globs) []match {
	var files []match
	listed := map[string]bool{}
	for kind, globs := range byKind(g) {
		for _, glob := range globs {
			for _, file := range find(tree, path.Clean(glob), fs.FileMode.IsRegular) {
				if file.kind = Kind(kind); !listed[file.name] {
					listed[file.name] = true
					files = append(files, file)
				}
			}
		}
	}
	slices.SortStableFunc(files, newestFirst)
	return files
}

func find(tree, glob string, wanted func(fs.FileMode) bool) []match {
	names := []string{glob}
	if strings.ContainsAny(glob, `*?[\`) {
		dir, last := path.Split(glob)
		if strings.ContainsAny(last, `*?[\`) {
			names, _ = fs.Glob(os.DirFS(tree), glob)
		} else { // A stat is cheaper than listing each folder.
			names, _ = fs.Glob(os.DirFS(tree), path.Clean(dir))
			for i := range names {
				names[i] += "/" + last
			}
		}
	}
	var matches []match
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(tree, name)); err == nil && wanted(info.Mode()) {
			matches = append(matches, match{name: name, FileInfo: info})
		}
	}
	slices.SortStableFunc(matches, newestFirst)
	return matches
}

func newestFirst(a, b match) int { return b.ModTime().Compare(a.ModTime()) }
