package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"ckpt/internal/checkpoint"
)

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}

// Relative returns git's name for a path of the file system, and whether that lies in the work tree.
func (l Location) Relative(typed string) (name string, inside bool) {
	typed, _ = filepath.Abs(typed)
	// A link is a file in its own right, unless it is the way into the tree.
	for _, resolved := range []string{filepath.Join(resolve(filepath.Dir(typed)), filepath.Base(typed)), resolve(typed)} {
		if name, err := filepath.Rel(l.Tree, resolved); err == nil && filepath.IsLocal(name) {
			return filepath.ToSlash(name), true
		}
	}
	return "", false
}

// Modified returns when a file was last written. For one that is gone, that is when its folder last changed.
func (l Location) Modified(name string) time.Time {
	for ; ; name = path.Dir(name) {
		if info, err := os.Lstat(filepath.Join(l.Tree, name)); err == nil {
			return info.ModTime()
		} else if name == path.Dir(name) {
			return time.Time{}
		}
	}
}

// within reports whether name is dir or lies below it.
func within(name, dir string) bool {
	rest, starts := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return dir == "." || starts && (rest == "" || rest[0] == '/')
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
