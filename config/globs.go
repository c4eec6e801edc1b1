package config

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Globs name the files in which a project writes its work down, relative to the work tree, with forward slashes.
type Globs struct {
	Thoughts []string `json:"thoughts"`
	Trackers []string `json:"trackers"`
	Handoffs []string `json:"handoffs"`
}

// DefaultGlobs returns the usual places.
func DefaultGlobs() Globs {
	return Globs{
		Thoughts: []string{"THOUGHTS.md", ".autonomous/runs/*/THOUGHTS.md"},
		Trackers: []string{"TASK_TRACKER.md"},
		Handoffs: []string{"whats-next.md"},
	}
}

// All returns the globs of every kind.
func (g Globs) All() []string { return slices.Concat(g.Thoughts, g.Trackers, g.Handoffs) }

// Validate refuses a glob that is malformed or that reaches outside the project.
func (g Globs) Validate() error {
	for _, glob := range g.All() {
		if _, err := path.Match(glob, ""); err != nil {
			return fmt.Errorf("glob %q is malformed; use *, ? and [a-z]", glob)
		}
		if !fs.ValidPath(path.Clean(glob)) || !filepath.IsLocal(glob) {
			return fmt.Errorf("glob %q is not inside the project; give a path relative to its root", glob)
		}
		if strings.Contains(glob, "**") {
			return fmt.Errorf("glob %q: ** is not supported; give one * for each level of folders", glob)
		}
	}
	return nil
}

// Match reports whether a path, absolute or relative to the tree, is one of the files.
func (g Globs) Match(tree, name string) bool {
	if relative, err := filepath.Rel(tree, name); err == nil && filepath.IsAbs(name) {
		name = relative
	}
	return filepath.IsLocal(name) && slices.ContainsFunc(g.All(), func(glob string) bool {
		matched, _ := path.Match(path.Clean(glob), filepath.ToSlash(name))
		return matched
	})
}
