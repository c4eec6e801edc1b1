package snapshot

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/worktree"
)

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// folders remembers which parents of a path are real folders.
type folders struct {
	root      string
	obstacles map[string]string
}

// obstacle returns the file or link that stands where a folder of name belongs, or "".
func (f *folders) obstacle(name string) string {
	dir := path.Dir(name)
	if dir == "." {
		return ""
	}
	obstacle, known := f.obstacles[dir]
	if known {
		return obstacle
	}
	if obstacle = f.obstacle(dir); obstacle == "" {
		if info, err := os.Lstat(filepath.Join(f.root, dir)); err == nil && !info.IsDir() {
			obstacle = dir
		}
	}
	if f.obstacles == nil {
		f.obstacles = map[string]string{}
	}
	f.obstacles[dir] = obstacle
	return obstacle
}

// omissions finds the reason that a path, or a folder above it, was left out.
type omissions map[string]string

func omitted(leftOut ...[]checkpoint.LeftOut) omissions {
	reasons := omissions{}
	for _, list := range leftOut {
		for _, one := range list {
			reasons[strings.TrimSuffix(one.Path, "/")] = one.Reason
		}
	}
	return reasons
}

// covering returns omissions whose reasons are their own paths.
func covering(names []string) omissions {
	reasons := make(omissions, len(names))
	for _, name := range names {
		reasons[strings.TrimSuffix(name, "/")] = name
	}
	return reasons
}

func (o omissions) reason(name string) string {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if reason := o[name]; reason != "" {
			return reason
		}
	}
	return ""
}

// Unstaged returns a test for the files that differ from the index or are untracked.
func Unstaged(ctx context.Context, r *worktree.Repo) (func(name string) bool, error) {
	lines, err := r.Status(ctx)
	states := omissions{}
	for _, line := range lines {
		if line[1] != ' ' { // "XY <path>", where Y is the work tree's side
			states[strings.TrimSuffix(line[3:], "/")] = line[:2]
		}
	}
	return func(name string) bool { return states.reason(name) != "" }, err
}
