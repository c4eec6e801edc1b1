package status

import (
	"errors"
	"slices"
	"time"

	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// sampledSessions is how many of an agent's latest sessions stand for it.
const sampledSessions = 20

// Activity is what the store knows of an agent's latest sessions.
type Activity struct {
	// Hooked is when a hook last ran, and is zero if none has.
	Hooked time.Time
	// Unhooked is when the agent's newest transcript was written, if no hook ran in that session.
	Unhooked time.Time
	// UnknownTypes are the transcript records that this version passed over.
	UnknownTypes []string
}

// ActivityOf looks at the latest sessions of the named agent.
func ActivityOf(ws *workspace.Workspace, name string) (Activity, error) {
	var c Activity
	agent, agentErr := agents.Named(name)
	db, err := ws.Store()
	if err = errors.Join(agentErr, err); err != nil {
		return c, err
	}
	rows, err := db.Sessions(store.SessionFilter{Agent: name, Limit: sampledSessions})
	for _, row := range rows {
		if l, _ := ledger.Read(row); l.Hooked.After(c.Hooked) {
			c.Hooked = l.Hooked
		}
		var state session.State
		if whole, err := db.Session(row.ID); err == nil && state.UnmarshalBinary(whole.State) == nil {
			c.UnknownTypes = append(c.UnknownTypes, state.UnknownTypes...)
		}
	}
	c.UnknownTypes = slices.Compact(slices.Sorted(slices.Values(c.UnknownTypes)))
	c.Unhooked = lastUnhooked(ws, db, agent)
	return c, err
}

// lastUnhooked returns when the agent's newest transcript was written, if the store does not know its session.
func lastUnhooked(ws *workspace.Workspace, db *store.Store, agent harness.Agent) (written time.Time) {
	history, _ := agent.History(ws.Env.Get)
	newest := ""
	for _, past := range history {
		if modified, _ := agents.Modified(past.Path); modified.After(written) {
			newest, written = past.Session, modified
		}
	}
	_, err := db.Session(newest)
	if forgotten, _ := db.IsForgotten(newest); forgotten || err == nil {
		return time.Time{}
	}
	return written
}
