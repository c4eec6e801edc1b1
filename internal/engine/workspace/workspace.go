// Package workspace is what every use of ckpt stands on: the settings, the work tree, the redactor, the clock
// and the store, which is opened when it is first needed.
package workspace

import (
	"errors"
	"hash/fnv"
	"slices"
	"strings"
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

// Options is what an interface gives the workspace.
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

// Workspace is a view of one store for one work tree and route. It is not safe for concurrent use.
type Workspace struct {
	Options
	Config config.Config
	// Problems are the settings that could not be used. None of them is config.Unsafe.
	Problems config.Problems
	Location worktree.Location
	Place    checkpoint.Place

	Redactor *redact.Redactor
	shared   *connection
	// recognised says that the workspace has checked whose its paths are.
	recognised bool
	// visiting says that the workspace is for the place of a stored session, where another project may be by now.
	visiting bool
}

// connection is the store that workspaces for several work trees have in common.
type connection struct {
	store *store.Store
	// busy says that a caller with a deadline has spent its one wait for another writer.
	busy bool
	// replying says that a hook has yet to reply, and chores are what waits for that.
	replying bool
	chores   []func()
	// saves are the checkpoints whose upkeep is still to be done.
	saves  []Saved
	status gitStatus
}

// New returns a workspace for the work tree that holds dir, or for none if dir is empty.
// It opens the store only when that is needed.
func New(options Options, dir string) (*Workspace, error) {
	return (&Workspace{Options: options, shared: &connection{}}).For(dir, options.Env)
}

// For returns a workspace on the same open store for another folder and environment.
func (ws *Workspace) For(dir string, env config.Environ) (*Workspace, error) {
	return ws.Amid(dir, env)
}

// Amid is For that also heeds the opt-outs and patterns of more folders.
func (ws *Workspace) Amid(dir string, env config.Environ, more ...string) (*Workspace, error) {
	other := &Workspace{Options: ws.Options, shared: ws.shared}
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
	other.Config, other.Problems = config.Load(ws.Paths, folders, env, formats.Names())
	if err := unsafe(other.Problems); err != nil {
		return nil, err
	}
	other.Place = checkpoint.Place{Project: other.Location.Project, Tree: other.Location.Tree, Route: other.Config.Route}
	var err error
	other.Redactor, err = redact.New(other.Config.RedactPatterns)
	return other, err
}

// Clean removes secrets and terminal control sequences from text.
func (ws *Workspace) Clean(text string) string { return ws.Redactor.Clean(text) }

// Rest is for a process that is about to wait; see store.Store.Rest.
func (ws *Workspace) Rest() {
	if db := ws.shared.store; db != nil {
		db.Rest()
	}
}

// Close closes the store, for every workspace that shares it. A later call opens it again.
func (ws *Workspace) Close() error {
	db := ws.shared.store
	if ws.shared.store = nil; db == nil {
		return nil
	}
	return db.Close()
}

// Store opens the store if need be, and makes sure that what it has under this path is this project's.
func (ws *Workspace) Store() (*store.Store, error) {
	var err error
	if ws.shared.store == nil {
		ws.shared.store, err = store.Open(ws.storeOptions())
	}
	// A hook checks only when a session starts.
	if err == nil && !ws.recognised && ws.ReadUntil.IsZero() {
		err = ws.Recognise(ws.shared.store, false)
		ws.recognised = err == nil
	}
	return ws.shared.store, err
}

// Opened returns the store to a caller that knows it to be open.
func (ws *Workspace) Opened() *store.Store { return ws.shared.store }

// Apart returns a copy with a connection of its own, for another goroutine.
func (ws *Workspace) Apart() *Workspace {
	apart := *ws
	apart.shared = &connection{}
	return &apart
}

// Commit stores a change. A caller with a deadline waits for another writer only once.
func (ws *Workspace) Commit(change store.Change) error {
	if ws.shared.busy {
		return store.ErrBusy
	}
	err := ws.shared.store.Commit(change)
	ws.shared.busy = errors.Is(err, store.ErrBusy) && !ws.ReadUntil.IsZero()
	if err == nil && change.Checkpoint != nil {
		ws.shared.saves = append(ws.shared.saves, Saved{change.Checkpoint.Meta, ws})
	}
	return err
}

// Saved is a checkpoint that was just committed, and the workspace whose settings apply to it.
type Saved struct {
	checkpoint.Meta
	In *Workspace
}

// TakeSaves returns the checkpoints that were committed on this connection since it was last called.
func (ws *Workspace) TakeSaves() []Saved {
	saves := ws.shared.saves
	ws.shared.saves = nil
	return saves
}

// DeferChores makes AfterReply keep its chores until the returned function is called.
func (ws *Workspace) DeferChores() (run func()) {
	ws.shared.replying = true
	return func() {
		chores := ws.shared.chores
		ws.shared.replying, ws.shared.chores = false, nil
		for _, chore := range chores {
			chore()
		}
	}
}

func (ws *Workspace) storeOptions() store.Options {
	return store.Options{
		Dir:         ws.Paths.Store,
		Encrypt:     ws.Config.Encryption.Enabled,
		Key:         keys.Source(ws.Paths.Store, ws.Config.Encryption.KeyFile),
		LockTimeout: ws.LockTimeout,
		Now:         ws.Now,
		OnDamage:    ws.Warn,
	}
}

// Warn passes on a failure that the work in hand can go on without.
func (ws *Workspace) Warn(err error) {
	if err != nil {
		ws.Report(err)
	}
}

// Optional turns "not found" into a nil result.
func Optional[T any](value *T, err error) (*T, error) {
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return value, err
}

// HashText hashes texts without their outer white space. The hashes are stored, so it must not change.
func HashText(parts ...string) uint64 {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(strings.TrimSpace(part)))
		_, _ = hash.Write([]byte{0})
	}
	return hash.Sum64()
}

// NotLater keeps a date from a file from outranking all the work that is yet to be done.
func (ws *Workspace) NotLater(when time.Time) time.Time {
	if now := ws.Now(); when.After(now) {
		return now
	}
	return when
}

// QuotaKnown is false while a setting is faulty: a mistyped limit must not make the default one remove anything.
func (ws *Workspace) QuotaKnown() bool {
	return ws.Problems.Between(config.Invalid, config.Invalid) == nil
}

// LatestOf returns the latest of at least one time.
func LatestOf(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// AfterReply does a chore now or, in a hook, once the reply has been sent.
func (ws *Workspace) AfterReply(chore func()) {
	if ws.shared.replying {
		ws.shared.chores = append(ws.shared.chores, chore)
	} else {
		chore()
	}
}
