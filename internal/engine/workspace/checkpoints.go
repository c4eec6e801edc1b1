package workspace

import (
	"errors"
	"fmt"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// ErrNothingSaved means that a work tree or route has no checkpoint.
var ErrNothingSaved = errors.New("no checkpoint here yet")

// List returns the checkpoints of this work tree that pass the filter, newest first.
func (ws *Workspace) List(filter store.Filter) ([]checkpoint.Meta, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	filter.Tree = ws.Place.Tree
	return db.Checkpoints(filter)
}

// Routes describes the lines of work in this work tree.
func (ws *Workspace) Routes() ([]store.RouteSummary, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	return db.Routes(ws.Place.Project, ws.Place.Tree)
}

// Find returns the checkpoint with this id, or a unique start or end of one. With no id it returns
// the latest of this work tree, route and agent id.
func (ws *Workspace) Find(id string) (*checkpoint.Checkpoint, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	if id == "" {
		return ws.Latest(db, store.Filter{Tree: ws.Place.Tree, Route: ws.Place.Route, AgentID: ws.Config.AgentID})
	}
	saved, err := db.Checkpoint(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("checkpoint %.80q %w; `ckpt list` shows the ids", id, store.ErrNotFound)
	}
	return saved, err
}

// Latest returns the newest checkpoint under the filter, or ErrNothingSaved with advice.
func (ws *Workspace) Latest(db *store.Store, filter store.Filter) (*checkpoint.Checkpoint, error) {
	saved, err := db.Latest(filter)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%w (%s, route %s); `ckpt save` makes one, and `ckpt list --routes` shows the other routes", ErrNothingSaved, ws.Place.Tree, ws.Place.Route)
	}
	return saved, err
}

// MaxSummary is the length of a checkpoint's summary, in characters.
const MaxSummary = 200

// NewestMeta returns the newest checkpoint under the filter without reading its blob, or nil.
func (ws *Workspace) NewestMeta(filter store.Filter) (*checkpoint.Meta, error) {
	db, err := ws.Store()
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
