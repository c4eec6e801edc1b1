package engine

import (
	"errors"
	"fmt"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// ErrNothingSaved means that a work tree or route has no checkpoint.
var ErrNothingSaved = errors.New("no checkpoint here yet")

// List returns the checkpoints of this work tree that pass the filter, newest first.
func (e *Engine) List(filter store.Filter) ([]checkpoint.Meta, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	filter.Tree = e.Place.Tree
	return db.Checkpoints(filter)
}

// Routes describes the lines of work in this work tree.
func (e *Engine) Routes() ([]store.RouteSummary, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	return db.Routes(e.Place.Project, e.Place.Tree)
}

// Find returns the checkpoint with this id, or a unique start or end of one. With no id it returns
// the latest of this work tree, route and agent id.
func (e *Engine) Find(id string) (*checkpoint.Checkpoint, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	if id == "" {
		return e.latest(db, store.Filter{Tree: e.Place.Tree, Route: e.Place.Route, AgentID: e.Config.AgentID})
	}
	saved, err := db.Checkpoint(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("checkpoint %.80q %w; `ckpt list` shows the ids", id, store.ErrNotFound)
	}
	return saved, err
}

func (e *Engine) latest(db *store.Store, filter store.Filter) (*checkpoint.Checkpoint, error) {
	saved, err := db.Latest(filter)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%w (%s, route %s); `ckpt save` makes one, and `ckpt list --routes` shows the other routes", ErrNothingSaved, e.Place.Tree, e.Place.Route)
	}
	return saved, err
}
