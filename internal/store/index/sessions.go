package index

import (
	"errors"
	"fmt"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
)

// Session is one conversation with an agent. A row that was rebuilt from checkpoints, or came with a
// pulled one, has neither Ledger nor State.
type Session struct {
	ID, Agent string
	checkpoint.Place
	AgentType, AgentID, Transcript, Parent string
	PID                                    int
	Headless                               bool
	Started, Active, Ended                 time.Time
	EndCause                               string
	Tokens, CompactsAt                     int
	// Version is 0 for a session that is not stored yet, and grows with each commit.
	Version int64
	// Ledger is the engine's bookkeeping, and State the folded transcript.
	Ledger, State []byte
}

const sessionColumns = `id, agent, project, tree, route, agent_type, agent_id, transcript, parent,
	pid, headless, started, active, ended, end_cause, tokens, compacts_at, version, ledger`

func sessionFields(s *Session) []any {
	return []any{
		&s.ID, &s.Agent, &s.Project, &s.Tree, &s.Route, &s.AgentType, &s.AgentID, &s.Transcript, &s.Parent,
		&s.PID, &s.Headless, &s.Started, &s.Active, &s.Ended, &s.EndCause, &s.Tokens, &s.CompactsAt, &s.Version, &s.Ledger,
	}
}

// SessionFilter selects sessions. An empty field matches all.
type SessionFilter struct {
	Project, Tree, Route, Agent string
	PID                         int
	// Open selects the sessions that have not ended.
	Open        bool
	ActiveSince time.Time
	Limit       int
	// Keep, if set, chooses among the sessions within the Limit. Of open ones, the rest are never read.
	Keep func(pid int, active time.Time) bool
}

// Session returns one session with its state, or ErrNotFound.
func (x *Index) Session(id string) (Session, error) {
	found, err := sqlite.Rows(x.DB, func(row *Session) []any { return append(sessionFields(row), &row.State) },
		"SELECT "+sessionColumns+", state FROM sessions LEFT JOIN states ON session=id WHERE id=?", id)
	if err != nil {
		return Session{}, err
	}
	if len(found) == 0 {
		return Session{}, fmt.Errorf("session %q: %w", id, storeerr.ErrNotFound)
	}
	return found[0], nil
}

// Sessions lists sessions without their State, the most recently active first.
func (x *Index) Sessions(f SessionFilter) ([]Session, error) {
	var c sqlite.Conditions
	c.Equal("project", f.Project)
	c.Equal("tree", f.Tree)
	c.Equal("route", f.Route)
	c.Equal("agent", f.Agent)
	c.Add(f.PID != 0, "pid<>0 AND pid=?", f.PID)
	c.Add(f.Open, "ended=0")
	c.Add(!f.ActiveSince.IsZero(), "active>=?", f.ActiveSince)
	from := " FROM sessions INDEXED BY " + f.index() + c.Where() + " ORDER BY active DESC, rowid DESC LIMIT ?"
	if f.Keep != nil {
		return x.keptSessions(f.Keep, from, c.Limited(f.Limit))
	}
	return sqlite.Rows(x.DB, sessionFields, "SELECT "+sessionColumns+from, c.Limited(f.Limit)...)
}

func (x *Index) keptSessions(keep func(int, time.Time) bool, from string, args []any) ([]Session, error) {
	candidates, err := sqlite.Rows(x.DB, func(row *Session) []any { return []any{&row.ID, &row.PID, &row.Active} }, "SELECT id, pid, active"+from, args...)
	var kept []Session
	for _, candidate := range candidates {
		if err == nil && keep(candidate.PID, candidate.Active) {
			var found []Session
			found, err = sqlite.Rows(x.DB, sessionFields, "SELECT "+sessionColumns+" FROM sessions WHERE id=?", candidate.ID)
			kept = append(kept, found...)
		}
	}
	return kept, err
}

// index names the narrowest index, so that the cost of a query never rests on the planner's guess.
func (f SessionFilter) index() string {
	switch {
	case f.PID != 0:
		return "sessions_pid"
	case f.Open:
		return "sessions_open"
	case f.Tree != "":
		return "sessions_tree"
	case f.Project != "":
		return "sessions_project"
	}
	return "sessions_active"
}

// PutSession stores the next version of a session, if the stored one is the one that was read.
func (x *Index) PutSession(given *Session) error {
	if given == nil {
		return nil
	}
	session := *given
	read := session.Version
	session.Version++
	fields := sessionFields(&session)
	var err error
	if read == 0 {
		// Forgetting removes the row, so only a new row needs the check.
		if err := x.RefuseForgotten(session.ID); err != nil {
			return err
		}
		err = x.Exec("INSERT OR IGNORE INTO sessions("+sessionColumns+") VALUES"+sqlite.Values(fields), fields...)
	} else {
		err = x.Exec(updateSessionSQL(), append(fields[1:], session.ID, read)...)
	}
	switch {
	case err != nil:
		return err
	case x.Changes() == 0:
		return fmt.Errorf("session %q: %w", session.ID, storeerr.ErrConflict)
	case session.State == nil:
		return nil
	}
	return x.Exec(putStateSQL, session.ID, session.State)
}

const putStateSQL = "INSERT INTO states VALUES(?1,?2) ON CONFLICT DO UPDATE SET state=?2"

func updateSessionSQL() string {
	return "UPDATE sessions SET (" + sessionColumns[len("id, "):] + ")=" + sqlite.Values(sessionFields(&Session{})[1:]) + " WHERE id=? AND version=?"
}

// AdoptSession makes a session's row from what its checkpoints say, unless the engine has written one.
func (x *Index) AdoptSession(m checkpoint.Meta, transcript, parent string) error {
	session := Session{
		ID: m.Session, Agent: m.Agent, Place: m.Place, AgentType: m.AgentType, AgentID: m.AgentID,
		Transcript: transcript, Parent: parent, Headless: m.Headless, Tokens: m.Tokens,
		Started: m.Created, Active: m.Created, Version: 1,
	}
	if m.Trigger == checkpoint.TriggerEnd || m.PulledFrom != "" {
		session.Ended = m.Created
	}
	fields := sessionFields(&session)
	err := x.Exec("INSERT INTO sessions("+sessionColumns+") VALUES"+sqlite.Values(fields)+` ON CONFLICT DO UPDATE
		SET (active, ended, tokens, route, transcript)=(excluded.active, excluded.ended, excluded.tokens, excluded.route, excluded.transcript)
		WHERE version=1 AND ledger IS NULL AND active<=excluded.active`, fields...)
	if err != nil {
		return err
	}
	return x.Exec("UPDATE sessions SET started=?2 WHERE id=?1 AND started>?2", m.Session, m.Created)
}

// DeleteSession removes a session's row and state.
func (x *Index) DeleteSession(id string) error {
	return errors.Join(x.Exec("DELETE FROM states WHERE session=?", id), x.Exec("DELETE FROM sessions WHERE id=?", id))
}

// MoveSessions raises each version, so that no process writes back a row that it read before.
func (x *Index) MoveSessions(from, to checkpoint.Place) error {
	return x.Exec("UPDATE sessions SET project=?, tree=?, version=version+1, indexed=indexed+1 WHERE project=? AND tree=?",
		to.Project, to.Tree, from.Project, from.Tree)
}
