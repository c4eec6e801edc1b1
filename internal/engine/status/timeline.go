package status

import (
	"fmt"
	"slices"

	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/overview"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/transcript"
)

// Timeline returns the timeline of the session that name picks (see findSession). With no name it is
// that of the session that the caller runs in, or else the latest here that has something to show.
func Timeline(ws *workspace.Workspace, name string) (*overview.Timeline, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	if name != "" {
		row, err := caller.FindSession(ws, db, name)
		if err != nil {
			return nil, err
		}
		return timelineOf(ws, db, row)
	}
	rows, err := ws.RecentSessions(workspace.MaxLive)
	if err != nil {
		return nil, err
	}
	if row, found, err := caller.Current(ws, db, caller.Target{}); err != nil {
		return nil, err
	} else if found {
		rows = slices.Insert(rows, 0, row)
	}
	for _, row := range rows {
		if timeline, err := timelineOf(ws, db, row); err != nil || !timeline.Empty() {
			return timeline, err
		}
	}
	return nil, nothingToShow(ws, store.Filter{})
}

func nothingToShow(ws *workspace.Workspace, filter store.Filter) error {
	where := ws.Place.Tree
	if filter.Session != "" {
		where = "session " + filter.Session
	}
	if filter.Route != "" {
		where += ", route " + filter.Route
	}
	return fmt.Errorf("%w (%s); an agent's session saves them once `ckpt install` has run, and so does `ckpt save`", workspace.ErrNothingSaved, where)
}

func timelineOf(ws *workspace.Workspace, db *store.Store, row store.Session) (*overview.Timeline, error) {
	metas, err := db.Checkpoints(store.Filter{Session: row.ID})
	if err != nil {
		return nil, err
	}
	own, err := ws.Within(row)
	if err != nil {
		return nil, err
	}
	timeline := overview.NewTimeline(heading(own, row), metas)
	if agent, err := agents.Named(row.Agent); err == nil {
		// A timeline keeps no text, so there is nothing to redact.
		reader := transcript.Reader{Agent: agent, Clean: func(text string) string { return text }}
		if _, err := reader.Read(row.Transcript, &transcript.Position{}, timeline); err != nil {
			ws.Warn(fmt.Errorf("session %s: %w", row.ID, err))
		}
	}
	if len(timeline.Points) == 0 && len(metas) > 0 {
		timeline.UseCheckpoints()
	}
	return timeline, nil
}
