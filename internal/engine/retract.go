package engine

import (
	"errors"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// retraction is what is to leave one session's state: some lines, and all that came from some givers.
type retraction struct {
	lines  []string
	givers checkpoint.Givers
}

// retractForgotten takes out of a project's sessions all that its tombstones name. The store calls it.
func (e *Engine) retractForgotten(project string) error {
	db := e.shared.store
	lines, linesErr := db.ForgottenLines(project)
	stones, err := db.Tombstones(project)
	if err = errors.Join(linesErr, err); err != nil {
		return err
	}
	givers, unnamed := store.ForgottenGivers(stones), savedWithoutGiver(db, stones)
	return e.retractInEachSession(db, project, func(row store.Session) retraction {
		r := e.forgottenIn(row, lines, givers)
		r.lines = append(r.lines, unnamed[row.ID]...)
		return r
	})
}

// retractInherited follows the commit of an inheritance. A forgetting that ran since the checkpoint
// was read could not yet see the heir.
func (e *Engine) retractInherited(t *tracked) error {
	stones, err := t.db.Tombstones(t.Project)
	if err != nil || len(stones) == 0 {
		return err
	}
	lines, linesErr := t.db.ForgottenLines(t.Project)
	row, err := t.db.Session(t.ID)
	if err = errors.Join(linesErr, err); err != nil {
		return err
	}
	return e.retract(row, e.forgottenIn(row, lines, store.ForgottenGivers(stones)))
}

// forgottenIn returns what a session holds of the forgotten lines and givers.
func (e *Engine) forgottenIn(row store.Session, lines map[string]bool, givers checkpoint.Givers) (r retraction) {
	var state session.State
	if len(row.State) > 0 && state.UnmarshalBinary(row.State) != nil {
		// Another version's state cannot be searched. Loading the session replaces it.
		return retraction{givers: givers}
	}
	if len(lines) > 0 {
		for _, item := range brief.Distill(&state, briefTree(row.Tree), e.Config.Layers) {
			if lines[item.ID()] {
				r.lines = append(r.lines, item.Text)
			}
		}
	}
	if l, _ := readLedger(row); state.Disinherit(givers) || l.Check != nil && givers.Has(l.Check.Giver) {
		r.givers = givers
	}
	return r
}

// savedWithoutGiver returns, by session, the lines which name no giver and which a save that is about to be
// erased was the first to hold. Only a store from before there were givers has any.
func savedWithoutGiver(db *store.Store, stones []store.Tombstone) map[string][]string {
	lines := map[string][]string{}
	for _, stone := range stones {
		if stone.Kind != store.KindCheckpoint {
			continue
		}
		doomed, err := db.Checkpoint(stone.ID)
		if err != nil || !doomed.Trigger.Explicit() {
			continue
		}
		for _, item := range addedSince(doomed, checkpointBefore(db, doomed.Meta)) {
			if item.Giver == "" && (item.Source == checkpoint.Saved || doomed.Trigger == checkpoint.TriggerImport && item.Origin != checkpoint.FromFile) {
				lines[doomed.Session] = append(lines[doomed.Session], item.Text)
			}
		}
	}
	return lines
}

// checkpointBefore returns the session's previous checkpoint that can be read, or an empty one.
func checkpointBefore(db *store.Store, later checkpoint.Meta) *checkpoint.Checkpoint {
	metas, _ := db.Checkpoints(store.Filter{Session: later.Session})
	for _, meta := range metas {
		if meta.Created.Before(later.Created) {
			if saved, err := db.Load(meta); err == nil {
				return saved
			}
		}
	}
	return &checkpoint.Checkpoint{}
}

// retractInEachSession asks of each session of a project, with its state, what is to leave it.
func (e *Engine) retractInEachSession(db *store.Store, project string, ask func(store.Session) retraction) error {
	rows, err := db.Sessions(store.SessionFilter{Project: project})
	for _, listed := range rows {
		row, loadErr := db.Session(listed.ID)
		if loadErr != nil {
			continue
		}
		err = errors.Join(err, e.retract(row, ask(row)))
	}
	return err
}

// retract is by itself no reason for a new checkpoint.
func (e *Engine) retract(row store.Session, r retraction) error {
	if r.lines == nil && r.givers == nil {
		return nil
	}
	_, err := e.update(row.ID, row.Agent, func(t *tracked) error {
		if t.ledger.Restores.Pending.Context = ""; r.lines != nil {
			t.ledger.Closing = nil
		}
		if check := t.ledger.Check; check != nil && r.givers.Has(check.Giver) {
			t.ledger.Check = nil
		}
		return e.withoutWork(t, func() {
			t.state.Disinherit(r.givers)
			t.apply(session.Event{Kind: session.Written, At: e.Now(), Forgotten: r.lines})
		})
	})
	return err
}
