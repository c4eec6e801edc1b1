package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/engine/overview"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/transcript"
)

// RecentSessions returns the sessions of this work tree, the most recently active first. A limit of 0 is all.
func (e *Engine) RecentSessions(limit int) ([]store.Session, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	return db.Sessions(store.SessionFilter{Tree: e.Place.Tree, Limit: limit})
}

// Timeline returns the timeline of the session that name picks (see findSession). With no name it is
// that of the session that the caller runs in, or else the latest here that has something to show.
func (e *Engine) Timeline(name string) (*overview.Timeline, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	if name != "" {
		row, err := e.findSession(db, name)
		if err != nil {
			return nil, err
		}
		return e.timeline(db, row)
	}
	rows, err := e.RecentSessions(maxLive)
	if err != nil {
		return nil, err
	}
	if row, found, err := e.current(db, Target{}); err != nil {
		return nil, err
	} else if found {
		rows = slices.Insert(rows, 0, row)
	}
	for _, row := range rows {
		if timeline, err := e.timeline(db, row); err != nil || !timeline.Empty() {
			return timeline, err
		}
	}
	return nil, e.nothingToShow(store.Filter{})
}

func (e *Engine) nothingToShow(filter store.Filter) error {
	where := e.Place.Tree
	if filter.Session != "" {
		where = "session " + filter.Session
	}
	if filter.Route != "" {
		where += ", route " + filter.Route
	}
	return fmt.Errorf("%w (%s); an agent's session saves them once `ckpt install` has run, and so does `ckpt save`", ErrNothingSaved, where)
}

// findSession returns the session with this id, or the one in this work tree whose id starts with
// it, or the one that saved the checkpoint with this id.
func (e *Engine) findSession(db *store.Store, name string) (store.Session, error) {
	row, err := db.Session(name)
	if !errors.Is(err, store.ErrNotFound) {
		return row, err
	}
	rows, err := e.RecentSessions(0)
	if err != nil {
		return row, err
	}
	rows = slices.DeleteFunc(rows, func(row store.Session) bool {
		return !strings.HasPrefix(strings.ToLower(row.ID), strings.ToLower(name))
	})
	switch {
	case len(rows) == 1:
		return rows[0], nil
	case len(rows) > 1:
		return row, fmt.Errorf("session %.80q is %w: it could be %s or %s; give more of the id", name, store.ErrAmbiguous, rows[0].ID, rows[1].ID)
	}
	saved, err := db.Checkpoint(name)
	if errors.Is(err, store.ErrNotFound) {
		return row, fmt.Errorf("session %.80q %w; give an id from `ckpt status`, or a checkpoint's id from `ckpt list`", name, store.ErrNotFound)
	}
	if err != nil {
		return row, err
	}
	return db.Session(saved.Session)
}

func (e *Engine) timeline(db *store.Store, row store.Session) (*overview.Timeline, error) {
	metas, err := db.Checkpoints(store.Filter{Session: row.ID})
	if err != nil {
		return nil, err
	}
	own, err := e.within(row)
	if err != nil {
		return nil, err
	}
	timeline := overview.NewTimeline(own.heading(row), metas)
	if agent, err := agents.Named(row.Agent); err == nil {
		// A timeline keeps no text, so there is nothing to redact.
		reader := transcript.Reader{Agent: agent, Clean: func(text string) string { return text }}
		if _, err := reader.Read(row.Transcript, &transcript.Position{}, timeline); err != nil {
			e.report(fmt.Errorf("session %s: %w", row.ID, err))
		}
	}
	if len(timeline.Points) == 0 && len(metas) > 0 {
		timeline.UseCheckpoints()
	}
	return timeline, nil
}
