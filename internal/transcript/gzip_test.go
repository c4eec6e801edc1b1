package transcript_test

import (
	"compress/gzip"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/harness/agents"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

func TestAGzippedTranscriptIsRead(t *testing.T) {
	t.Parallel()
	var packed strings.Builder
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte(`{"type":"user","message":{"content":"Go"}}` + "\n"))
	expect.OK(t, err)
	expect.OK(t, packer.Close())
	dir := t.TempDir()
	path, damaged := filepath.Join(dir, "a.jsonl.gz"), filepath.Join(dir, "b.jsonl.gz")
	tt.Append(t, path, packed.String())
	tt.Append(t, damaged, "this was never compressed")

	agent, err := transcript.Identify(path, agents.All())
	expect.OK(t, err)
	tt.Expect(t, tt.Events(t, agent, path), "prompt: Go")
	if _, err := transcript.Identify(damaged, agents.All()); err == nil || !strings.Contains(err.Error(), damaged) {
		t.Errorf("the error should name the file: %v", err)
	}
}
