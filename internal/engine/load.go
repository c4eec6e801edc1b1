package engine

import (
	"cmp"
	"errors"
	"fmt"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// Loaded is a checkpoint as an agent reads it.
type Loaded struct {
	*checkpoint.Checkpoint
	Brief brief.Brief
	// Dropped names the keys of the context that did not fit the budget.
	Dropped []DroppedKey
}

// Load returns the checkpoint with this id, or else the latest of the target, with its context.
// A budget other than 0 covers the brief and the context together; critical keys alone may pass it.
func (e *Engine) Load(id string, target Target, budget int) (Loaded, error) {
	saved, err := e.pick(id, target)
	if err != nil {
		return Loaded{}, err
	}
	if saved.Context, err = e.ContextOf(saved); err != nil {
		return Loaded{}, err
	}
	loaded := Loaded{Checkpoint: saved}
	if budget == 0 || saved.Context == nil {
		loaded.Brief, err = e.Render(saved, cmp.Or(budget, brief.FullBudget))
		return loaded, err
	}
	// The brief gets what the context leaves, and at least a third.
	if loaded.Brief, err = e.Render(saved, max(budget-brief.Tokens(string(saved.Context)), budget/3)); err != nil {
		return loaded, err
	}
	saved.Context, loaded.Dropped = e.fitContext(saved, budget-loaded.Brief.Tokens)
	return loaded, nil
}

// pick finds the checkpoint that a load means. A named session or workflow must have one of its own.
func (e *Engine) pick(id string, target Target) (*checkpoint.Checkpoint, error) {
	if id != "" {
		return e.Find(id)
	}
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	filter, err := e.scope(db, target)
	if err != nil {
		return nil, err
	}
	if filter.Session != "" || filter.Workflow != "" {
		saved, err := db.Latest(filter)
		if errors.Is(err, store.ErrNotFound) {
			err = fmt.Errorf("%w for %.80q; list the checkpoints to see what was saved", ErrNothingSaved, cmp.Or(target.Session, target.Workflow))
		}
		return saved, err
	}
	row, found, err := e.current(db, target)
	if err != nil {
		return nil, err
	}
	if found {
		filter.Route = row.Route
		// A session that has only been pointed to a checkpoint has not yet done what it loads it for.
		own, err := optional(db.Latest(store.Filter{Session: row.ID}))
		if err != nil || own != nil {
			return own, err
		}
	}
	return e.latest(db, filter)
}

// scope is the filter for a target's checkpoints: a named session's or workflow's, else the route's.
func (e *Engine) scope(db *store.Store, target Target) (store.Filter, error) {
	switch {
	case target.Session != "":
		row, err := e.named(db, target.Session)
		return store.Filter{Session: row.ID}, err
	case target.Workflow != "":
		return store.Filter{Tree: e.Place.Tree, Workflow: e.Clean(target.Workflow)}, nil
	}
	return store.Filter{Tree: e.Place.Tree, Route: e.Place.Route, AgentID: e.Config.AgentID}, nil
}

// ListFor returns the latest checkpoints of a named session or workflow, else of the work tree.
func (e *Engine) ListFor(target Target, limit int) ([]checkpoint.Meta, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	filter, err := e.scope(db, target)
	if err != nil {
		return nil, err
	}
	filter.Route, filter.AgentID, filter.Limit = "", "", limit
	return db.Checkpoints(filter)
}
