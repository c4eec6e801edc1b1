package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestEmbeddedTableIsCurrent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "table")
	if err := run([]string{path}); err != nil {
		t.Fatal(err)
	}
	fresh, _ := os.ReadFile(path)
	embedded, err := os.ReadFile("../../internal/brief/tokens/o200k.table")
	if err != nil || !bytes.Equal(fresh, embedded) {
		t.Errorf("the embedded table is out of date (%v); run go generate ./internal/brief/tokens", err)
	}
}
