// Package status gathers what the views show: live sessions, timelines, the report and the audit.
package status

import (
	"cmp"
	"time"

	"ckpt/internal/engine"
	"ckpt/internal/engine/overview"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/engine/writing"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/sys/watchlock"
)

// backlogTime bounds the reading of one session's backlog; past it the middle is skipped.
const backlogTime = 400 * time.Millisecond

// Current describes the live sessions of this repository's work trees, or all. It reads what is new in their
// transcripts, so that it is right without a watcher, and stores nothing.
func Current(ws *workspace.Workspace, all bool) (overview.Status, error) {
	status := overview.Status{Disabled: ws.Config.Disable, Sessions: []overview.Live{}, Watcher: watcher(ws), Writer: writing.WriterStatus(ws)}
	var filter store.SessionFilter
	if !all {
		status.Tree, filter.Project = ws.Place.Tree, ws.Place.Project
	}
	rows, err := ws.LiveWhere(filter)
	if err != nil {
		return status, err
	}
	for _, row := range rows {
		live, err := describeLive(ws, row, harness.Gauge{})
		if ws.Warn(err); err == nil {
			status.Sessions = append(status.Sessions, live)
		}
	}
	status.Latest, err = ws.NewestMeta(store.Filter{Tree: status.Tree})
	return status, err
}

// OfGauge describes the session that a client's gauge names, trusting the gauge's figures over the
// transcript's. If it names none, this is the most recently active live session of the work tree.
// The result is nil if ckpt follows no such session.
func OfGauge(ws *workspace.Workspace, gauge harness.Gauge) (*overview.Live, error) {
	row, err := gauged(ws, gauge.Session)
	if err != nil {
		return workspace.Optional[overview.Live](nil, err)
	}
	live, err := describeLive(ws, row, gauge)
	return &live, err
}

func gauged(ws *workspace.Workspace, id string) (store.Session, error) {
	db, err := ws.Store()
	if err != nil {
		return store.Session{}, err
	}
	if id != "" {
		return db.ClientSession(id)
	}
	rows, err := ws.LiveWhere(store.SessionFilter{Tree: ws.Place.Tree})
	if len(rows) == 0 {
		return store.Session{}, cmp.Or(err, store.ErrNotFound)
	}
	return rows[0], err
}

func describeLive(ws *workspace.Workspace, row store.Session, gauge harness.Gauge) (overview.Live, error) {
	own, err := ws.Within(row)
	if err != nil {
		return overview.Live{}, err
	}
	t, err := engine.Open(own, row.ID, row.Agent)
	if err != nil {
		return overview.Live{}, err
	}
	if gauge.Tokens > 0 {
		t.State.Progress.Tokens = gauge.Tokens
		t.Ledger.Marks.Observe(gauge.Tokens, false)
	} else if !own.Config.Disable {
		own.ReadUntil = time.Now().Add(backlogTime)
		engine.CatchUp(own, t)
	}
	live := overview.Live{
		Session: heading(own, t.Session), Model: t.State.Model, Active: t.Active,
		Tokens: t.State.Progress.Tokens, Compactions: t.State.Progress.Compactions,
		Added: t.Ledger.Restores.Tokens, Unsaved: t.Ledger.Marks.Unsaved(t.State.Progress),
	}
	live.CompactsAt = own.CompactsAt(cmp.Or(gauge.CompactsAt, t.CompactsAt))
	if !own.Config.Disable {
		live.Next = next(own, t)
	}
	live.Latest, err = own.NewestMeta(store.Filter{Session: t.ID})
	return live, err
}

func next(ws *workspace.Workspace, t *engine.Tracked) overview.Next {
	triggers, marks, situation := ws.Config.Triggers, t.Ledger.Marks, engine.Situation(ws, t)
	next := overview.Next{Due: triggers.Due(marks, situation), At: triggers.TimeDue(marks, situation.Progress)}
	next.Tokens, next.Trigger = triggers.NextSize(marks, situation.CompactsAt)
	return next
}

// heading names a session in a view.
func heading(ws *workspace.Workspace, row store.Session) overview.Session {
	return overview.Session{
		ID: row.ID, Agent: row.Agent, Place: row.Place, AgentID: row.AgentID, Headless: row.Headless, CompactsAt: ws.CompactsAt(row.CompactsAt),
	}
}

func watcher(ws *workspace.Workspace) overview.Watcher {
	look := watchlock.Look(ws.Paths.Run())
	return overview.Watcher{
		Running: look.Running, PID: look.PID, Autostart: ws.Config.Watch.Autostart,
		Stalled: look.Stalled(ws.Now()),
	}
}
