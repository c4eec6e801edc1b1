package writing

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"ckpt/internal/engine"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/oneshot"
	"ckpt/internal/engine/overview"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/sys/disk"
)

// WriteDue has the briefs written that are due, and returns when the next will be, or zero. The watcher calls it.
// Why one was not written goes into the writer's account.
func WriteDue(ctx context.Context, ws *workspace.Workspace) (next time.Time, err error) {
	if !ws.Config.Writer.Enabled {
		return next, nil
	}
	db, err := ws.Store()
	if err != nil {
		return next, err
	}
	rows, err := db.Sessions(store.SessionFilter{ActiveSince: ws.Now().Add(-workspace.LiveSpan), Limit: workspace.MaxLive})
	for _, row := range rows {
		at := writeAt(ws, row)
		if !at.IsZero() && !at.After(ws.Now()) && ctx.Err() == nil {
			at = writeIfDue(ctx, ws, row)
		}
		if !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	return next, err
}

// writeAt returns when a session's brief is to be written, or zero.
func writeAt(ws *workspace.Workspace, row store.Session) time.Time {
	if ws.Now().Sub(workspace.LatestOf(row.Active, row.Ended)) >= policy.WriterWindow {
		return time.Time{}
	}
	if l, _ := ledger.Read(row); l.Hooked.IsZero() || !row.Ended.IsZero() && l.Writing.At.After(row.Ended) {
		return time.Time{}
	}
	own, err := writerFor(ws, row)
	if err != nil {
		return time.Time{}
	}
	t, err := engine.Open(own, row.ID, row.Agent)
	if err != nil {
		return time.Time{}
	}
	spent := oneshot.Spent(ws.Paths, ws.Now())
	at := own.Config.Writer.Due(policy.Candidate{
		State: t.Overlaid(), Writing: t.Ledger.Writing, Headless: t.Headless, Active: t.Active, Ended: t.Ended,
		Interval: own.Config.Triggers.TokenInterval, SpentToday: spent.Tokens,
	}, ws.Now())
	if at.IsZero() {
		return at
	}
	if at = workspace.LatestOf(at, spent.RetryAt); at.Sub(ws.Now()) > policy.WriterWindow {
		return time.Time{}
	}
	return at
}

// writeIfDue asks again once it has the desk, since another process may have used it meanwhile.
func writeIfDue(ctx context.Context, ws *workspace.Workspace, row store.Session) (later time.Time) {
	desk, err := openDesk(ctx, ws)
	if err != nil {
		return time.Time{}
	}
	defer desk.Close()
	if at := writeAt(ws, row); at.IsZero() || at.After(ws.Now()) {
		return at
	}
	client := askerNamed(row.Agent)
	if l, _ := ledger.Read(row); len(ws.Config.Writer.Command) == 0 && client != nil && l.Endpoint != engine.Endpoint(ws, client) {
		refusal := fmt.Errorf("session %s differs from the watcher in one of %s, so its text might go to another provider or account; "+
			"give all your terminals and agents the same values, or set writer.command", row.ID, strings.Join(client.EndpointVariables(), ", "))
		if refusal.Error() != desk.Spending.LastError { // The session stays due, and is looked at with each change.
			_ = desk.Note(refusal)
		}
		return time.Time{}
	}
	if err := writeSession(ctx, ws, desk, row, 0); err != nil && ctx.Err() == nil && err.Error() != desk.Spending.LastError {
		_ = desk.Note(errors.New(ws.Clean(err.Error())))
	}
	return time.Time{}
}

// writerFor returns the workspace with a session's own settings, if its text may be given to a model.
func writerFor(ws *workspace.Workspace, row store.Session) (*workspace.Workspace, error) {
	if !disk.Exists(row.Tree) {
		return nil, errors.New("the session's folder is gone, and with it the settings that its text must pass")
	}
	own, err := workspace.OnlyIfOn(ws.Within(row))
	if err != nil {
		return nil, err
	}
	if offlog.Read(ws.Paths.Off(), row.ID).Open != nil {
		return nil, errors.New("ckpt is turned off in the session")
	}
	return own, nil
}

// WriterStatus describes the writer's settings and its account.
func WriterStatus(ws *workspace.Workspace) overview.Writer {
	w := ws.Config.Writer
	return overview.Writer{Enabled: w.Enabled, DailyTokens: w.DailyTokens, Spending: oneshot.Spent(ws.Paths, ws.Now())}
}
