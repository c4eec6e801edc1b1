// Package watch follows live transcripts and the project's notes between hooks.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"ckpt/config"
	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/sys/bounded"
	"ckpt/internal/sys/errlog"
	"ckpt/internal/sys/watchlock"
)

// quietSpell is how long after the last change the slow work starts.
const quietSpell = time.Second

// Run is the store's watcher until ctx ends, no session has been active for a while, or the store
// is gone. It returns at once if the store has a watcher already, or if ckpt is disabled.
func Run(ctx context.Context, home, configDir string, env config.Environ, stderr io.Writer) error {
	paths, err := config.Locate(home, configDir, env)
	if err != nil || env.Disabled() {
		return err
	}
	follower, err := newWorkspace(paths, env)
	if err != nil {
		return err
	}
	defer func() { _ = follower.Close() }()
	release, err := watchlock.Claim(paths.Run())
	if errors.Is(err, watchlock.ErrRunning) {
		_, err = fmt.Fprintln(stderr, "ckpt-watch:", err)
		return err
	}
	if err != nil {
		return err
	}
	defer func() { _ = release() }()

	chores := make(chan struct{}, 1)
	choresDone := make(chan struct{})
	go func() {
		defer close(choresDone)
		maintain(paths, env, chores)
	}()
	err = bounded.Recover(func() error { return followSessions(ctx, follower, chores) })
	close(chores)
	<-choresDone
	if err != nil {
		follower.Report(err)
	}
	return err
}

func newWorkspace(paths config.Paths, env config.Environ) (ws *workspace.Workspace, err error) {
	report := func(err error) {
		errlog.Append(paths.Logs(), errlog.Entry{At: time.Now(), Log: errlog.Watcher, Message: ws.Clean(err.Error())})
	}
	return workspace.New(workspace.Options{Paths: paths, Env: env, Now: time.Now, LockTimeout: workspace.CommandLockTimeout, Report: report}, "")
}

// maintain does the slow work on a connection of its own, so that it never delays a checkpoint.
func maintain(paths config.Paths, env config.Environ, chores <-chan struct{}) {
	for range chores {
		ws, err := newWorkspace(paths, env)
		if err != nil {
			continue // The hooks report settings that cannot be used.
		}
		if err := errors.Join(bounded.Recover(func() error { return upkeep.Maintain(ws) }), ws.Close()); err != nil {
			ws.Report(err)
		}
		debug.FreeOSMemory()
	}
}
