//go:build unix

package test

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func TestAWatcherThatLogsManyErrorsKeepsFewGoroutines(t *testing.T) {
	t.Parallel()
	const sessions, errors = 20, 200
	h := testbed.NewHome(t)
	var paths []string
	for range sessions {
		s := h.Session("claude")
		s.Path += ".gz" // Each look at it fails.
		s.Start(harness.Startup)
		paths = append(paths, h.Write(s.Path, "not gzip"))
	}
	dump := filepath.Join(h.Dir, "dump")
	cmd := h.Command("sh", "-c", `exec "$0" 2>"$1"`, testbed.Binary("ckpt-watch"), dump)
	exited := h.WatchWith(cmd)
	testbed.Eventually(t, "the errors are logged", func() bool {
		for _, path := range paths {
			h.Write(path, h.Read(path)+" at all")
		}
		time.Sleep(100 * time.Millisecond) // The watcher waits for writes to settle.
		return strings.Count(h.Failures(), "read the transcript") >= errors
	})
	expect.OK(t, cmd.Process.Signal(syscall.SIGQUIT)) // Go then lists every goroutine.
	<-exited
	if count := strings.Count(h.Read(dump), "\ngoroutine "); count == 0 || count > errors/4 {
		t.Errorf("%d goroutines after %d errors", count, errors)
	}
}
