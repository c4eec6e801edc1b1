// Package snapshots takes snapshots of a work tree, ties them to checkpoints and keeps them within the quota.
package snapshots

import (
	"context"
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/redact"
	"ckpt/internal/store"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

const (
	// PatientLimit bounds a snapshot that no hook is waiting for.
	PatientLimit = 30 * time.Second
	// maxListed is how many left-out files a checkpoint names. Its manifest has them all.
	maxListed = 50
	// A snapshot borrows the committed files if more of them than this are not in the store yet.
	quickFiles = 1000
	quickBytes = 8 << 20
)

// Repository is a work tree together with the store's code.
type Repository struct {
	*worktree.Repo
	Pool *store.Code
}

// Close lets go of both.
func (r *Repository) Close() {
	r.Repo.Close()
	r.Pool.Close()
}

// OpenRepo prepares to take and read snapshots. Given the tree of one, it can do without the repository.
func OpenRepo(ws *workspace.Workspace, at worktree.Location, tree string) (*Repository, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	pool, err := db.OpenCode()
	if err != nil {
		return nil, err
	}
	options := ws.GitOptions()
	options.Pool, options.StandIn = pool.Pool, objects.FormatOf(tree)
	repo, err := worktree.Open(at, options)
	if err != nil {
		pool.Close()
		return nil, err
	}
	return &Repository{repo, pool}, nil
}

// CodeState returns where HEAD is, or nil outside a repository. It starts git only where git's files do not tell.
func CodeState(ws *workspace.Workspace) *checkpoint.Code {
	repo, err := worktree.Open(ws.Location, ws.GitOptions())
	if err != nil {
		return nil
	}
	defer repo.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second/2)
	defer cancel()
	branch, head := repo.AskHead(ctx)
	return &checkpoint.Code{Branch: ws.Clean(branch), Head: head}
}

// Enabled reports whether this work tree gets snapshots.
func Enabled(ws *workspace.Workspace) bool {
	return ws.Config.Snapshot.Enabled && ws.Location.GitDir != "" && !ws.AtHome()
}

// Present reads the files as they are now. With keep, what it reads goes into the store.
func Present(ctx context.Context, ws *workspace.Workspace, repo *Repository, keep bool) (snapshot.Snapshot, error) {
	if ws.AtHome() {
		return snapshot.Snapshot{}, workspace.ErrHomeTree
	}
	// A short value, such as the password of a local test database, is not worth losing the file for.
	const shortestKey = 20
	isKey := func(found redact.Finding) bool { return IsSecret(found) && found.End-found.Start >= shortestKey }
	return snapshot.Take(ctx, repo.Repo, snapshot.Rules{
		MaxFileSize: int64(ws.Config.Snapshot.MaxFileSize),
		Own:         slices.DeleteFunc([]string{ws.Paths.Store, ws.Config.Encryption.KeyFile}, func(path string) bool { return path == "" }),
		HasSecret:   func(text string) bool { return slices.ContainsFunc(ws.Redactor.Find(text), isKey) },
		Keep:        keep,
	})
}

// IsSecret tells a credential from a span that was only marked as private.
func IsSecret(found redact.Finding) bool { return found.Rule != "private" }

// Capture is a snapshot that belongs to no checkpoint yet.
type Capture struct {
	snapshot.Snapshot
	Repo *Repository
	Code checkpoint.Code
	// details is the id of the snapshot's details, once it is written.
	details string
}

// Take takes a snapshot, of a work tree that may have lost its repository if like is the tree of an earlier one.
// The caller writes it, gives it to a checkpoint, and closes its repo.
func Take(ctx context.Context, ws *workspace.Workspace, like string) (*Capture, error) {
	repo, err := OpenRepo(ws, ws.Location, like)
	if err != nil {
		return nil, err
	}
	c := &Capture{Repo: repo}
	branch, head := repo.AskHead(ctx)
	if c.Snapshot, err = Present(ctx, ws, repo, true); err != nil {
		repo.Close()
		return nil, err
	}
	c.Code = checkpoint.Code{Branch: ws.Clean(branch), Head: head, Tree: c.Tree}
	for _, file := range c.LeftOut[:min(len(c.LeftOut), maxListed)] {
		c.Code.LeftOut = append(c.Code.LeftOut, checkpoint.LeftOut{Path: ws.Clean(file.Path), Reason: file.Reason})
	}
	return c, nil
}

// CaptureAndWrite takes a snapshot and writes it. In between, study says which files' permissions matter.
func CaptureAndWrite(ctx context.Context, ws *workspace.Workspace, study func(*Capture) (exact func(string) bool, err error)) (*Capture, error) {
	c, err := Take(ctx, ws, "")
	if err != nil {
		return nil, err
	}
	exact, err := study(c)
	if err == nil {
		err = Write(ctx, ws, c, exact)
	}
	if err != nil {
		c.Repo.Close()
		return nil, err
	}
	return c, nil
}

// Write puts a capture on disk, with the permissions of the files for which exact is true.
func Write(ctx context.Context, ws *workspace.Workspace, c *Capture, exact func(name string) bool) (err error) {
	snapshot.NoteModes(c.Repo.Repo, &c.Snapshot, exact)
	if c.details, err = snapshot.KeepDetails(c.Repo.Repo, c.Snapshot); err != nil {
		return err
	}
	limit := snapshot.Limit{Files: quickFiles, Bytes: quickBytes}
	if room := roomForCommitted(ws); room > 0 {
		limit.Bytes = min(limit.Bytes, room)
	}
	if err = snapshot.Keep(ctx, c.Repo.Repo, c.Tree, limit); errors.Is(err, snapshot.ErrTooMuch) {
		err = snapshot.Borrow(ctx, c.Repo.Repo, c.Tree, c.Code.Head)
	}
	return err
}

// Keep gives a capture that has been written to a checkpoint that has been committed, with the
// commands that it guards against.
func Keep(ws *workspace.Workspace, c *Capture, id string, commands ...Command) error {
	return UpdateManifest(ws, id, func(m *Manifest) {
		m.Tree, m.LeftOut, m.Details, m.Missed = c.Tree, c.LeftOut, c.details, ""
		m.borrows = !c.Repo.Pool.Has(c.Tree)
		for _, one := range commands {
			m.Add(one)
		}
	})
}
