package opencode

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/harness/clientdb"
	"ckpt/internal/harness/record"
)

// sessionPrefix starts the id of every session.
const sessionPrefix = "ses_"

// pathOf names a session in a database.
func pathOf(database, session string) string { return database + "#" + session }

// split is the reverse of pathOf, and reports false for the path of a file.
func split(path string) (database, session string, ok bool) {
	at := strings.LastIndex(path, "#"+sessionPrefix)
	if at < 0 || strings.ContainsAny(path[at:], `./\`) {
		return "", "", false
	}
	return path[:at], path[at+1:], true
}

// databases lists the client's databases. A build that is not from its releases has one of its own.
func databases(getenv harness.Getenv) ([]string, error) {
	chosen := getenv("OPENCODE_DB")
	if filepath.IsAbs(chosen) {
		return []string{chosen}, nil
	}
	data, err := record.Home(getenv, "XDG_DATA_HOME", filepath.Join(".local", "share"))
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(data, "opencode")
	if chosen != "" {
		return []string{filepath.Join(dir, chosen)}, nil
	}
	return append([]string{filepath.Join(dir, "opencode.db")}, record.Find(dir, "opencode-*.db")...), nil
}

// locate returns the path of a session, or "". It opens a database only where there are several.
func (a Agent) locate(session string, getenv harness.Getenv) string {
	all, err := databases(getenv)
	if err != nil {
		return ""
	}
	for _, other := range all[1:] {
		if _, found := a.Updated(pathOf(other, session)); found {
			return pathOf(other, session)
		}
	}
	return pathOf(all[0], session)
}

// familyQuery lists a session and then its subagents', each with the time of its latest change.
// Only the last few messages can still change, so the cost does not grow with a session.
const familyQuery = `
WITH RECURSIVE family(id, updated) AS (
	SELECT id, time_updated FROM session WHERE id = ?
	UNION SELECT s.id, s.time_updated FROM session s JOIN family f ON s.parent_id = f.id)
SELECT id, max(updated, coalesce((
	SELECT max(max(m.time_updated, coalesce(p.time_updated, 0)))
	FROM (SELECT id, time_updated FROM message WHERE session_id = family.id ORDER BY time_created DESC, id DESC LIMIT 3) m
	LEFT JOIN part p ON p.message_id = m.id), 0))
FROM family`

// Sources implements harness.Agent. A file is what `opencode export` printed.
func (Agent) Sources(path string) ([]harness.Source, error) {
	database, session, ok := split(path)
	if !ok {
		if exists, err := record.Exists(path); !exists {
			return nil, err
		}
		return []harness.Source{{Key: "export", Path: path}}, nil
	}
	db := clientdb.Open(database)
	defer db.Close()
	var sources []harness.Source
	for rows := db.Query(familyQuery, session); rows.Next(); {
		id := rows.Text(0)
		sources = append(sources, harness.Source{
			Key: id, Path: pathOf(database, id), Subagent: id != session, Updated: time.UnixMilli(rows.Int(1)), Journal: database + "-wal",
		})
	}
	return sources, db.Err()
}

// Updated implements harness.Database.
func (a Agent) Updated(path string) (time.Time, bool) {
	if _, _, ok := split(path); !ok {
		return time.Time{}, false
	}
	sources, _ := a.Sources(path)
	if len(sources) == 0 {
		return time.Time{}, false
	}
	return sources[0].Updated, true
}

// Recognises implements harness.Agent.
func (Agent) Recognises(line []byte) bool {
	info := record.Line(line).Member("info")
	return strings.HasPrefix(cmp.Or(info.Member("sessionID"), info.Member("id"), record.DocumentMember(line, "id")).Text(), sessionPrefix)
}

// TimeOf implements harness.Agent.
func (Agent) TimeOf(line []byte) time.Time { return timeAt(record.Line(line).Member("at")) }

// SessionsOf implements harness.Agent.
func (Agent) SessionsOf(path string) []string {
	_, session, _ := split(path)
	return []string{session}
}

// History implements harness.Agent.
func (Agent) History(getenv harness.Getenv) (sessions []harness.Recorded, err error) {
	all, err := databases(getenv)
	for _, database := range all {
		db := clientdb.Open(database)
		for rows := db.Query("SELECT id FROM session WHERE parent_id IS NULL ORDER BY time_created"); rows.Next(); {
			sessions = append(sessions, harness.Recorded{Session: rows.Text(0), Path: pathOf(database, rows.Text(0))})
		}
		err = errors.Join(err, db.Err())
		db.Close()
	}
	return sessions, err
}
