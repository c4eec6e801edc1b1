package upkeep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/oneshot"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/watchlock"
)

// Purge removes the store, its marks in repositories and its temporary reports. CKPT_HOME may be any folder, so
// only files with ckpt's names go, and folders only once they are empty. The watcher must have been stopped.
func Purge(ws *workspace.Workspace) error {
	files := []string{
		"logs/hook.log", "logs/hook-*.log", "logs/hook.lock", "logs/watch.log", "logs/watch-*.log", "logs/watch.lock",
		"off/" + offlog.Pattern, "off/" + atomicfile.TempPattern,
	}
	for _, name := range slices.Concat(watchlock.Files(), oneshot.Files()) {
		files = append(files, "run/"+name)
	}
	if store.Exists(ws.Paths.Store) {
		if err := releaseBeforePurge(ws); err != nil {
			return fmt.Errorf("%w; the store was kept", err)
		}
		files = slices.Concat(files, []string{"scratch/git-[0-9]*", "scratch/git-converted-*", "sharing/git-[0-9]*"}, store.Files())
	}
	for _, path := range inStore(ws, files) {
		if err := disk.RemoveAll(path); err != nil {
			return err
		}
	}
	for _, path := range inStore(ws, slices.Concat(store.Folders(), []string{"logs", "scratch", "sharing", "run", "off", "."})) {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			_ = os.Remove(path) // It fails if the user has something in it.
		}
	}
	return exports.RemoveReports(ws)
}

func releaseBeforePurge(ws *workspace.Workspace) error {
	ws.Config.Encryption.Enabled = false
	snapshots.Migrate(ws) // That removes their refs.
	err := errors.Join(ws.UnmarkRepositories(), ws.Close())
	if errors.Is(err, store.ErrKey) {
		// Purging is the way out for someone who has lost the key.
		ws.Warn(errors.New("the store cannot be read without its key, so files named .git/ckpt-* may remain in your repositories"))
		return nil
	}
	return err
}

func inStore(ws *workspace.Workspace, patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(ws.Paths.Store), pattern)
		for _, name := range names {
			paths = append(paths, filepath.Join(ws.Paths.Store, name))
		}
	}
	return paths
}
