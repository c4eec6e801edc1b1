package watch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/sys/watchlock"
)

// stamp changes when a file is written, or a folder gains or loses an entry.
type stamp struct{ size, modified int64 }

// stamps holds the paths that exist.
type stamps map[string]stamp

// renew looks at the paths, and reports whether they are not as they were.
func (s *stamps) renew(paths ...string) bool {
	before := *s
	*s = make(stamps, len(paths))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			(*s)[path] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return !maps.Equal(before, *s)
}

// poll finds the changes for which no event came. It lists no folder, so a large project costs no more than a small one.
func (l *loop) poll() {
	if !l.paths.hearsHooks && l.signals.renew(filepath.Join(l.ws.Paths.Run(), watchlock.WakeFile)) {
		l.wake()
	}
	for _, s := range l.sessions {
		if s.seen.renew(slices.Concat(s.Transcripts, s.notes, s.noteFiles)...) {
			soon(&s.next, settleDelay)
		}
	}
}
