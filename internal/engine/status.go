package engine

import (
	"cmp"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/store/watchdog"
)

// glanceTime bounds the reading of one session's backlog; past it the middle is skipped.
const glanceTime = 400 * time.Millisecond

// Status describes the live sessions of this work tree, or of all. It reads what is new in their
// transcripts, so that it is right without a watcher, and stores nothing.
func (e *Engine) Status(all bool) (overview.Status, error) {
	status := overview.Status{Disabled: e.Config.Disable, Sessions: []overview.Live{}, Watcher: e.watcher(), Writer: e.WriterStatus()}
	if !all {
		status.Tree = e.Place.Tree
	}
	rows, err := e.liveSessions(store.SessionFilter{Tree: status.Tree})
	if err != nil {
		return status, err
	}
	for _, row := range rows {
		live, err := e.glance(row, harness.Gauge{})
		if e.report(err); err == nil {
			status.Sessions = append(status.Sessions, live)
		}
	}
	status.Latest, err = e.newestMeta(store.Filter{Tree: status.Tree})
	return status, err
}

// Glance describes the session that a client's gauge names, trusting the gauge's figures over the
// transcript's. If it names none, this is the most recently active live session of the work tree.
// The result is nil if ckpt follows no such session.
func (e *Engine) Glance(gauge harness.Gauge) (*overview.Live, error) {
	row, err := e.gauged(gauge.Session)
	if err != nil {
		return optional[overview.Live](nil, err)
	}
	live, err := e.glance(row, gauge)
	return &live, err
}

func (e *Engine) gauged(id string) (store.Session, error) {
	db, err := e.store()
	if err != nil {
		return store.Session{}, err
	}
	if id != "" {
		return db.Session(id)
	}
	rows, err := e.liveSessions(store.SessionFilter{Tree: e.Place.Tree})
	if len(rows) == 0 {
		return store.Session{}, cmp.Or(err, store.ErrNotFound)
	}
	return rows[0], err
}

func (e *Engine) glance(row store.Session, gauge harness.Gauge) (overview.Live, error) {
	own, err := e.within(row)
	if err != nil {
		return overview.Live{}, err
	}
	t, err := own.load(row.ID, row.Agent)
	if err != nil {
		return overview.Live{}, err
	}
	if gauge.Tokens > 0 {
		t.state.Progress.Tokens = gauge.Tokens
		t.ledger.Marks.Observe(gauge.Tokens, false)
	} else if !own.Config.Disable {
		own.ReadUntil = time.Now().Add(glanceTime)
		own.catchUp(t)
	}
	live := overview.Live{
		Session: own.heading(t.Session), Model: t.state.Model, Active: t.Active,
		Tokens: t.state.Progress.Tokens, Compactions: t.state.Progress.Compactions,
		Added: t.ledger.Restores.Tokens, Unsaved: t.ledger.Marks.Unsaved(t.state.Progress),
	}
	live.CompactsAt = own.compactsAt(cmp.Or(gauge.CompactsAt, t.CompactsAt))
	if !own.Config.Disable {
		live.Next = own.next(t)
	}
	live.Latest, err = own.newestMeta(store.Filter{Session: t.ID})
	return live, err
}

func (e *Engine) next(t *tracked) overview.Next {
	triggers, marks, situation := e.Config.Triggers, t.ledger.Marks, e.situation(t)
	next := overview.Next{Due: triggers.Due(marks, situation), At: triggers.TimeDue(marks, situation.Progress)}
	next.Tokens, next.Trigger = triggers.NextSize(marks, situation.CompactsAt)
	return next
}

// heading names a session in a view.
func (e *Engine) heading(row store.Session) overview.Session {
	return overview.Session{
		ID: row.ID, Agent: row.Agent, Place: row.Place, AgentID: row.AgentID, Headless: row.Headless, CompactsAt: e.compactsAt(row.CompactsAt),
	}
}

// newestMeta returns the newest checkpoint under the filter without reading its blob, or nil.
func (e *Engine) newestMeta(filter store.Filter) (*checkpoint.Meta, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	filter.Limit = 1
	metas, err := db.Checkpoints(filter)
	if len(metas) == 0 {
		return nil, err
	}
	return &metas[0], nil
}

func (e *Engine) watcher() overview.Watcher {
	look := watchdog.Look(e.Paths)
	return overview.Watcher{
		Running: look.Running, PID: look.PID, Autostart: e.Config.Watch.Autostart,
		Stalled: look.Stalled(e.Now()),
	}
}
