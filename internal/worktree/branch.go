package worktree

import (
	"path/filepath"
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

// Tip returns the commit that a branch is at, or "" if git's files show no such branch.
func (l Location) Tip(branch string) string {
	if !filepath.IsLocal(branch) {
		return ""
	}
	return tipOf(l.CommonDir(), branch)
}

// FormerNames returns the names that a branch had before, and that no branch has now.
func (l Location) FormerNames(branch string) (former []string) {
	for entry := range strings.Lines(l.reflog("refs/heads/"+branch, time.Time{})) {
		if _, names, renamed := strings.Cut(entry, "\tBranch: renamed refs/heads/"); renamed {
			if name, _, _ := strings.Cut(names, " "); filepath.IsLocal(name) && l.Tip(name) == "" {
				former = append(former, name)
			}
		}
	}
	return former
}

// NeverAt reports whether a branch was made here, not to follow a remote's, and has not been at a commit since.
func (l Location) NeverAt(branch, commit string) bool {
	log := l.reflog("refs/heads/"+branch, time.Time{})
	first, _, _ := strings.Cut(log, "\n")
	_, from, made := strings.Cut(first, "\tbranch: Created from ")
	return made && !strings.HasSuffix(from, "/"+branch) && !strings.Contains(log, commit)
}
