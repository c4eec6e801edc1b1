package worktree

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// scratchPrefix starts the name of all that NewScratch clears away once it is old.
const scratchPrefix = "git-"

// NewScratch makes a temporary folder inside dir, and removes those that killed processes left there.
func NewScratch(dir string) (string, error) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		life := time.Hour
		if strings.HasPrefix(entry.Name(), MemoPrefix) {
			life = 30 * 24 * time.Hour
		}
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > life {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(Resolve(dir), scratchPrefix)
}

// MemoPrefix starts the names of the scratch files that outlast a process.
const MemoPrefix = scratchPrefix + "converted-"
