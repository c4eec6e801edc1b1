package snapshot

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/worktree"
)

// TouchedSince reports whether any file of a snapshot that Take has just made was written, or any
// file beside it was removed, after a moment. It overlooks the files for which exempt is true.
func TouchedSince(r *worktree.Repo, s Snapshot, moment time.Time, exempt func(name string) bool) bool {
	if worktree.ChangeTime(filepath.Join(r.CommonDir(), "logs", "refs", "stash")).After(moment) {
		return true
	}
	// A folder changes when a file in it comes or goes. An exempt file explains changes up to its own.
	explained := map[string]time.Time{".": moment}
	explain := func(dir string, until time.Time) {
		for ; until.After(explained[dir]); dir = path.Dir(dir) {
			explained[dir] = until
		}
	}
	for _, dir := range s.found.folders {
		explain(dir, moment)
	}
	names := slices.DeleteFunc(slices.Clone(s.Ignored), func(name string) bool { return strings.HasSuffix(name, "/") || !exempt(name) })
	for _, f := range s.files {
		names = append(names, f.path)
	}
	for _, name := range names {
		switch changed := worktree.ChangeTime(r.Abs(name)); {
		case !changed.After(moment):
			explain(path.Dir(name), moment)
		case exempt(name):
			explain(path.Dir(name), changed)
		default:
			return true
		}
	}
	for name := range s.Indexed {
		explain(path.Dir(name), moment)
	}
	for dir, until := range explained {
		if worktree.ChangeTime(r.Abs(dir)).After(until) {
			return true
		}
	}
	return false
}
