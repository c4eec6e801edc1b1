package watch

import (
	"context"
	"errors"
	"time"

	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/writing"
	"ckpt/internal/sys/bounded"
)

// writer runs the writer beside the loop, which owns this struct and never waits for a model.
type writer struct {
	// at is when to look for briefs that are due, or zero.
	at   time.Time
	busy bool
	// done receives when to look next, once for each start.
	done chan time.Time
}

// startWriter reads the settings anew, so that a change to them needs no restart.
func (l *loop) startWriter(ctx context.Context) {
	l.writer.busy = true
	paths, env := l.ws.Paths, l.ws.Env
	go func() {
		var next time.Time
		defer func() { l.writer.done <- next }()
		ws, err := newWorkspace(paths, env)
		if err != nil {
			return // The hooks report settings that cannot be used.
		}
		err = bounded.Recover(func() (err error) {
			defer upkeep.AfterSaves(ws)
			next, err = writing.WriteDue(ctx, ws)
			return err
		})
		if err = errors.Join(err, ws.Close()); err != nil {
			ws.Report(err)
		}
	}()
}

func (w *writer) finished(next time.Time) {
	if w.busy = false; !next.IsZero() {
		soon(&w.at, max(time.Until(next), settleDelay))
	}
}

// wait returns once the call in flight, whose context has ended, has no process left.
func (w *writer) wait() {
	if w.busy {
		<-w.done
	}
}
