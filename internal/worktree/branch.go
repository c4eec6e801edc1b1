package worktree

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// PausedBranch returns the branch that HEAD goes back to when a rebase or a bisection ends, or "".
func (l Location) PausedBranch() string {
	if l.GitDir == "" {
		return ""
	}
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name"} {
		if branch, found := strings.CutPrefix(ReadLine(filepath.Join(l.GitDir, file)), "refs/heads/"); found {
			return branch
		}
	}
	if start := ReadLine(filepath.Join(l.GitDir, "BISECT_START")); ObjectID(start) == "" {
		return start
	}
	return ""
}

// FormerNames returns the names that a branch had before, and that no branch has now.
func (l Location) FormerNames(branch string) (former []string) {
	for entry := range strings.Lines(l.reflog(branch)) {
		if _, names, renamed := strings.Cut(entry, "\tBranch: renamed refs/heads/"); renamed {
			if name, _, _ := strings.Cut(names, " "); filepath.IsLocal(name) && tipOf(l.CommonDir(), name) == "" {
				former = append(former, name)
			}
		}
	}
	return former
}

// NeverAt reports whether a branch was made here, not to follow a remote's, and has not been at a commit since.
func (l Location) NeverAt(branch, commit string) bool {
	log := l.reflog(branch)
	first, _, _ := strings.Cut(log, "\n")
	_, from, made := strings.Cut(first, "\tbranch: Created from ")
	return made && !strings.HasSuffix(from, "/"+branch) && !strings.Contains(log, commit)
}

// reflog returns a branch's latest entries, or "" where git keeps no such file.
func (l Location) reflog(branch string) string {
	const latest = 64 << 10
	if l.GitDir == "" || !filepath.IsLocal(branch) {
		return ""
	}
	return readEnd(filepath.Join(l.CommonDir(), "logs", "refs", "heads", branch), latest)
}

// readEnd returns up to so many of a regular file's last bytes.
func readEnd(path string, size int64) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-size, 0), size))
	return string(data)
}
