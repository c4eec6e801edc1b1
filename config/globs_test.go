package config_test

import (
	"path/filepath"
	"testing"

	"ckpt/config"
)

func TestGlobs(t *testing.T) {
	for glob, valid := range map[string]bool{
		"./docs/*.md": true, "../x.md": false, "/etc/x": false, "a/../../x": false, "[": false, "**/x.md": false, "": false,
	} {
		if err := (config.Globs{Handoffs: []string{glob}}).Validate(); (err == nil) != valid {
			t.Errorf("%q: %v", glob, err)
		}
	}
	tree := t.TempDir()
	for name, want := range map[string]bool{".autonomous/runs/7/THOUGHTS.md": true, "src/THOUGHTS.md": false, "../THOUGHTS.md": false} {
		if config.DefaultGlobs().Match(tree, filepath.Join(tree, name)) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
