package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestABatchFileGetsItsArgumentsAsText(t *testing.T) {
	script := filepath.Join(t.TempDir(), "my client.cmd")
	if err := os.WriteFile(script, []byte("@echo %*\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	cmd := exec.Command(script, "", `file="C:\R & D\"`, "a|b")
	cmd.Stdout = &out
	const want = `"" "file=""C:\R & D\\""" "a|b"`
	if err := RunGroup(t.Context(), cmd); err != nil || strings.TrimSpace(out.String()) != want {
		t.Errorf("got %s, %v; want %s", &out, err, want)
	}
	if RunGroup(t.Context(), exec.Command(script, "two\nlines")) == nil {
		t.Error("a line break was passed on")
	}
}
