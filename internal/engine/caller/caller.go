// Package caller finds the session that a command or a tool call means.
package caller

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
)

// AnyClient is the Client of a Target that is an agent of unknown kind.
const AnyClient = "any"

// Target holds all that a caller knows about which session it means.
type Target struct {
	// Session is an id, or the start of one, that the caller named.
	Session string
	// Current is the id that the client gave with the call.
	Current string
	// ClientPID is the process of the client that is calling, which stays the same after /clear.
	ClientPID int
	// Client is the agent that is calling, or empty for a command line.
	Client   string
	Workflow string
	// Unattached asks for the route's own session even while a client is at work on the route.
	Unattached bool
}

// Resolve returns the session named, else the client's current one, else the workflow's, else the
// route's. The row's Version is 0 if the session is yet to be created.
func Resolve(ws *workspace.Workspace, db *store.Store, target Target) (store.Session, error) {
	if target.Session != "" {
		return Named(ws, db, target)
	}
	if row, found, err := Current(ws, db, target); err != nil || found {
		return row, err
	}
	if target.Workflow != "" {
		return Manual(ws, db, store.Filter{Workflow: target.Workflow})
	}
	if !target.Unattached {
		if row, found, err := onlyLive(ws, store.SessionFilter{Tree: ws.Place.Tree, Route: ws.Place.Route}); err != nil || found {
			return row, err
		}
	}
	return Manual(ws, db, store.Filter{AgentID: ws.Config.AgentID})
}

// Named finds a target's session by its id or by the start of it. An id that is new starts a session.
// An agent reaches only its own project's.
func Named(ws *workspace.Workspace, db *store.Store, target Target) (store.Session, error) {
	id := target.Session
	if len(id) > workspace.MaxSessionID || ws.Clean(id) != id || strings.ContainsAny(id, "\n\t") {
		return store.Session{}, fmt.Errorf("a session id is up to %d printable characters with no secret in them", workspace.MaxSessionID)
	}
	// A name that a script chose, such as "build", may be in use in another work tree.
	local, err := derived(ws, db, func(generation int) string {
		return fmt.Sprintf("%s@%08x", id, uint32(workspace.HashText(ws.Place.Tree))+uint32(generation))
	})
	if err != nil || local.Version != 0 {
		return local, err
	}
	row, err := db.Session(id)
	if err == nil && row.Agent == workspace.ManualAgent && row.Tree != ws.Place.Tree {
		return orMovedHere(ws, db, local, store.Filter{})
	}
	if err == nil && target.Client != "" && row.Project != ws.Place.Project {
		return store.Session{}, fmt.Errorf("session %.80q %w in this project; list the checkpoints to see its sessions", id, store.ErrNotFound)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return row, err
	}
	const shortestPrefix = 8
	rows, err := db.Sessions(store.SessionFilter{Tree: ws.Place.Tree, Limit: workspace.MaxLive})
	rows = slices.DeleteFunc(rows, func(row store.Session) bool {
		return row.Agent == workspace.ManualAgent || len(id) < shortestPrefix || !strings.HasPrefix(row.ID, id)
	})
	if err != nil || len(rows) == 0 {
		return store.Session{ID: id, Agent: workspace.ManualAgent, Place: ws.Place}, err
	}
	return rows[0], ambiguity(rows)
}

// Current finds the session of the client that the caller runs in. A caller that names another
// route or agent id than that session's means those instead.
func Current(ws *workspace.Workspace, db *store.Store, target Target) (store.Session, bool, error) {
	row, found, err := clientSession(ws, db, target)
	if found && (ws.Place.Route != checkpoint.DefaultRoute && ws.Place.Route != row.Route || ws.Config.AgentID != "" && ws.Config.AgentID != row.AgentID) {
		found = false
	}
	return row, found, err
}

