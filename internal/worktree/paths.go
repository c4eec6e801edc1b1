package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"ckpt/internal/store/objects"
)

// IsAbsent reports whether an error says that a path leads to no file.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}

// Relative returns git's name for a path of the file system, and whether that lies in the work tree.
func (l Location) Relative(typed string) (name string, inside bool) {
	typed, _ = filepath.Abs(typed)
	// A link is a file in its own right, unless it is the way into the tree.
	for _, resolved := range []string{filepath.Join(Resolve(filepath.Dir(typed)), filepath.Base(typed)), Resolve(typed)} {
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

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	rest, starts := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return dir == "." || starts && (rest == "" || rest[0] == '/')
}

// ShowPath quotes a name that could pass for something else, such as one with a line break.
func ShowPath(path string) string {
	if quoted := fmt.Sprintf("%q", path); len(quoted) != len(path)+len(`""`) {
		return quoted
	}
	return path
}

// Content returns the bytes of a file, or the target of a link.
func (l Location) Content(name, mode string) ([]byte, error) {
	if mode != objects.ModeLink {
		return os.ReadFile(l.Abs(name))
	}
	target, err := os.Readlink(l.Abs(name))
	return []byte(filepath.ToSlash(target)), err
}
