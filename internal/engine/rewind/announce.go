package rewind

import (
	"errors"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/worktree/snapshot"
)

// rewound is the event of a rewind to a checkpoint, of the whole work tree or of some paths.
func rewound(ws *workspace.Workspace, saved *checkpoint.Checkpoint, plan snapshot.Plan, whole bool) session.Return {
	event := session.Return{To: saved, Whole: whole}
	for _, change := range plan.Changes {
		event.Paths = append(event.Paths, change.Path)
	}
	event.Line = "`ckpt rewind` put " + snapshots.SomeFiles(ws, plan.Changes) + " back as at " + saved.ID + "; later changes to them are gone."
	return event
}

// undone is the event of an undo.
func undone(ws *workspace.Workspace, g guarded, plan snapshot.Plan) session.Return {
	what := "a branch or an entry of the stash"
	if len(plan.Changes) > 0 {
		what = snapshots.SomeFiles(ws, plan.Changes)
	}
	event := session.Return{Line: "`ckpt undo` restored " + what + " as before " + g.kind() + "."}
	if g.IsReturn() {
		event.Undoes = g.At
	}
	return event
}

// saveReturn tells the work tree's sessions that files are about to be put back, and saves the checkpoint
// that has both that news and the present files. The next session starts from it.
func saveReturn(ws *workspace.Workspace, c *snapshots.Capture, summary string, event session.Return, since checkpoint.Meta) (string, error) {
	db, err := ws.Store()
	if err != nil {
		return "", err
	}
	tell := func(own *workspace.Workspace, t *engine.Tracked) {
		if !event.Undoes.IsZero() {
			engine.RefoldWithout(own, t, event.Undoes)
		}
		if closing := t.Ledger.Closing; closing != nil && event.To != nil {
			closing.Message = ""
		}
		if inherited := t.Ledger.Check; inherited != nil {
			inherited.EditedSince = true
		}
		t.State.Return(event)
		t.Touch()
		t.Ledger.Restores.Missed = true
	}
	rows, err := db.Sessions(store.SessionFilter{Tree: ws.Place.Tree, Route: ws.Place.Route, ActiveSince: since.Created, Limit: workspace.RecentSessions})
	if err != nil {
		return "", err
	}
	last := lastAtWork(ws, db)
	id, err := engine.GuardAs(ws, last, c, checkpoint.TriggerRewind, summary, func(t *engine.Tracked) { tell(ws, t) })
	for _, row := range rows {
		if own, offErr := workspace.OnlyIfOn(ws.Within(row)); row.ID != last.ID && offErr == nil && row.Transcript != "" {
			_, err := engine.Update(own, row.ID, row.Agent, func(t *engine.Tracked) error {
				engine.CatchUp(own, t)
				tell(own, t)
				return nil
			})
			if !errors.Is(err, store.ErrForgotten) {
				ws.Warn(err)
			}
		}
	}
	return id, err
}

// lastAtWork returns the session whose work the next one here would continue, if there is one.
func lastAtWork(ws *workspace.Workspace, db *store.Store) store.Session {
	if row := caller.SoleLive(ws); row.ID != "" {
		return row
	}
	metas, _ := db.Checkpoints(store.Filter{Tree: ws.Place.Tree, Route: ws.Place.Route, AgentID: ws.Config.AgentID, Own: true, Interactive: true, Limit: 1})
	if len(metas) == 0 {
		return store.Session{}
	}
	row, _ := db.Session(metas[0].Session) // A checkpoint can outlive its session's row.
	if _, err := workspace.OnlyIfOn(ws.Within(row)); err != nil {
		return store.Session{}
	}
	return row
}
