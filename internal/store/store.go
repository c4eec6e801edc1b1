// Package store keeps checkpoints, notes and sessions. Blobs are the truth; SQLite is an index of
// them that can be rebuilt. Any number of processes may use one store at a time.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
	"ckpt/internal/store/search"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
	"ckpt/internal/sys/disk"
)

// The errors that callers tell apart.
var (
	ErrNotFound  = storeerr.ErrNotFound
	ErrConflict  = storeerr.ErrConflict
	ErrAmbiguous = storeerr.ErrAmbiguous
	ErrNewer     = storeerr.ErrNewer
	ErrDamaged   = storeerr.ErrDamaged
	ErrForgotten = storeerr.ErrForgotten
	ErrBusy      = storeerr.ErrBusy
	ErrKey       = storeerr.ErrKey
	ErrPlain     = storeerr.ErrPlain
)

const defaultLockTimeout = 5 * time.Second

// Options says where a store is and how to use it.
type Options struct {
	Dir string
	// Encrypt makes a new store encrypted and refuses a plain one. An encrypted store stays so without it.
	Encrypt bool
	// Key is called only for an encrypted store; create allows it to make a key that does not exist.
	Key         func(create bool) ([]byte, error)
	LockTimeout time.Duration
	Now         func() time.Time
	// OnDamage is told of each fault that the store passed over or mended by itself.
	OnDamage func(error)
}

// Store is an open store. One goroutine may use it at a time. It may be kept open for long: it holds
// no lock between calls, and follows a rebuild or conversion made by another process.
type Store struct {
	opts   Options
	dir    *layout.Dir
	blobs  blob.Folder
	index  index.Index
	search *search.Index
	// unwritable is why the index on disk cannot be used, while one in memory takes its place.
	unwritable    error
	inMemorySince time.Time
	// partial says that the index is being rebuilt and does not hold all checkpoints yet.
	partial bool
	// listed has the names of the checkpoints' blobs meanwhile.
	listed []string
	// inUse is set during a call, so that the calls which it makes share its lock.
	inUse bool
	// openCode counts the results of OpenCode that are not closed yet.
	openCode int
}

// Open opens the store, creating it if need be, and rebuilds an index that is missing or corrupt.
func Open(opts Options) (*Store, error) {
	s, err := prepare(opts)
	if err == nil {
		if err = s.use(func() error { return nil }); err != nil {
			_ = s.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open store %s: %w", opts.Dir, err)
	}
	return s, nil
}

func prepare(opts Options) (*Store, error) {
	dir, err := filepath.Abs(opts.Dir)
	if err != nil {
		return nil, err
	}
	opts.Dir, opts.LockTimeout = dir, cmp.Or(opts.LockTimeout, defaultLockTimeout)
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.OnDamage == nil {
		opts.OnDamage = func(error) {}
	}
	folder, err := layout.Open(dir, opts.Key, opts.LockTimeout)
	return &Store{opts: opts, dir: folder}, err
}

// Close releases the store. It syncs nothing: all that was acknowledged is on disk already.
func (s *Store) Close() error {
	err := errors.Join(s.index.Close(), s.search.Close())
	s.index, s.search, s.unwritable, s.listed = index.Index{}, nil, nil, nil
	return err
}

// Rest closes the databases until the next call, if open ones would keep other processes from converting,
// rebuilding or removing the store. A process that lives long calls it before it waits.
func (s *Store) Rest() {
	if disk.OpenFilesStay {
		_ = s.Close()
	}
}

// Encrypted reports whether the store was encrypted at the time of the last call.
func (s *Store) Encrypted() bool { return s.blobs.Encrypted() }

// use runs one call under the shared lock. If a database turns out to be missing or corrupt, it is
// replaced and work runs again, so work must be safe to repeat.
func (s *Store) use(work func() error) error {
	if s.inUse {
		return work()
	}
	s.inUse = true
	defer func() { s.inUse = false }()
	connected := func() error {
		if err := s.connect(); err != nil {
			return err
		}
		return work()
	}
	err := s.shared(connected)
	// The folder, the index and the search index can each need attention once.
	for range 3 {
		var broken *sqlite.BrokenError
		if !errors.As(err, &broken) {
			break
		}
		if err = s.rebuild(broken); err == nil {
			err = s.shared(connected)
		}
	}
	return err
}

// shared does not wait with its files open: the lock's holder may be waiting to replace them.
func (s *Store) shared(work func() error) error {
	if ran, err := s.dir.TryShared(work); ran {
		return err
	}
	s.Rest()
	return s.dir.Shared(work)
}

// get is use for work that has a result.
func get[T any](s *Store, work func() (T, error)) (result T, err error) {
	err = s.use(func() error {
		result, err = work()
		return err
	})
	return result, err
}

// write runs work in one immediate transaction.
func (s *Store) write(work func() error) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	return s.index.Write(work)
}

// CannotWrite reports whether an error comes from a full disk or a store that is read-only.
func CannotWrite(err error) bool { return sqlite.CannotWrite(err) }

// Exists reports whether a store has been made in dir.
func Exists(dir string) bool { return layout.Exists(dir) }

// Files returns patterns, for fs.Glob, of every file that a store keeps in its folder.
func Files() []string { return layout.Files() }

// Folders returns patterns of the folders that hold Files, the inner ones first.
func Folders() []string { return layout.Folders() }

// writeDurably is write for what no transcript can bring back: the rows too outlast a power cut.
func (s *Store) writeDurably(work func() error) error {
	if s.unwritable != nil {
		return s.unwritable
	}
	return s.index.WriteDurably(work)
}

// records gives the blobs and the index as they are during one call.
func (s *Store) records() records.Records {
	return records.Records{Blobs: s.blobs, Index: &s.index, ReadOnly: s.unwritable != nil, OnDamage: s.opts.OnDamage}
}
