package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestEmbeddedTablesAreCurrent(t *testing.T) {
	for table, flags := range map[string][]string{"brief/tokens/o200k.table": nil, "redact/wordrank/words.table": {"-words"}} {
		path := filepath.Join(t.TempDir(), "table")
		if err := run(append(flags, path)); err != nil {
			t.Fatal(err)
		}
		fresh, _ := os.ReadFile(path)
		embedded, err := os.ReadFile("../../internal/" + table)
		if err != nil || !bytes.Equal(fresh, embedded) {
			t.Errorf("%s is out of date (%v); run go generate ./internal/...", table, err)
		}
	}
}
