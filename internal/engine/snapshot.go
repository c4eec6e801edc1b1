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
	"ckpt/internal/store"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

const (
	// patientLimit bounds a snapshot that no hook is waiting for.
	patientLimit = 30 * time.Second
	// maxListed is how many left-out files a checkpoint names. Its manifest has them all.
	maxListed = 50
	// A snapshot borrows the committed files if more of them than this are not in the store yet.
	quickFiles = 1000
	quickBytes = 8 << 20
)

// repository is a work tree together with the store's code.
type repository struct {
	*worktree.Repo
	pool *store.Code
}

func (r *repository) Close() {
	r.Repo.Close()
	r.pool.Close()
}

func (e *Engine) gitOptions() worktree.Options {
	return worktree.Options{Env: e.Env, Scratch: filepath.Join(e.Paths.Store, "scratch")}
}

// openRepo prepares to take and read snapshots. Given the tree of one, it can do without the repository.
func (e *Engine) openRepo(at worktree.Location, tree string) (*repository, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	pool, err := db.OpenCode()
	if err != nil {
		return nil, err
	}
	options := e.gitOptions()
	options.Pool, options.StandIn = pool.Pool, objects.FormatOf(tree)
	repo, err := worktree.Open(at, options)
	if err != nil {
		pool.Close()
		return nil, err
	}
	return &repository{repo, pool}, nil
}

// codeState returns where HEAD is, or nil outside a repository. It starts git only where git's files do not tell.
func (e *Engine) codeState() *checkpoint.Code {
	repo, err := worktree.Open(e.Location, e.gitOptions())
	if err != nil {
		return nil
	}
	defer repo.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second/2)
	defer cancel()
	branch, head := repo.AskHead(ctx)
	return &checkpoint.Code{Branch: e.Clean(branch), Head: head}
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

// present reads the files as they are now. With keep, what it reads goes into the store.
func (e *Engine) present(ctx context.Context, repo *repository, keep bool) (worktree.Snapshot, error) {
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
		Keep:        keep,
	})
}

// isSecret tells a credential from a span that was only marked as private.
func isSecret(found redact.Finding) bool { return found.Rule != "private" }

// capture is a snapshot that belongs to no checkpoint yet.
type capture struct {
	worktree.Snapshot
	repo *repository
	code checkpoint.Code
	// details is the id of the snapshot's details, once it is written.
	details string
}

// capture takes a snapshot, of a work tree that may have lost its repository if like is the tree of an earlier one.
// The caller writes it, gives it to a checkpoint, and closes its repo.
func (e *Engine) capture(ctx context.Context, like string) (*capture, error) {
	repo, err := e.openRepo(e.Location, like)
	if err != nil {
		return nil, err
	}
	c := &capture{repo: repo}
	branch, head := repo.AskHead(ctx)
	if c.Snapshot, err = e.present(ctx, repo, true); err != nil {
		repo.Close()
		return nil, err
	}
	c.code = checkpoint.Code{Branch: e.Clean(branch), Head: head, Tree: c.Tree}
	for _, file := range c.LeftOut[:min(len(c.LeftOut), maxListed)] {
		c.code.LeftOut = append(c.code.LeftOut, checkpoint.LeftOut{Path: e.Clean(file.Path), Reason: file.Reason})
	}
	return c, nil
}

// captureAndWrite takes a snapshot and writes it. In between, study says which files' permissions matter.
func (e *Engine) captureAndWrite(ctx context.Context, study func(*capture) (exact func(string) bool, err error)) (*capture, error) {
	c, err := e.capture(ctx, "")
	if err != nil {
		return nil, err
	}
	exact, err := study(c)
	if err == nil {
		err = e.write(ctx, c, exact)
	}
	if err != nil {
		c.repo.Close()
		return nil, err
	}
	return c, nil
}

// write puts a capture on disk, with the permissions of the files for which exact is true.
func (e *Engine) write(ctx context.Context, c *capture, exact func(name string) bool) (err error) {
	c.repo.NoteModes(&c.Snapshot, exact)
	if c.details, err = c.repo.KeepDetails(c.Snapshot); err != nil {
		return err
	}
	limit := worktree.Limit{Files: quickFiles, Bytes: quickBytes}
	if room := e.roomForCommitted(); room > 0 {
		limit.Bytes = min(limit.Bytes, room)
	}
	if err = c.repo.Keep(ctx, c.Tree, limit); errors.Is(err, worktree.ErrTooMuch) {
		err = c.repo.Borrow(ctx, c.Tree, c.code.Head)
	}
	return err
}

// keep gives a capture that has been written to a checkpoint that has been committed, with the
// commands that it guards against.
func (e *Engine) keep(c *capture, id string, commands ...command) error {
	return e.updateManifest(id, func(m *manifest) {
		m.Tree, m.LeftOut, m.Details, m.Missed = c.Tree, c.LeftOut, c.details, ""
		m.borrows = !c.repo.pool.Has(c.Tree)
		for _, one := range commands {
			m.add(one)
		}
	})
}

// storeTag keeps apart the marks of stores that share a repository.
func (e *Engine) storeTag() string { return fmt.Sprintf("%08x", uint32(hashText(e.Paths.Store))) }
