package engine

import (
	"errors"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

// rewound is the event of a rewind to a checkpoint, of the whole work tree or of some paths.
func (e *Engine) rewound(saved *checkpoint.Checkpoint, plan worktree.Plan, whole bool) session.Return {
	event := session.Return{To: saved, Whole: whole}
	for _, change := range plan.Changes {
		event.Paths = append(event.Paths, change.Path)
	}
	event.Line = "`ckpt rewind` put " + e.someFiles(plan.Changes) + " back as at " + saved.ID + "; later changes to them are gone."
	return event
}

// undone is the event of an undo.
func (e *Engine) undone(g guarded, plan worktree.Plan) session.Return {
	what := "a branch or an entry of the stash"
	if len(plan.Changes) > 0 {
		what = e.someFiles(plan.Changes)
	}
	event := session.Return{Line: "`ckpt undo` restored " + what + " as before " + g.kind() + "."}
	if g.IsReturn() {
		event.Undoes = g.At
	}
	return event
}

// saveReturn tells the work tree's sessions that files are about to be put back, and saves the checkpoint
// that has both that news and the present files. The next session starts from it.
func (e *Engine) saveReturn(c *capture, summary string, event session.Return, since checkpoint.Meta) (string, error) {
	db, err := e.store()
	if err != nil {
		return "", err
	}
	tell := func(own *Engine, t *tracked) {
		if !event.Undoes.IsZero() {
			own.refoldWithout(t, event.Undoes)
		}
		if closing := t.ledger.Closing; closing != nil && event.To != nil {
			closing.Message = ""
		}
		if inherited := t.ledger.Check; inherited != nil {
			inherited.EditedSince = true
		}
		t.state.Return(event)
		t.touch()
		t.ledger.Restores.Missed = true
	}
	rows, err := db.Sessions(store.SessionFilter{Tree: e.Place.Tree, Route: e.Place.Route, ActiveSince: since.Created, Limit: recentSessions})
	if err != nil {
		return "", err
	}
	last := e.lastAtWork(db)
	id, err := e.guardAs(last, c, checkpoint.TriggerRewind, summary, func(t *tracked) { tell(e, t) })
	for _, row := range rows {
		if own, offErr := onlyIfOn(e.within(row)); row.ID != last.ID && offErr == nil && row.Transcript != "" {
			_, err := own.update(row.ID, row.Agent, func(t *tracked) error {
				own.catchUp(t)
				tell(own, t)
				return nil
			})
			if !errors.Is(err, store.ErrForgotten) {
				e.report(err)
			}
		}
	}
	return id, err
}

// lastAtWork returns the session whose work the next one here would continue, if there is one.
func (e *Engine) lastAtWork(db *store.Store) store.Session {
	if row := e.soleLive(); row.ID != "" {
		return row
	}
	metas, _ := db.Checkpoints(store.Filter{Tree: e.Place.Tree, Route: e.Place.Route, AgentID: e.Config.AgentID, Own: true, Interactive: true, Limit: 1})
	if len(metas) == 0 {
		return store.Session{}
	}
	row, _ := db.Session(metas[0].Session) // A checkpoint can outlive its session's row.
	if _, err := onlyIfOn(e.within(row)); err != nil {
		return store.Session{}
	}
	return row
}
