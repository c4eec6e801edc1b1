package worktree

import (
	"strings"
	"testing"
	"time"

	"ckpt/internal/testbed"
)

// slowWriter takes its first bytes only after git has long exited, as on a busy machine or in a pager.
type slowWriter struct{ strings.Builder }

func (w *slowWriter) Write(data []byte) (int, error) {
	if w.Len() == 0 {
		time.Sleep(time.Second)
	}
	return w.Builder.Write(data)
}

func TestOutputIsWholeForASlowReader(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	content := strings.Repeat("0123456789", 6000)
	id := h.Git("hash-object", "-w", h.Write("file", content))
	repo, err := Open(Locate(h.Project), Options{Env: h.Env, Scratch: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	var output slowWriter
	if err := repo.Stream(t.Context(), nil, &output, "cat-file", "blob", id); err != nil || output.String() != content {
		t.Errorf("got %d of %d bytes: %v", output.Len(), len(content), err)
	}
}
