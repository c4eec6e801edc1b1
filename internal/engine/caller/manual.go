package caller

import (
	"errors"
	"fmt"
	"strings"

	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// movedSearchDepth is how many of a work tree's latest checkpoints are searched for a session that moved with it.
const movedSearchDepth = 200

// routeStem starts the id of a route's own session.
const routeStem = "route-"

// Manual returns the session that stands in this work tree for the filter's Workflow, or else for the route
// and the filter's AgentID. The rest of the filter narrows the search for one that has moved here.
func Manual(ws *workspace.Workspace, db *store.Store, filter store.Filter) (store.Session, error) {
	stem, name := routeStem, filter.AgentID
	if filter.Workflow != "" {
		stem, name = "workflow-", filter.Workflow
	}
	row, err := derived(ws, db, func(generation int) string {
		return fmt.Sprintf("%s%016x", stem, workspace.HashText(ws.Place.Tree, ws.Place.Route, name, fmt.Sprint(generation)))
	})
	if err != nil || row.Version != 0 {
		return row, err
	}
	filter.Route = ws.Place.Route
	return orMovedHere(ws, db, row, filter)
}

// derived returns the session, stored or yet to be made, whose id comes from this work tree's path. An id is spent
// once its session is forgotten or has moved away with its repository, and the next generation's takes its place.
func derived(ws *workspace.Workspace, db *store.Store, idOf func(generation int) string) (store.Session, error) {
	for generation := 0; ; generation++ {
		id := idOf(generation)
		row, err := db.Session(id)
		if err == nil && row.Tree != ws.Place.Tree {
			continue
		}
		if !errors.Is(err, store.ErrNotFound) {
			return row, err
		}
		if forgotten, err := db.IsForgotten(id); err != nil || !forgotten {
			return store.Session{ID: id, Agent: workspace.ManualAgent, Place: ws.Place}, err
		}
	}
}

// orMovedHere returns, in place of a derived session that is yet to be made, the one that did its job at the
// work tree's earlier path. That has an id which differs only in its hash, and checkpoints that pass the filter.
func orMovedHere(ws *workspace.Workspace, db *store.Store, fresh store.Session, filter store.Filter) (store.Session, error) {
	stem := fresh.ID[:strings.LastIndexAny(fresh.ID, "-@")+1]
	filter.Tree, filter.Limit = ws.Place.Tree, movedSearchDepth
	metas, err := db.Checkpoints(filter)
	for _, meta := range metas {
		alike := len(meta.Session) == len(fresh.ID) && strings.HasPrefix(meta.Session, stem)
		if alike && meta.PulledFrom == "" && (stem != routeStem || meta.AgentID == filter.AgentID) {
			if row, err := db.Session(meta.Session); !errors.Is(err, store.ErrNotFound) {
				return row, err
			}
		}
	}
	return fresh, err
}
