//go:build unix

package transcript_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ckpt/internal/harness/agents"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

func TestAFIFOADeviceOrAFolderIsRefused(t *testing.T) {
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "session.jsonl")
	expect.OK(t, syscall.Mkfifo(fifo, 0o600))
	for _, path := range []string{fifo, os.DevNull, t.TempDir()} {
		_, err := transcript.Identify(path, agents.All())
		errs := []error{err}
		for _, agent := range agents.All() {
			follower := tt.Follow(agent)
			_, err := follower.Read(path, &follower.Position, follower)
			errs = append(errs, err)
		}
		for _, err := range errs {
			if err == nil || !strings.Contains(err.Error(), "not a regular file") {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
