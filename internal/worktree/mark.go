package worktree

import (
	"os"
	"path/filepath"

	"ckpt/internal/disk"
)

// A mark is a file in the shared git folder that holds the project's path, and so shows when the
// repository has moved. Each store has its own, under a name of its choice.

func (l Location) markFile(name string) string { return filepath.Join(l.commonDir(), "ckpt-"+name) }

// Mark records where the repository is now. Outside git it does nothing.
func (l Location) Mark(name string) error {
	if l.GitDir == "" {
		return nil
	}
	return os.WriteFile(l.markFile(name), []byte(l.Project+"\n"), 0o666)
}

// Marked returns the project's path when the repository was last marked, or "".
func (l Location) Marked(name string) string {
	if l.GitDir == "" {
		return ""
	}
	return readLine(l.markFile(name))
}

// Unmark removes the mark, if there is one.
func (l Location) Unmark(name string) error {
	if l.GitDir == "" {
		return nil
	}
	return disk.Remove(l.markFile(name))
}
