package worktree

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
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

// BranchPast is what a branch's reflog tells of it. It is zero where git keeps no such file.
type BranchPast struct {
	// Made is when it was made here, unless it was made to follow a remote's branch.
	Made time.Time
	// FormerNames are those that it had before, and that no branch has now.
	FormerNames []string
}

// PastOf reads the latest entries of a branch's reflog.
func (l Location) PastOf(branch string) (past BranchPast) {
	const latest = 64 << 10
	if l.GitDir == "" || !filepath.IsLocal(branch) {
		return past
	}
	common := l.CommonDir()
	for entry := range strings.Lines(readEnd(filepath.Join(common, "logs", "refs", "heads", branch), latest)) {
		stamp, message, _ := strings.Cut(strings.TrimSpace(entry), "\t")
		if from, made := strings.CutPrefix(message, "branch: Created from "); made && !strings.HasSuffix(from, "/"+branch) {
			if fields := strings.Fields(stamp); len(fields) > 2 { // It ends with the seconds and the zone.
				seconds, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64)
				past.Made = time.Unix(seconds, 0)
			}
		} else if names, renamed := strings.CutPrefix(message, "Branch: renamed refs/heads/"); renamed {
			if name, _, _ := strings.Cut(names, " "); filepath.IsLocal(name) && tipOf(common, name) == "" {
				past.FormerNames = append(past.FormerNames, name)
			}
		}
	}
	return past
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
