package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"ckpt/internal/store/sqlite"
	"ckpt/internal/sys/disk"
)

const (
	lockPoll = 2 * time.Millisecond

	mainLockFile    = "store.lock"
	gateLockFile    = "gate.lock"
	convertLockFile = "convert.lock"
	codeLockFile    = "code.lock"
)

// storeLock is shared by every call, and exclusive while files are replaced under SQLite's feet.
// The operating system releases it when its holder dies.
type storeLock struct {
	main *flock.Flock
	// gate is held by whoever waits for exclusive use, or a stream of calls would starve it.
	gate    *flock.Flock
	timeout time.Duration
}

func newStoreLock(dir string, timeout time.Duration) *storeLock {
	return &storeLock{flock.New(filepath.Join(dir, mainLockFile)), flock.New(filepath.Join(dir, gateLockFile)), timeout}
}

func (l *storeLock) shared(work func() error) error {
	err := l.holding(l.gate, l.gate.TryRLock, func() error { return l.wait(l.main.TryRLock) })
	// A copy on a read-only medium may lack the lock files, and needs none.
	if err != nil && (!sqlite.CannotWrite(err) || errors.Is(err, fs.ErrPermission) && disk.Exists(l.main.Path())) {
		return err
	}
	defer func() { _ = l.main.Unlock() }()
	return work()
}

func (l *storeLock) exclusive(work func() error) error {
	return l.holding(l.gate, l.gate.TryLock, func() error { return l.holding(l.main, l.main.TryLock, work) })
}

func (l *storeLock) holding(lock *flock.Flock, try func() (bool, error), work func() error) error {
	if err := l.wait(try); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()
	return work()
}

func (l *storeLock) wait(try func() (bool, error)) error {
	for start := time.Now(); ; time.Sleep(lockPoll) {
		if locked, err := try(); locked || err != nil {
			return err
		}
		if time.Since(start) > l.timeout {
			return ErrBusy
		}
	}
}
