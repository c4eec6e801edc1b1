package worktree

import (
	"os"
	"path/filepath"
	"slices"
)

// Around lists the folders whose settings bear on work in dir: the root of its work tree, then the folders
// from dir upward, those above the repository, and the roots of the repository's other work trees.
func Around(dir string) []string { return Locate(dir).Around(dir) }

// Around is the function of that name, for a dir that has been located.
func (l Location) Around(dir string) []string {
	folders := []string{l.Tree}
	add := func(folder string) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	for _, folder := range []string{Resolve(dir), l.Project} {
		for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			add(folder)
		}
	}
	if l.GitDir == "" {
		return folders
	}
	linked := filepath.Join(l.CommonDir(), "worktrees")
	entries, _ := os.ReadDir(linked)
	for _, entry := range entries {
		own := filepath.Join(linked, entry.Name())
		if link := ReadLine(filepath.Join(own, "gitdir")); link != "" {
			add(filepath.Dir(ResolveFrom(own, link)))
		}
	}
	return folders
}
