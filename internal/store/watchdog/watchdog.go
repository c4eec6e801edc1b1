// Package watchdog keeps one watcher to a store. The watcher holds a lock, which dies with it, and
// is signalled through files beside that lock.
package watchdog

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ckpt/config"
	"ckpt/internal/sys/process"
)

// The files in the store's run folder.
const (
	LockFile = "watch.lock"
	// WakeFile is written when sessions or checkpoints have changed.
	WakeFile = "wake"
	// StopFile is written to ask the watcher to leave.
	StopFile = "stop"
	beatFile = "heartbeat"
)

// Files lists the files in the run folder.
func Files() []string { return []string{WakeFile, StopFile, beatFile, LockFile} }

// BeatInterval is how often a healthy watcher renews its heartbeat.
const BeatInterval = 15 * time.Second

const (
	retryDelay = 10 * time.Millisecond
	// claimWait outlasts another process's look at the lock.
	claimWait = 300 * time.Millisecond
	stopWait  = 10 * time.Second
)

// ErrRunning means that the store already has a watcher.
var ErrRunning = errors.New("a watcher is already running for this store")

// Claim makes the caller the store's watcher until it calls release or dies.
func Claim(paths config.Paths) (release func() error, err error) {
	if err := os.MkdirAll(paths.Run(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(paths.Run(), LockFile))
	ctx, cancel := context.WithTimeout(context.Background(), claimWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, retryDelay); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, err
	}
	_ = os.Remove(filepath.Join(paths.Run(), StopFile))
	return lock.Close, Beat(paths)
}

// Beat records that the calling watcher is responsive.
func Beat(paths config.Paths) error {
	return os.WriteFile(filepath.Join(paths.Run(), beatFile), []byte(strconv.Itoa(os.Getpid())), 0o600)
}

// Running reports whether a watcher holds the lock.
func Running(paths config.Paths) bool {
	lock := flock.New(filepath.Join(paths.Run(), LockFile), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Status describes the store's watcher.
type Status struct {
	Running bool      `json:"running"`
	PID     int       `json:"pid,omitempty"`
	Beat    time.Time `json:"heartbeat,omitzero"`
}

// Stalled reports whether the watcher runs but has missed several heartbeats.
func (s Status) Stalled(now time.Time) bool {
	const missedBeats = 4
	return !s.Beat.IsZero() && now.Sub(s.Beat) > missedBeats*BeatInterval
}

// Look returns the status of the store's watcher.
func Look(paths config.Paths) Status {
	status := Status{Running: Running(paths)}
	path := filepath.Join(paths.Run(), beatFile)
	if info, err := os.Stat(path); err == nil && status.Running {
		text, _ := os.ReadFile(path)
		status.PID, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		status.Beat = info.ModTime()
	}
	return status
}

// Wake tells a running watcher to look at the store again. Without one it does nothing.
func Wake(paths config.Paths) {
	if file, err := os.OpenFile(filepath.Join(paths.Run(), WakeFile), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString("\n")
		_ = file.Close()
	}
}

// Start starts the ckpt-watch that is installed beside the calling program, unless one is running.
func Start(paths config.Paths, env config.Environ) error {
	if Running(paths) {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program := filepath.Join(filepath.Dir(self), "ckpt-watch")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	cmd := exec.Command(program, paths.Flags()...)
	// The watcher must not keep the project's folder in use.
	cmd.Dir, cmd.Env = filepath.Dir(self), env
	if err := process.Detach(cmd); err != nil {
		return fmt.Errorf("start the watcher: %w", err)
	}
	return nil
}

// Stop asks the store's watcher to leave and waits until it has. It reports whether there was one.
func Stop(paths config.Paths) (bool, error) {
	if !Running(paths) {
		return false, nil
	}
	for limit := time.Now().Add(stopWait); Running(paths); time.Sleep(retryDelay) {
		if time.Now().After(limit) {
			return true, fmt.Errorf("the watcher does not answer; end process %d and try again", Look(paths).PID)
		}
		// Asking again reaches a watcher that was still starting.
		if err := os.WriteFile(filepath.Join(paths.Run(), StopFile), []byte("\n"), 0o600); err != nil {
			return true, err
		}
	}
	return true, nil
}
