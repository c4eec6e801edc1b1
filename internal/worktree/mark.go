package worktree

import (
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/atomicfile"
	"ckpt/internal/disk"
)

// A mark is a file in the shared git folder that holds the project's path, and so shows when the
// repository has moved. Each store has its own, under a name of its choice.

func (l Location) markFile(name string) string { return filepath.Join(l.commonDir(), "ckpt-"+name) }

// markSeparator is in no path.
const markSeparator = "\x00"

// Mark records where the repository is now, after any earlier paths that are still to be remembered.
// Outside git it does nothing.
func (l Location) Mark(name string, earlier ...string) error {
	if l.GitDir == "" {
		return nil
	}
	paths := strings.Join(slices.Concat(earlier, []string{l.Project}), markSeparator)
	return atomicfile.Write(l.markFile(name), []byte(paths+"\n"), 0o644)
}

// Marked returns the paths that the repository was last marked with, its own at that time last.
func (l Location) Marked(name string) []string {
	if l.GitDir == "" {
		return nil
	}
	return slices.DeleteFunc(strings.Split(readLine(l.markFile(name)), markSeparator), func(path string) bool { return path == "" })
}

// Unmark removes the mark, if there is one.
func (l Location) Unmark(name string) error {
	if l.GitDir == "" {
		return nil
	}
	return disk.Remove(l.markFile(name))
}
