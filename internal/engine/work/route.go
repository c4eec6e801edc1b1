package work

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// IsNamed reports whether a route or an agent id says which work a session is at.
func IsNamed(row store.Session) bool {
	return row.Route != checkpoint.DefaultRoute || row.AgentID != ""
}

// NewID returns the id of work that a session begins. A name has one id in a work tree.
func NewID(row store.Session) string {
	if IsNamed(row) {
		return checkpoint.WorkIDOf(row.Tree, row.Route, row.AgentID)
	}
	return checkpoint.NewWorkID()
}

// OnRoute returns the checkpoint that a session at named work continues, or nil.
func OnRoute(ws *workspace.Workspace, db *store.Store, row store.Session) (*checkpoint.Checkpoint, error) {
	filter := store.Filter{Tree: row.Tree, Route: row.Route, AgentID: row.AgentID, Own: true}
	newest, err := workspace.Optional(db.Latest(filter))
	if err == nil && newest == nil && row.AgentID != "" {
		return CommonState(db, row.Place)
	}
	interactive := newest
	if err == nil && newest != nil && newest.Headless {
		filter.Interactive = true
		interactive, err = workspace.Optional(db.Latest(filter))
		if newest.Agent == workspace.ManualAgent && !newest.Trigger.Explicit() {
			newest = interactive // It was saved only to hold the files.
		}
	}
	// On a named route, a script's saves and its headless runs are one line of work.
	scripted := row.Route != checkpoint.DefaultRoute && (row.Agent == workspace.ManualAgent || interactive != nil && interactive.Agent == workspace.ManualAgent)
	return ws.Config.Restore.Newest(row.Headless || scripted, newest, interactive, ws.Now()), err
}

// CommonState returns what a parallel agent's first start continues: the route's newest checkpoint
// that is not a sibling's.
func CommonState(db *store.Store, place checkpoint.Place) (*checkpoint.Checkpoint, error) {
	const depth = 1000
	metas, err := db.Checkpoints(store.Filter{Tree: place.Tree, Route: place.Route, Own: true, Limit: depth})
	for _, meta := range metas {
		if meta.AgentID == "" {
			return workspace.Optional(db.Latest(store.Filter{Session: meta.Session}))
		}
	}
	return nil, err
}
