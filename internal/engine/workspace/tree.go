package workspace

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/worktree"
)

// WrittenAfter reports whether a file was written, or deleted, after a moment. A date in the
// future says nothing.
func (ws *Workspace) WrittenAfter(moment time.Time, name string) bool {
	modified := ws.Location.Modified(name)
	return modified.After(moment) && !modified.After(ws.Now())
}

// IsNote tells the project's notes, trackers and handoffs from its code. ckpt follows them by other
// means, and its own exports are written just after a checkpoint.
func (ws *Workspace) IsNote(name string) bool {
	return ws.Config.Files.Match(ws.Location.Tree, name) || slices.ContainsFunc(formats.Names(), func(format string) bool {
		usual := formats.Format(format).Path(checkpoint.Meta{})
		return name == usual || path.Dir(usual) != "." && path.Dir(name) == path.Dir(usual)
	})
}

// InTree returns a file's path relative to the work tree, or its absolute path if it is outside.
func (ws *Workspace) InTree(path string) string {
	if name, inside := ws.Location.Relative(path); inside {
		return filepath.FromSlash(name)
	}
	path, _ = filepath.Abs(path)
	return path
}

// GitOptions are the environment and the scratch folder for git.
func (ws *Workspace) GitOptions() worktree.Options {
	return worktree.Options{Env: ws.Env, Scratch: filepath.Join(ws.Paths.Store, "scratch")}
}

// ErrHomeTree keeps a repository of dotfiles from swallowing all that the user owns.
var ErrHomeTree = errors.New("the work tree is the home folder, of which ckpt takes no snapshots; give the project a repository of its own")

// AtHome reports whether the work tree is the home folder.
func (ws *Workspace) AtHome() bool {
	home, err := filepath.EvalSymlinks(ws.Env.Home())
	return err == nil && home == ws.Location.Tree
}

// StoreTag keeps apart the marks of stores that share a repository.
func (ws *Workspace) StoreTag() string { return fmt.Sprintf("%08x", uint32(HashText(ws.Paths.Store))) }
