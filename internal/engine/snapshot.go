package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/redact"
	"ckpt/internal/worktree"
)

const (
	// patientLimit bounds a snapshot that no hook is waiting for.
	patientLimit = 30 * time.Second
	// maxListed is how many left-out files a checkpoint names. Its manifest has them all.
	maxListed = 50
)

// capture is a snapshot that belongs to no checkpoint yet.
type capture struct {
	worktree.Snapshot
	repo *worktree.Repo
	code checkpoint.Code
	base string
	// pack is set if the store is encrypted.
	pack []byte
}

// codeState returns where HEAD is, without starting git, or nil outside a repository.
func (e *Engine) codeState() *checkpoint.Code {
	if e.Location.GitDir == "" {
		return nil
	}
	branch, head := e.Location.Head()
	return &checkpoint.Code{Branch: e.Clean(branch), Head: head}
}

// openRepo prepares to run git. With apart, nothing that it does adds to the repository.
func (e *Engine) openRepo(at worktree.Location, apart bool) (*worktree.Repo, error) {
	return worktree.Open(at, worktree.Options{Env: e.Env, Scratch: filepath.Join(e.Paths.Store, "scratch"), Apart: apart})
}

// errHomeTree keeps a repository of dotfiles from swallowing all that the user owns.
var errHomeTree = errors.New("the work tree is the home folder, of which ckpt takes no snapshots; give the project a repository of its own")

func (e *Engine) atHome() bool {
	home, err := filepath.EvalSymlinks(e.Env.Home())
	return err == nil && home == e.Location.Tree
}

func (e *Engine) takesSnapshots() bool {
	return e.Config.Snapshot.Enabled && e.Location.GitDir != "" && !e.atHome()
}

// present takes a snapshot of the files as they are now.
func (e *Engine) present(ctx context.Context, repo *worktree.Repo) (worktree.Snapshot, error) {
	if e.atHome() {
		return worktree.Snapshot{}, errHomeTree
	}
	// A short value, such as the password of a local test database, is not worth losing the file for.
	const shortestKey = 20
	isKey := func(found redact.Finding) bool { return isSecret(found) && found.End-found.Start >= shortestKey }
	return repo.Take(ctx, worktree.Rules{
		MaxFileSize: int64(e.Config.Snapshot.MaxFileSize),
		Own:         slices.DeleteFunc([]string{e.Paths.Store, e.Config.Encryption.KeyFile}, func(path string) bool { return path == "" }),
		HasSecret:   func(text string) bool { return slices.ContainsFunc(e.redactor.Find(text), isKey) },
	})
}

// isSecret tells a credential from a span that was only marked as private.
func isSecret(found redact.Finding) bool { return found.Rule != "private" }

// capture takes a snapshot to be kept. The caller closes its repo.
func (e *Engine) capture(ctx context.Context) (*capture, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	c, encrypted := &capture{}, db.Encrypted()
	if c.repo, err = e.openRepo(e.Location, encrypted); err != nil {
		return nil, err
	}
	branch, head := c.repo.AskHead(ctx)
	if c.Snapshot, err = e.present(ctx, c.repo); err == nil && encrypted {
		c.base, c.pack, err = pack(ctx, c.repo, c.Tree, head)
	}
	if err != nil {
		c.repo.Close()
		return nil, err
	}
	c.code = checkpoint.Code{Branch: e.Clean(branch), Head: head, Tree: c.Tree}
	for _, file := range c.LeftOut[:min(len(c.LeftOut), maxListed)] {
		c.code.LeftOut = append(c.code.LeftOut, checkpoint.LeftOut{Path: e.Clean(file.Path), Reason: file.Reason})
	}
	return c, nil
}

// pack returns the tree of a commit, if there is one, and what a snapshot adds to it.
func pack(ctx context.Context, repo *worktree.Repo, tree, head string) (base string, data []byte, err error) {
	if base, err = repo.TreeOf(ctx, head); err == nil {
		data, err = repo.Pack(ctx, tree, base)
	}
	return base, data, err
}

// keep gives a snapshot to a checkpoint that has been committed.
func (e *Engine) keep(c *capture, id string) error {
	// A snapshot that was finished just in time is not to be lost for want of one more step.
	ctx, cancel := context.WithTimeout(context.Background(), patientLimit)
	defer cancel()
	if err := e.attach(id, manifest{Tree: c.Tree, LeftOut: c.LeftOut, Base: c.base}, c.pack); err != nil {
		return err
	}
	name := e.refFolder() + id
	switch {
	case c.pack == nil:
		return c.repo.Keep(ctx, name, c.Tree)
	case c.base == "":
		return c.repo.Release(ctx, []string{name})
	}
	// The pack is whole only with the committed files, which must outlive a rebase.
	return c.repo.Keep(ctx, name, c.base)
}

// storeTag keeps apart the refs and marks of stores that share a repository.
func (e *Engine) storeTag() string { return fmt.Sprintf("%08x", uint32(hashText(e.Paths.Store))) }

func (e *Engine) refFolder() string { return e.storeTag() + "/" }
