package render

import (
	"cmp"
	"errors"
	"fmt"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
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
func Load(ws *workspace.Workspace, id string, target caller.Target, budget int) (Loaded, error) {
	saved, err := pick(ws, id, target)
	if err != nil {
		return Loaded{}, err
	}
	if saved.Context, err = ContextOf(ws, saved); err != nil {
		return Loaded{}, err
	}
	loaded := Loaded{Checkpoint: saved}
	if budget == 0 || saved.Context == nil {
		loaded.Brief, err = Checkpoint(ws, saved, cmp.Or(budget, brief.FullBudget))
		return loaded, err
	}
	// The brief gets what the context leaves, and at least a third.
	if loaded.Brief, err = Checkpoint(ws, saved, max(budget-brief.Tokens(string(saved.Context)), budget/3)); err != nil {
		return loaded, err
	}
	saved.Context, loaded.Dropped = fitContext(ws, saved, budget-loaded.Brief.Tokens)
	return loaded, nil
}

// pick finds the checkpoint that a load means. A named session or workflow must have one of its own.
func pick(ws *workspace.Workspace, id string, target caller.Target) (*checkpoint.Checkpoint, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	if id != "" {
		return named(ws, db, id)
	}
	filter, err := scope(ws, db, target)
	if err != nil {
		return nil, err
	}
	if filter.Session != "" || filter.Workflow != "" {
		saved, err := db.Latest(filter)
		if errors.Is(err, store.ErrNotFound) {
			err = fmt.Errorf("%w for %.80q; list the checkpoints to see what was saved", workspace.ErrNothingSaved, cmp.Or(target.Session, target.Workflow))
		}
		return saved, err
	}
	row, found, err := caller.Current(ws, db, target)
	if err != nil {
		return nil, err
	}
	if found {
		filter.Route = row.Route
		// A session that has only been pointed to a checkpoint has not yet done what it loads it for.
		own, err := workspace.Optional(db.Latest(store.Filter{Session: row.ID}))
		if err != nil || own != nil {
			return own, err
		}
		if l, _ := ledger.Read(row); l.Restores.Offered != "" {
			if offered, err := workspace.Optional(db.Checkpoint(l.Restores.Offered)); err != nil || offered != nil {
				return offered, err
			}
		}
	}
	return ws.Latest(db, filter)
}

// named returns the project's checkpoint with an id, or else the latest of the work that `ckpt resume` would find by that name.
func named(ws *workspace.Workspace, db *store.Store, name string) (*checkpoint.Checkpoint, error) {
	meta, err := db.FindCheckpoint(ws.Place.Project, name)
	if errors.Is(err, store.ErrNotFound) {
		meta, err = work.Find(ws, name)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("checkpoint %.80q %w in this project; `ckpt list` shows the ids", name, store.ErrNotFound)
	} else if err != nil {
		return nil, err
	}
	return db.Load(meta)
}

// scope is the filter for a target's checkpoints: a named session's or workflow's, else the route's.
func scope(ws *workspace.Workspace, db *store.Store, target caller.Target) (store.Filter, error) {
	switch {
	case target.Session != "":
		row, err := caller.Named(ws, db, target)
		return store.Filter{Session: row.ID}, err
	case target.Workflow != "":
		return store.Filter{Tree: ws.Place.Tree, Workflow: ws.Clean(target.Workflow)}, nil
	}
	return store.Filter{Tree: ws.Place.Tree, Route: ws.Place.Route, AgentID: ws.Config.AgentID}, nil
}

// ListFor returns the latest checkpoints of a named session or workflow, else of the work tree.
func ListFor(ws *workspace.Workspace, target caller.Target, limit int) ([]checkpoint.Meta, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	filter, err := scope(ws, db, target)
	if err != nil {
		return nil, err
	}
	filter.Route, filter.AgentID, filter.Limit = "", "", limit
	return db.Checkpoints(filter)
}
