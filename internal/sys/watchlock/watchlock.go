// Package watchlock keeps one watcher to a folder. The watcher holds a lock there, which dies with it, and
// is signalled through files beside that lock.
package watchlock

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

	"ckpt/internal/sys/process"
)

// The files in the folder.
const (
	LockFile = "watch.lock"
	// WakeFile is written when sessions or checkpoints have changed.
	WakeFile = "wake"
	// StopFile is written to ask the watcher to leave.
	StopFile = "stop"
	beatFile = "heartbeat"
)

// Files lists the files in the folder.
func Files() []string { return []string{WakeFile, StopFile, beatFile, LockFile} }

// BeatInterval is how often a healthy watcher renews its heartbeat.
const BeatInterval = 15 * time.Second

const (
	retryDelay = 10 * time.Millisecond
	// claimWait outlasts another process's look at the lock.
	claimWait = 300 * time.Millisecond
	stopWait  = 10 * time.Second
)

// ErrRunning means that the folder already has a watcher.
var ErrRunning = errors.New("a watcher is already running for this store")

// Claim makes the caller the folder's watcher until it calls release or dies.
func Claim(dir string) (release func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, LockFile))
	ctx, cancel := context.WithTimeout(context.Background(), claimWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, retryDelay); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, err
	}
	_ = os.Remove(filepath.Join(dir, StopFile))
	return lock.Close, Beat(dir)
}

// Beat records that the calling watcher is responsive.
func Beat(dir string) error {
	return os.WriteFile(filepath.Join(dir, beatFile), []byte(strconv.Itoa(os.Getpid())), 0o600)
}

// Running reports whether a watcher holds the lock.
func Running(dir string) bool {
	lock := flock.New(filepath.Join(dir, LockFile), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Status describes the folder's watcher.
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

// Look returns the status of the folder's watcher.
func Look(dir string) Status {
	status := Status{Running: Running(dir)}
	path := filepath.Join(dir, beatFile)
	if info, err := os.Stat(path); err == nil && status.Running {
		text, _ := os.ReadFile(path)
		status.PID, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		status.Beat = info.ModTime()
	}
	return status
}

// Wake tells a running watcher to look at the store again. Without one it does nothing.
func Wake(dir string) {
	if file, err := os.OpenFile(filepath.Join(dir, WakeFile), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString("\n")
		_ = file.Close()
	}
}

// Start starts the named program that is installed beside the calling one, unless a watcher is running.
func Start(dir, name string, args, env []string) error {
	if Running(dir) {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program := filepath.Join(filepath.Dir(self), name)
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	cmd := exec.Command(program, args...)
	// The watcher must not keep the project's folder in use.
	cmd.Dir, cmd.Env = filepath.Dir(self), env
	if err := process.Detach(cmd); err != nil {
		return fmt.Errorf("start the watcher: %w", err)
	}
	return nil
}

// Stop asks the folder's watcher to leave and waits until it has. It reports whether there was one.
func Stop(dir string) (bool, error) {
	if !Running(dir) {
		return false, nil
	}
	for limit := time.Now().Add(stopWait); Running(dir); time.Sleep(retryDelay) {
		if time.Now().After(limit) {
			return true, fmt.Errorf("the watcher does not answer; end process %d and try again", Look(dir).PID)
		}
		// Asking again reaches a watcher that was still starting.
		if err := os.WriteFile(filepath.Join(dir, StopFile), []byte("\n"), 0o600); err != nil {
			return true, err
		}
	}
	return true, nil
}