func clientSession(ws *workspace.Workspace, db *store.Store, target Target) (store.Session, bool, error) {
	if target.Current == "" && target.ClientPID != 0 {
		if rows, err := ws.LiveWhere(store.SessionFilter{PID: target.ClientPID}); err != nil {
			return store.Session{}, false, err
		} else if len(rows) > 0 {
			return rows[0], true, nil
		}
	}
	ids := []string{target.Current}
	for _, agent := range agents.All() {
		ids = append(ids, ws.Env.Get(agent.SessionVariable()))
	}
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		row, err := db.ClientSession(id)
		if errors.Is(err, store.ErrNotFound) || id != target.Current && target.Client == "" && row.Project != ws.Place.Project {
			continue
		}
		if err == nil && !row.Ended.IsZero() {
			row, err = successor(db, row)
		}
		return row, err == nil, err
	}
	if target.Client == "" || target.Client == AnyClient {
		return store.Session{}, false, nil
	}
	// A client that names no session has a current one only if just one of its kind is at work here.
	row, found, err := onlyLive(ws, store.SessionFilter{Tree: ws.Place.Tree, Agent: target.Client})
	if errors.Is(err, store.ErrAmbiguous) {
		return row, false, nil
	}
	return row, found, err
}

// InSession returns the workspace for the place and settings of the client's current session, which a
// server that the client started with a trimmed environment cannot know by itself.
func InSession(ws *workspace.Workspace, target Target) (*workspace.Workspace, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	row, found, err := Current(ws, db, target)
	if err != nil || !found {
		return ws, err
	}
	return ws.Within(row)
}

// successor follows /clear from the session that a long-lived caller was started in to the present one.
func successor(db *store.Store, row store.Session) (store.Session, error) {
	rows, err := db.Sessions(store.SessionFilter{Tree: row.Tree, Agent: row.Agent, PID: row.PID, ActiveSince: row.Ended, Limit: workspace.MaxLive})
	for _, later := range slices.Backward(rows) {
		if later.ID != row.ID && (later.PID != 0 && later.PID == row.PID || later.Parent == row.ID && row.EndCause == EndSucceeded) {
			row = later
		}
	}
	return row, err
}

// onlyLive returns the one session that is at work under the filter, if there is just one.
// Without a pid, only recent activity tells an open session from one that was killed.
func onlyLive(ws *workspace.Workspace, filter store.SessionFilter) (store.Session, bool, error) {
	rows, err := ws.LiveWhere(filter)
	rows = slices.DeleteFunc(slices.Clone(rows), func(row store.Session) bool {
		continued := slices.ContainsFunc(rows, func(later store.Session) bool { return later.Parent == row.ID && later.Started.After(row.Active) })
		return row.AgentID != ws.Config.AgentID || row.PID == 0 && (continued || ws.Now().Sub(row.Active) > ws.Config.Watch.Idle)
	})
	if err != nil || len(rows) == 0 {
		return store.Session{}, false, err
	}
	return rows[0], true, ambiguity(rows)
}

func ambiguity(rows []store.Session) error {
	if len(rows) == 1 {
		return nil
	}
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.ID+" ("+row.Agent+")")
	}
	return fmt.Errorf("the session is %w: %s; name one with --session (sessionId in MCP)", store.ErrAmbiguous, strings.Join(ids, ", "))
}

// SoleLive returns the one session that is at work in this tree. Its ID is empty if there is none, or several.
func SoleLive(ws *workspace.Workspace) store.Session {
	row, _, err := onlyLive(ws, store.SessionFilter{Tree: ws.Place.Tree, Route: ws.Place.Route})
	if err != nil {
		return store.Session{}
	}
	return row
}

// EndSucceeded is the EndCause of a cleared session once its successor has started.
const EndSucceeded = "succeeded"

// FindSession returns the session with this id, or the one in this work tree whose id starts with
// it, or the one that saved the checkpoint with this id.
func FindSession(ws *workspace.Workspace, db *store.Store, name string) (store.Session, error) {
	row, err := db.Session(name)
	if !errors.Is(err, store.ErrNotFound) {
		return row, err
	}
	rows, err := ws.RecentSessions(0)
	if err != nil {
		return row, err
	}
	rows = slices.DeleteFunc(rows, func(row store.Session) bool {
		return !strings.HasPrefix(strings.ToLower(row.ID), strings.ToLower(name))
	})
	switch {
	case len(rows) == 1:
		return rows[0], nil
	case len(rows) > 1:
		return row, fmt.Errorf("session %.80q is %w: it could be %s or %s; give more of the id", name, store.ErrAmbiguous, rows[0].ID, rows[1].ID)
	}
	saved, err := db.Checkpoint(name)
	if errors.Is(err, store.ErrNotFound) {
		return row, fmt.Errorf("session %.80q %w; give an id from `ckpt status`, or a checkpoint's id from `ckpt list`", name, store.ErrNotFound)
	}
	if err != nil {
		return row, err
	}
	return db.Session(saved.Session)
}
