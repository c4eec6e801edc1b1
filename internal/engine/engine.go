// Package engine is the only place that sequences work: it reads transcripts, saves, restores,
// recalls and prunes. The hook, the watcher, the CLI and the MCP server are doors to it.
package engine

import (
	"errors"
	"slices"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/redact"
	"ckpt/internal/store"
	"ckpt/internal/store/keys"
	"ckpt/internal/worktree"
)

// CommandLockTimeout is how long a command waits for another writer.
const CommandLockTimeout = 5 * time.Second

// Options is what a door gives the engine.
type Options struct {
	Paths config.Paths
	Env   config.Environ
	Now   func() time.Time
	// LockTimeout bounds each wait for another writer.
	LockTimeout time.Duration
	// ReadUntil, unless zero, is when to stop reading transcripts and go on with what has been read.
	ReadUntil time.Time
	// Report receives the failures that do not stop the work.
	Report func(error)
	// Background, if set, runs the snapshot of an explicit save, so that the save does not wait for git.
	Background func(work func())
}

// Engine works on one store for one work tree and route. It is not safe for concurrent use.
type Engine struct {
	Options
	Config config.Config
	// Problems are the settings that could not be used. None of them is config.Unsafe.
	Problems config.Problems
	Location worktree.Location
	Place    checkpoint.Place

	redactor *redact.Redactor
	shared   *connection
	// recognised says that the engine has checked whose its paths are.
	recognised bool
	// visiting says that the engine is for the place of a stored session, where another project may be by now.
	visiting bool
}

// connection is the store that engines for several work trees have in common.
type connection struct {
	store *store.Store
	// busy says that a caller with a deadline has spent its one wait for another writer.
	busy bool
	// replying says that a hook has yet to reply, and chores are what waits for that.
	replying bool
	chores   []func()
	// saves are the checkpoints whose upkeep is still to be done.
	saves []Saved
}

// New returns an engine for the work tree that holds dir, or for none if dir is empty.
// It opens the store only when that is needed.
func New(options Options, dir string) (*Engine, error) {
	return (&Engine{Options: options, shared: &connection{}}).For(dir, options.Env)
}

// For returns an engine on the same open store for another folder and environment.
func (e *Engine) For(dir string, env config.Environ) (*Engine, error) { return e.amid(dir, env) }

// amid is For that also heeds the opt-outs and patterns of more folders.
func (e *Engine) amid(dir string, env config.Environ, more ...string) (*Engine, error) {
	other := &Engine{Options: e.Options, shared: e.shared}
	other.Env = env
	var folders []string
	if dir != "" {
		other.Location = worktree.Locate(dir)
		folders = other.Location.Around(dir)
	}
	for _, extra := range more {
		if extra != "" && !slices.Contains(folders, extra) {
			folders = append(folders, slices.DeleteFunc(worktree.Around(extra), func(folder string) bool { return slices.Contains(folders, folder) })...)
		}
	}
	other.Config, other.Problems = config.Load(e.Paths, folders, env, formats.Names())
	if err := unsafe(other.Problems); err != nil {
		return nil, err
	}
	other.Place = checkpoint.Place{Project: other.Location.Project, Tree: other.Location.Tree, Route: other.Config.Route}
	var err error
	other.redactor, err = redact.New(other.Config.RedactPatterns)
	return other, err
}

// Clean removes secrets and terminal control sequences from text.
func (e *Engine) Clean(text string) string { return e.redactor.Clean(text) }

// Close closes the store, for every engine that shares it. A later call opens it again.
func (e *Engine) Close() error {
	db := e.shared.store
	if e.shared.store = nil; db == nil {
		return nil
	}
	return db.Close()
}

func (e *Engine) store() (*store.Store, error) {
	var err error
	if e.shared.store == nil {
		e.shared.store, err = store.Open(e.storeOptions())
	}
	// A hook checks only when a session starts.
	if err == nil && !e.recognised && e.ReadUntil.IsZero() {
		err = e.recognise(e.shared.store, false)
		e.recognised = err == nil
	}
	return e.shared.store, err
}

// opened returns the store to a caller that knows it to be open.
func (e *Engine) opened() *store.Store { return e.shared.store }

// Apart returns a copy with a connection of its own, for another goroutine.
func (e *Engine) Apart() *Engine {
	apart := *e
	apart.shared = &connection{}
	return &apart
}

// Commit stores a change. A caller with a deadline waits for another writer only once.
func (e *Engine) Commit(change store.Change) error {
	if e.shared.busy {
		return store.ErrBusy
	}
	err := e.shared.store.Commit(change)
	e.shared.busy = errors.Is(err, store.ErrBusy) && !e.ReadUntil.IsZero()
	if err == nil && change.Checkpoint != nil {
		e.shared.saves = append(e.shared.saves, Saved{change.Checkpoint.Meta, e})
	}
	return err
}

// Saved is a checkpoint that was just committed, and the workspace whose settings apply to it.
type Saved struct {
	checkpoint.Meta
	In *Engine
}

// TakeSaves returns the checkpoints that were committed on this connection since it was last called.
func (e *Engine) TakeSaves() []Saved {
	saves := e.shared.saves
	e.shared.saves = nil
	return saves
}

// DeferChores makes AfterReply keep its chores until the returned function is called.
func (e *Engine) DeferChores() (run func()) {
	e.shared.replying = true
	return func() {
		chores := e.shared.chores
		e.shared.replying, e.shared.chores = false, nil
		for _, chore := range chores {
			chore()
		}
	}
}

func (e *Engine) storeOptions() store.Options {
	return store.Options{
		Dir:         e.Paths.Store,
		Encrypt:     e.Config.Encryption.Enabled,
		Key:         keys.Source(e.Paths.Store, e.Config.Encryption.KeyFile),
		LockTimeout: e.LockTimeout,
		Now:         e.Now,
		OnDamage:    e.report,
	}
}

// report passes on a failure that the work in hand can go on without.
func (e *Engine) report(err error) {
	if err != nil {
		e.Report(err)
	}
}

// optional turns "not found" into a nil result.
func optional[T any](value *T, err error) (*T, error) {
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return value, err
}
