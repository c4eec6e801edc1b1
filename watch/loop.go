package watch

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"ckpt/internal/engine"
	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/follow"
	"ckpt/internal/store"
	"ckpt/internal/sys/bounded"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/watchlock"
)

const (
	// settleDelay gathers the lines of one write, and the steps of one save by rename.
	settleDelay = 40 * time.Millisecond
	// retryDelay is the wait after a session could not be followed.
	retryDelay = 30 * time.Second
)

// followed is a live session and when to look at it next.
type followed struct {
	row store.Session
	engine.Followed
	// notes are the project's folders that can hold its notes, and noteFiles the notes that it has.
	notes, noteFiles []string
	// seen is what polling last found of the session's paths.
	seen stamps
	// next is when to catch the session up, or zero.
	next time.Time
}

// loop is owned by one goroutine. It sleeps until a file changes or the earliest of its times comes.
type loop struct {
	ws       *workspace.Workspace
	paths    *watchedPaths
	sessions map[string]*followed
	chores   chan<- struct{}
	writer   writer
	// signals is what polling last found of the files by which hooks call the watcher.
	signals stamps

	lastActivity time.Time
	// Each of these is when to do something next, or zero.
	reloadAt, choresAt, beatAt, pollAt time.Time
}

func followSessions(ctx context.Context, ws *workspace.Workspace, chores chan<- struct{}) error {
	paths := watchPaths(ws.Paths.Run())
	defer paths.close()
	now := time.Now()
	l := &loop{
		ws: ws, paths: paths, sessions: map[string]*followed{}, chores: chores,
		lastActivity: now, reloadAt: now, choresAt: now, pollAt: now, beatAt: now.Add(watchlock.BeatInterval),
	}
	l.writer.done = make(chan time.Time, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer l.writer.wait()
	defer cancel()
	timer := time.NewTimer(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-paths.events:
			if l.toldToLeave(event) {
				return nil
			}
			l.notice(event)
		case err := <-paths.errors:
			// Events were lost, so any session may have changed.
			ws.Report(err)
			for _, s := range l.sessions {
				soon(&s.next, settleDelay)
			}
		case next := <-l.writer.done:
			if l.writer.finished(next); l.idle() {
				return nil
			}
		case <-timer.C:
			if l.mustLeave() {
				return nil
			}
			if l.work(ctx); l.idle() {
				return nil
			}
			ws.Rest()
		}
		timer.Reset(time.Until(l.nextTime()))
	}
}

func (l *loop) toldToLeave(event fsnotify.Event) bool {
	run := l.ws.Paths.Run()
	if event.Name == filepath.Join(run, watchlock.StopFile) {
		return event.Has(fsnotify.Create | fsnotify.Write)
	}
	return event.Has(fsnotify.Remove|fsnotify.Rename) && (event.Name == run || event.Name == filepath.Join(run, watchlock.LockFile))
}

// mustLeave finds what toldToLeave does, without an event.
func (l *loop) mustLeave() bool {
	run := l.ws.Paths.Run()
	return !disk.Exists(filepath.Join(run, watchlock.LockFile)) || disk.Exists(filepath.Join(run, watchlock.StopFile))
}

// notice schedules a look at whatever a changed path concerns.
func (l *loop) notice(event fsnotify.Event) {
	if event.Name == filepath.Join(l.ws.Paths.Run(), watchlock.WakeFile) {
		l.wake()
		return
	}
	l.paths.forgetIfGone(event)
	if event.Op == fsnotify.Chmod {
		return
	}
	for _, s := range l.sessions {
		onTheWay := func(path string) bool { return leadsTo(event.Name, path) }
		newFolder := event.Has(fsnotify.Create) && slices.Contains(s.notes, filepath.Dir(event.Name)) && isDir(event.Name)
		if slices.ContainsFunc(s.Transcripts, onTheWay) || newFolder || s.Tree != "" && s.Files.Match(s.Tree, event.Name) {
			soon(&s.next, settleDelay)
		}
	}
}

func (l *loop) wake() {
	soon(&l.reloadAt, settleDelay)
	soon(&l.choresAt, settleDelay) // A new checkpoint needs its snapshot before the files move on.
	l.active()
}

func (l *loop) active() {
	l.lastActivity = time.Now()
	soon(&l.choresAt, quietSpell)
}

// work does all whose time has come.
func (l *loop) work(ctx context.Context) {
	if due(&l.beatAt) {
		l.beatAt = time.Now().Add(watchlock.BeatInterval)
		if err := watchlock.Beat(l.ws.Paths.Run()); err != nil {
			l.ws.Report(err)
		}
	}
	if due(&l.pollAt) {
		l.poll()
	}
	replan := due(&l.reloadAt)
	if replan {
		l.reload()
	}
	for _, s := range l.sessions {
		if due(&s.next) {
			l.look(s)
			replan = true
		}
	}
	if replan {
		l.replan()
	}
	soon(&l.pollAt, l.paths.pollInterval())
	if due(&l.choresAt) {
		select {
		case l.chores <- struct{}{}:
		default:
		}
		soon(&l.writer.at, 0)
	}
	if !l.writer.busy && due(&l.writer.at) {
		l.startWriter(ctx)
	}
}

// reload learns from the store which sessions are live.
func (l *loop) reload() {
	rows, err := l.ws.LiveSessions()
	if err != nil {
		l.ws.Report(err)
		soon(&l.reloadAt, retryDelay)
		return
	}
	before := l.sessions
	l.sessions = make(map[string]*followed, len(rows))
	for _, row := range rows {
		s, known := before[row.ID]
		if !known {
			s = &followed{}
		}
		if !known || s.row.Transcript != row.Transcript {
			soon(&s.next, 0)
		}
		s.row, l.sessions[row.ID] = row, s
	}
}

func (l *loop) look(s *followed) {
	var result engine.Followed
	err := bounded.Recover(func() (err error) {
		defer upkeep.AfterSaves(l.ws)
		result, err = engine.Follow(l.ws, s.row)
		return err
	})
	if errors.Is(err, store.ErrForgotten) {
		delete(l.sessions, s.row.ID)
		return
	}
	if err != nil {
		l.ws.Report(fmt.Errorf("follow session %s: %w", s.row.ID, err))
		s.Due = time.Time{} // A save that cannot be made must not keep the watcher from leaving.
		soon(&s.next, retryDelay)
		return
	}
	if s.Followed, s.notes, s.noteFiles = result, nil, nil; result.Tree != "" {
		s.notes, s.noteFiles = follow.Dirs(result.Tree, result.Files), follow.Paths(result.Tree, result.Files)
	}
	if !result.Due.IsZero() {
		soon(&s.next, max(time.Until(result.Due), settleDelay))
	}
	if result.Grew {
		l.active()
	}
}

// replan watches what the live sessions need and nothing else. A path that is newly watched may
// have changed just before, so its session is looked at once more.
func (l *loop) replan() {
	wanted := map[string]bool{}
	for _, s := range l.sessions {
		for _, path := range slices.Concat(s.Transcripts, s.notes) {
			path = nearestExisting(path)
			if !l.paths.has(path) {
				soon(&s.next, settleDelay)
			}
			wanted[path] = true
		}
	}
	l.paths.set(wanted)
}

// idle reports whether the watcher has outlived all activity and has no save or brief left to make.
func (l *loop) idle() bool {
	for _, s := range l.sessions {
		if !s.Due.IsZero() && !s.next.IsZero() {
			return false
		}
	}
	return l.choresAt.IsZero() && l.writer.at.IsZero() && !l.writer.busy && time.Since(l.lastActivity) >= l.ws.Config.Watch.Idle
}
