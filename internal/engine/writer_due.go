package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"ckpt/internal/engine/oneshot"
	"ckpt/internal/engine/overview"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/store/watchdog"
	"ckpt/internal/sys/disk"
)

// WriteDue has the briefs written that are due, and returns when the next will be, or zero. The watcher calls it.
// Why one was not written goes into the writer's account.
func (e *Engine) WriteDue(ctx context.Context) (next time.Time, err error) {
	if !e.Config.Writer.Enabled {
		return next, nil
	}
	db, err := e.store()
	if err != nil {
		return next, err
	}
	rows, err := db.Sessions(store.SessionFilter{ActiveSince: e.Now().Add(-liveSpan), Limit: maxLive})
	for _, row := range rows {
		at := e.writeAt(row)
		if !at.IsZero() && !at.After(e.Now()) && ctx.Err() == nil {
			at = e.writeIfDue(ctx, row)
		}
		if !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next, err
}

// writeAt returns when a session's brief is to be written, or zero.
func (e *Engine) writeAt(row store.Session) time.Time {
	if e.Now().Sub(latestOf(row.Active, row.Ended)) >= policy.WriterWindow {
		return time.Time{}
	}
	if l, _ := readLedger(row); l.Hooked.IsZero() || !row.Ended.IsZero() && l.Writing.At.After(row.Ended) {
		return time.Time{}
	}
	own, err := e.writerFor(row)
	if err != nil {
		return time.Time{}
	}
	t, err := own.load(row.ID, row.Agent)
	if err != nil {
		return time.Time{}
	}
	at := own.Config.Writer.Due(policy.Candidate{
		State: t.overlaid(), Writing: t.ledger.Writing, Headless: t.Headless, Active: t.Active, Ended: t.Ended, Interval: own.Config.Triggers.TokenInterval,
	}, e.Now())
	if at.IsZero() {
		return at
	}
	if at = latestOf(at, oneshot.Spent(e.Paths, e.Now()).RetryAt); at.Sub(e.Now()) > policy.WriterWindow {
		return time.Time{}
	}
	return at
}

// writeIfDue asks again once it has the desk, since another process may have used it meanwhile.
func (e *Engine) writeIfDue(ctx context.Context, row store.Session) (later time.Time) {
	desk, err := e.openDesk(ctx)
	if err != nil {
		return time.Time{}
	}
	defer desk.Close()
	if at := e.writeAt(row); at.IsZero() || at.After(e.Now()) {
		return at
	}
	client := askerNamed(row.Agent)
	if l, _ := readLedger(row); len(e.Config.Writer.Command) == 0 && client != nil && l.Endpoint != e.endpoint(client) {
		refusal := fmt.Errorf("session %s differs from the watcher in one of %s, so its text might go to another provider or account; "+
			"give all your terminals and agents the same values, or set writer.command", row.ID, strings.Join(client.EndpointVariables(), ", "))
		if refusal.Error() != desk.Spending.LastError { // The session stays due, and is looked at with each change.
			_ = desk.Note(refusal)
		}
		return time.Time{}
	}
	if err := e.writeSession(ctx, desk, row, 0); err != nil && ctx.Err() == nil && err.Error() != desk.Spending.LastError {
		_ = desk.Note(errors.New(e.Clean(err.Error())))
	}
	return time.Time{}
}

// writerFor returns the engine with a session's own settings, if its text may be given to a model.
func (e *Engine) writerFor(row store.Session) (*Engine, error) {
	if !disk.Exists(row.Tree) {
		return nil, errors.New("the session's folder is gone, and with it the settings that its text must pass")
	}
	own, err := onlyIfOn(e.within(row))
	if err != nil {
		return nil, err
	}
	if offlog.Read(e.Paths.Off(), row.ID).Open != nil {
		return nil, errors.New("ckpt is turned off in the session")
	}
	return own, nil
}

// endpoint is a hash of where this environment has a client send its requests. It is 0 for the usual place.
func (e *Engine) endpoint(client harness.Asker) (sum uint64) {
	for _, name := range client.EndpointVariables() {
		if value := e.Env.Get(name); value != "" {
			sum += hashText(name, value)
		}
	}
	return sum
}

// noteForWriter is all that a hook does for the writer.
func (e *Engine) noteForWriter(t *tracked, agent harness.Agent, moment harness.Moment) {
	if client, ok := agent.(harness.Asker); ok {
		t.ledger.Endpoint = e.endpoint(client)
	}
	if !e.Config.Writer.Enabled {
		return
	}
	if moment == harness.BeforeCompact {
		t.ledger.Writing.Compacting = t.state.Mark().Order
	}
	if moment == harness.BeforeCompact || moment == harness.TurnEnd {
		e.afterReply(func() { watchdog.Wake(e.Paths) })
	}
}

// WriterStatus describes the writer's settings and its account.
func (e *Engine) WriterStatus() overview.Writer {
	w := e.Config.Writer
	return overview.Writer{Enabled: w.Enabled, DailyTokens: w.DailyTokens, Spending: oneshot.Spent(e.Paths, e.Now())}
}
