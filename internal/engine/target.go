package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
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

// resolve returns the session named, else the client's current one, else the workflow's, else the
// route's. The row's Version is 0 if the session is yet to be created.
func (e *Engine) resolve(db *store.Store, target Target) (store.Session, error) {
	if target.Session != "" {
		return e.named(db, target.Session)
	}
	if row, found, err := e.current(db, target); err != nil || found {
		return row, err
	}
	if target.Workflow != "" {
		return e.manual(db, store.Filter{Workflow: target.Workflow})
	}
	if !target.Unattached {
		if row, found, err := e.onlyLive(store.SessionFilter{Tree: e.Place.Tree, Route: e.Place.Route}); err != nil || found {
			return row, err
		}
	}
	return e.manual(db, store.Filter{AgentID: e.Config.AgentID})
}

// named finds a session by its id or by the start of it. An id that is new starts a session.
func (e *Engine) named(db *store.Store, id string) (store.Session, error) {
	if len(id) > maxSessionID || e.Clean(id) != id || strings.ContainsAny(id, "\n\t") {
		return store.Session{}, fmt.Errorf("a session id is up to %d printable characters with no secret in them", maxSessionID)
	}
	// A name that a script chose, such as "build", may be in use in another work tree.
	local, err := e.derived(db, func(generation int) string {
		return fmt.Sprintf("%s@%08x", id, uint32(hashText(e.Place.Tree))+uint32(generation))
	})
	if err != nil || local.Version != 0 {
		return local, err
	}
	row, err := db.Session(id)
	if err == nil && row.Agent == manualAgent && row.Tree != e.Place.Tree {
		return e.orMovedHere(db, local, store.Filter{})
	}
	if !errors.Is(err, store.ErrNotFound) {
		return row, err
	}
	const shortestPrefix = 8
	rows, err := db.Sessions(store.SessionFilter{Tree: e.Place.Tree, Limit: maxLive})
	rows = slices.DeleteFunc(rows, func(row store.Session) bool {
		return row.Agent == manualAgent || len(id) < shortestPrefix || !strings.HasPrefix(row.ID, id)
	})
	if err != nil || len(rows) == 0 {
		return store.Session{ID: id, Agent: manualAgent, Place: e.Place}, err
	}
	return rows[0], ambiguity(rows)
}

// current finds the session of the client that the caller runs in. A caller that names another
// route or agent id than that session's means those instead.
func (e *Engine) current(db *store.Store, target Target) (store.Session, bool, error) {
	row, found, err := e.clientSession(db, target)
	if found && (e.Place.Route != checkpoint.DefaultRoute && e.Place.Route != row.Route || e.Config.AgentID != "" && e.Config.AgentID != row.AgentID) {
		found = false
	}
	return row, found, err
}

func (e *Engine) clientSession(db *store.Store, target Target) (store.Session, bool, error) {
	if target.Current == "" && target.ClientPID != 0 {
		if rows, err := e.liveSessions(store.SessionFilter{PID: target.ClientPID}); err != nil {
			return store.Session{}, false, err
		} else if len(rows) > 0 {
			return rows[0], true, nil
		}
	}
	ids := []string{target.Current}
	for _, agent := range agents.All() {
		ids = append(ids, e.Env.Get(agent.SessionVariable()))
	}
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == "" }) {
		row, err := db.Session(id)
		if errors.Is(err, store.ErrNotFound) || id != target.Current && target.Client == "" && row.Project != e.Place.Project {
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
	row, found, err := e.onlyLive(store.SessionFilter{Tree: e.Place.Tree, Agent: target.Client})
	if errors.Is(err, store.ErrAmbiguous) {
		return row, false, nil
	}
	return row, found, err
}

// InSession returns the engine for the place and settings of the client's current session, which a
// server that the client started with a trimmed environment cannot know by itself.
func (e *Engine) InSession(target Target) (*Engine, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	row, found, err := e.current(db, target)
	if err != nil || !found {
		return e, err
	}
	return e.within(row)
}

// successor follows /clear from the session that a long-lived caller was started in to the present one.
func successor(db *store.Store, row store.Session) (store.Session, error) {
	rows, err := db.Sessions(store.SessionFilter{Tree: row.Tree, Agent: row.Agent, PID: row.PID, ActiveSince: row.Ended, Limit: maxLive})
	for _, later := range slices.Backward(rows) {
		if later.ID != row.ID && (later.PID != 0 && later.PID == row.PID || later.Parent == row.ID && row.EndCause == endSucceeded) {
			row = later
		}
	}
	return row, err
}

// onlyLive returns the one session that is at work under the filter, if there is just one.
// Without a pid, only recent activity tells an open session from one that was killed.
func (e *Engine) onlyLive(filter store.SessionFilter) (store.Session, bool, error) {
	rows, err := e.liveSessions(filter)
	rows = slices.DeleteFunc(slices.Clone(rows), func(row store.Session) bool {
		continued := slices.ContainsFunc(rows, func(later store.Session) bool { return later.Parent == row.ID && later.Started.After(row.Active) })
		return row.AgentID != e.Config.AgentID || row.PID == 0 && (continued || e.Now().Sub(row.Active) > e.Config.Watch.Idle)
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
