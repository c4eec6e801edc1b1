// Package errlog keeps the failures of the processes that have nobody to tell: hooks and the watcher.
package errlog

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The names of the logs.
const (
	Hook    = "hook"
	Watcher = "watch"
)

const (
	maxMessage = 2000
	// maxLog is the size at which a log takes the place of the one before it.
	maxLog   = 1 << 20
	lockWait = 100 * time.Millisecond
)

// Entry is one failure.
type Entry struct {
	At      time.Time `json:"at"`
	Log     string    `json:"log"`
	Message string    `json:"message"`
}

// Append adds a cleaned message to a log in dir. A failure to log has nowhere to go, and is dropped.
func Append(dir string, entry Entry) {
	if os.MkdirAll(dir, 0o700) != nil {
		return
	}
	// The lock keeps two processes from both starting a new log. A line is still better written unlocked than lost.
	lock := flock.New(filepath.Join(dir, entry.Log+".lock"))
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	_, _ = lock.TryLockContext(ctx, lockWait/20)
	defer func() { _ = lock.Close() }()

	path := filepath.Join(dir, entry.Log+".log")
	if info, err := os.Stat(path); err == nil && info.Size() >= maxLog {
		_ = os.Rename(path, filepath.Join(dir, entry.Log+"-old.log"))
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return
	}
	message := strings.ReplaceAll(entry.Message, "\n", "; ")
	_, _ = fmt.Fprintf(log, "%s %.*s\n", entry.At.UTC().Format(time.RFC3339), maxMessage, message)
	_ = log.Close()
}

// Since returns the failures in dir from a time on, oldest first.
func Since(dir string, since time.Time) []Entry {
	var entries []Entry
	for _, name := range []string{Hook, Watcher} {
		data, _ := os.ReadFile(filepath.Join(dir, name+".log"))
		for line := range strings.Lines(string(data)) {
			stamp, message, _ := strings.Cut(strings.TrimSpace(line), " ")
			if at, err := time.Parse(time.RFC3339, stamp); err == nil && !at.Before(since) {
				entries = append(entries, Entry{at, name, message})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.At.Compare(b.At) })
	return entries
}
