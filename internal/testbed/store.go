package testbed

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/errlog"
)

// Paths returns the scratch user's folders.
func (h *Home) Paths() config.Paths {
	h.T.Helper()
	paths, err := config.Locate("", "", h.Env)
	if err != nil {
		h.T.Fatal(err)
	}
	return paths
}

// JSON runs ckpt with --json and decodes its output.
func JSON[T any](h *Home, args ...string) T {
	h.T.Helper()
	var value T
	if err := json.Unmarshal([]byte(h.Ckpt(append(args, "--json")...)), &value); err != nil {
		h.T.Fatalf("ckpt %q: %v", args, err)
	}
	return value
}

// Checkpoints lists the project's checkpoints, newest first.
func (h *Home) Checkpoints(flags ...string) []checkpoint.Meta {
	h.T.Helper()
	return JSON[[]checkpoint.Meta](h, append([]string{"list"}, flags...)...)
}

// Failures returns all that the hook and the watcher have logged.
func (h *Home) Failures() string {
	var text bytes.Buffer
	for _, entry := range errlog.Since(h.Paths().Logs(), time.Time{}) {
		text.WriteString(entry.Message + "\n")
	}
	return text.String()
}

// StoreBytes returns the content of every file of the store, with compressed blobs expanded.
func (h *Home) StoreBytes() string {
	h.T.Helper()
	var all bytes.Buffer
	err := filepath.WalkDir(h.Paths().Store, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || entry.Name() == "config.yaml" {
			return err
		}
		data, err := os.ReadFile(path)
		all.Write(data)
		if start := bytes.Index(data, []byte("\x1f\x8b\x08")); start >= 0 {
			if blob, err := gzip.NewReader(bytes.NewReader(data[start:])); err == nil {
				_, _ = all.ReadFrom(blob) // A database may hold these bytes by chance.
			}
		}
		return err
	})
	if err != nil {
		h.T.Fatal(err)
	}
	return all.String()
}
