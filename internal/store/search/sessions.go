package search

import (
	"fmt"

	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
)

// storedSession is a session with its first id.
type storedSession struct {
	Session
	first int64
}

// fromSessions has projectShift written out, to be a constant.
const fromSessions = " FROM sessions CROSS JOIN projects ON number=first>>46"

func (x *Index) sessions(where string, args ...any) ([]storedSession, error) {
	return sqlite.Rows(x.DB, func(s *storedSession) []any { return []any{&s.first, &s.ID, &s.Project, &s.Agent, &s.Route, &s.Active} },
		"SELECT first, id, path, agent, route, active"+fromSessions+" WHERE "+where, args...)
}

// sessionAt returns the session that a passage belongs to.
func (x *Index) sessionAt(id int64) (Session, error) {
	found, err := x.sessions("first=?", sessionOf(id))
	if len(found) == 0 {
		return Session{}, err
	}
	return found[0].Session, err
}

// eachSession visits the sessions of a project, or of all if none is given.
func (x *Index) eachSession(project string, visit func(storedSession) error) error {
	found, err := x.sessions("?1 IN ('', path)", project)
	for i := 0; err == nil && i < len(found); i++ {
		err = visit(found[i])
	}
	return err
}

// Sessions returns up to two sessions whose ids start with a text. They are of any project if none is given.
func (x *Index) Sessions(project, start string) ([]Session, error) {
	stored, err := x.sessions("id BETWEEN ?1 AND ?1||'~' AND ?2 IN ('', path) GROUP BY id ORDER BY id LIMIT 2", start, project)
	var found []Session
	for _, s := range stored {
		found = append(found, s.Session)
	}
	return found, err
}

// resolve returns the session and the passage that a hit's id names.
func (x *Index) resolve(project, id string) (Session, int64, error) {
	tag, offset, _ := parseID(id)
	found, err := x.sessions("tag=? AND ? IN ('', path) AND EXISTS (SELECT 1 FROM passages WHERE passages.id BETWEEN first AND first+?)", tag, project, talk(0).last)
	if err != nil {
		return Session{}, 0, err
	}
	if len(found) == 0 {
		return Session{}, 0, fmt.Errorf("passage %.80q: %w", id, storeerr.ErrNotFound)
	}
	return found[0].Session, found[0].first + offset, nil
}
