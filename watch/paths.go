package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/watchlock"
)

// watchesSessions is false where events cost too much. On macOS a watched folder takes a descriptor for each
// entry, and on Windows it keeps the folders above it from being renamed.
const watchesSessions = runtime.GOOS == "linux"

// watchedPaths is the set of paths that the live sessions need. Those that get no events are left to polling,
// as when inotify's limits are spent.
type watchedPaths struct {
	// notify and its channels are nil if the system has no more watchers to give.
	notify *fsnotify.Watcher
	events <-chan fsnotify.Event
	errors <-chan error
	// hearsHooks says that the store's run folder sends events, and current says so of each path.
	hearsHooks bool
	current    map[string]bool
}

func watchPaths(run string) *watchedPaths {
	w := &watchedPaths{current: map[string]bool{}}
	if notify, err := fsnotify.NewWatcher(); err == nil {
		w.notify, w.events, w.errors = notify, notify.Events, notify.Errors
		w.hearsHooks = notify.Add(run) == nil && !disk.Remote(run)
	}
	return w
}

func (w *watchedPaths) close() {
	if w.notify != nil {
		_ = w.notify.Close()
	}
}

// pollInterval is long where polling only makes up for a lost event.
func (w *watchedPaths) pollInterval() time.Duration {
	heard := w.hearsHooks
	for _, sendsEvents := range w.current {
		heard = heard && sendsEvents
	}
	if heard {
		return watchlock.BeatInterval
	}
	return 500 * time.Millisecond
}

func (w *watchedPaths) has(path string) bool {
	_, found := w.current[path]
	return found
}

func (w *watchedPaths) set(wanted map[string]bool) {
	for path := range w.current {
		if !wanted[path] {
			w.forget(path)
		}
	}
	for path := range wanted {
		if w.has(path) {
			continue
		}
		err := errors.ErrUnsupported
		if watchesSessions && w.notify != nil {
			err = w.notify.Add(path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			w.current[path] = err == nil && !disk.Remote(path)
		}
	}
}

func (w *watchedPaths) forget(path string) {
	if delete(w.current, path); w.notify != nil {
		_ = w.notify.Remove(path) // It is already gone if its file is.
	}
}

// forgetIfGone drops a path whose file was moved or replaced, so that it is watched afresh.
func (w *watchedPaths) forgetIfGone(event fsnotify.Event) {
	if w.has(event.Name) && event.Has(fsnotify.Remove|fsnotify.Rename) {
		w.forget(event.Name)
	}
}

// nearestExisting returns path, or while that does not exist the folder in which the way to it will appear.
func nearestExisting(path string) string {
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); err == nil {
			break
		}
	}
	return path
}

// leadsTo reports whether changed is path or one of its folders.
func leadsTo(changed, path string) bool {
	rest, found := strings.CutPrefix(filepath.Clean(path), changed)
	return found && (rest == "" || rest[0] == filepath.Separator)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
