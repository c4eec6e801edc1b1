// Package oneshot puts one question at a time to a model, through a client or the user's own
// program, and keeps account of what that costs.
package oneshot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"ckpt/config"
	"ckpt/internal/policy"
	"ckpt/internal/sys/atomicfile"
)

// The names in the store's run folder.
const lockFile, spendingFile, callFolder = "writer.lock", "writer.json", "ckpt-writer"

// Files lists what this package keeps in the store's run folder.
func Files() []string { return []string{lockFile, spendingFile, callFolder, atomicfile.TempPattern} }

// Desk is the right to make calls, which one process has at a time.
type Desk struct {
	Spending policy.Spending

	paths config.Paths
	now   func() time.Time
	lock  *flock.Flock
}

// Open waits for another process's call to end. The caller must Close the desk.
func Open(ctx context.Context, paths config.Paths, now func() time.Time) (*Desk, error) {
	const poll = 50 * time.Millisecond
	if err := os.MkdirAll(paths.Run(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(paths.Run(), lockFile))
	if _, err := lock.TryLockContext(ctx, poll); err != nil {
		return nil, fmt.Errorf("wait for the writer's other call: %w", err)
	}
	return &Desk{Spending: Spent(paths, now()), paths: paths, now: now, lock: lock}, nil
}

// Close lets the next process in.
func (d *Desk) Close() { _ = d.lock.Close() }

// Spent returns the store's account. One that cannot be read is empty.
func Spent(paths config.Paths, now time.Time) (spending policy.Spending) {
	if data, err := os.ReadFile(filepath.Join(paths.Run(), spendingFile)); err == nil {
		_ = json.Unmarshal(data, &spending)
	}
	return spending.On(now)
}

// Note records why a brief was not written, and returns that reason.
func (d *Desk) Note(reason error) error {
	d.Spending.LastError, d.Spending.LastErrorAt = reason.Error(), d.now()
	return errors.Join(reason, d.save())
}

func (d *Desk) save() error {
	data, err := json.Marshal(d.Spending)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(d.paths.Run(), spendingFile), data, 0o600)
}
