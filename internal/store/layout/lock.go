package layout

import (
	"errors"
	"io/fs"
	"time"

	"github.com/gofrs/flock"

	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
	"ckpt/internal/sys/disk"
)

const (
	lockPoll = 2 * time.Millisecond

	mainLockFile    = "store.lock"
	gateLockFile    = "gate.lock"
	convertLockFile = "convert.lock"
	codeLockFile    = "code.lock"
	projectLockFile = "projects.lock"
)

// Lock is a lock between processes. The operating system releases it when its holder dies.
// Waiting for it ends in ErrBusy.
type Lock struct {
	file    *flock.Flock
	timeout time.Duration
}

func (d *Dir) lock(name string) *Lock { return &Lock{flock.New(d.path(name)), d.timeout} }

// CodeLock is shared while code is read or added, and exclusive while some is removed.
func (d *Dir) CodeLock() *Lock { return d.lock(codeLockFile) }

// ProjectLock is held while the owner of a path changes.
func (d *Dir) ProjectLock() *Lock { return d.lock(projectLockFile) }

// ConversionLock is held during a Conversion.
func (d *Dir) ConversionLock() *Lock { return d.lock(convertLockFile) }

// Shared runs work while no process replaces the store's files.
func (d *Dir) Shared(work func() error) error {
	err := d.gate.Shared(d.main.Share)
	// A copy on a read-only medium may lack the lock files, and needs none.
	if err != nil && (!sqlite.CannotWrite(err) || errors.Is(err, fs.ErrPermission) && disk.Exists(d.main.file.Path())) {
		return err
	}
	defer d.main.Release()
	return work()
}

// TryShared is Shared that does not wait, and reports whether work ran.
func (d *Dir) TryShared(work func() error) (ran bool, err error) {
	if open, _ := d.gate.file.TryRLock(); open {
		ran, _ = d.main.file.TryRLock()
		d.gate.Release()
	}
	if !ran {
		return false, nil
	}
	defer d.main.Release()
	return true, work()
}

// Exclusive runs work while no other process uses the store.
func (d *Dir) Exclusive(work func() error) error {
	return d.gate.Exclusive(func() error { return d.main.Exclusive(work) })
}

// Share takes the lock, with other sharers, until Release.
func (l *Lock) Share() error { return l.wait(l.file.TryRLock) }

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Unlock() }

// Shared runs work while it shares the lock.
func (l *Lock) Shared(work func() error) error { return l.holding(l.file.TryRLock, work) }

// Exclusive runs work while it alone holds the lock.
func (l *Lock) Exclusive(work func() error) error { return l.holding(l.file.TryLock, work) }

func (l *Lock) holding(try func() (bool, error), work func() error) error {
	if err := l.wait(try); err != nil {
		return err
	}
	defer l.Release()
	return work()
}

func (l *Lock) wait(try func() (bool, error)) error {
	for start := time.Now(); ; time.Sleep(lockPoll) {
		if locked, err := try(); locked || err != nil {
			return err
		}
		if time.Since(start) > l.timeout {
			return storeerr.ErrBusy
		}
	}
}
