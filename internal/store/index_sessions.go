package store

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"ckpt/internal/store/search"
	"ckpt/internal/store/sqlite"
)

// IndexJob is a session to index, and where the last indexing of it stopped.
type IndexJob struct {
	Session Session
	Cursor  []byte
}

// Unindexed lists the sessions, of all projects if none is given, that changed since they were indexed.
// It gives only their ids, because after a rebuild they are all of the store's.
func (s *Store) Unindexed(project string) (ids []string, err error) {
	var c sqlite.Conditions
	c.Add(true, "indexed<>version")
	c.Equal("project", project)
	err = s.useSearch(func() error {
		ids, err = sqlite.Column[string](s.index.DB, "SELECT id FROM sessions INDEXED BY sessions_unindexed"+c.Where()+" ORDER BY active", c.Args()...)
		return err
	})
	return ids, err
}

// IndexJob returns a session with the place where its indexing stopped, or ErrNotFound.
func (s *Store) IndexJob(id string) (job IndexJob, err error) {
	if job.Session, err = s.Session(id); err != nil {
		return job, err
	}
	err = s.useSearch(func() error {
		job.Cursor, err = s.search.Cursor(job.Session.Project, id)
		return err
	})
	return job, err
}

// Index adds a session's messages and moves its cursor, or gives ErrConflict if that is no longer
// job.Cursor. With restart, the earlier ones go first. With done, the session is up to date.
func (s *Store) Index(job IndexJob, cursor []byte, restart bool, messages []search.Message, done bool) error {
	session := job.Session
	return s.useSearch(func() error {
		err := s.search.Transact(func() error {
			stored, err := s.search.Cursor(session.Project, session.ID)
			if err != nil {
				return err
			}
			if !bytes.Equal(stored, job.Cursor) {
				return fmt.Errorf("search index of session %q: %w", session.ID, ErrConflict)
			}
			// Forgetting writes its tombstone before it takes this lock, so nothing slips in behind it.
			if forgotten, err := s.IsForgotten(session.ID); forgotten || err != nil {
				return err
			}
			return s.addMessages(session, cursor, restart, messages)
		})
		if err != nil || !done {
			return err
		}
		return s.write(func() error {
			return s.index.Exec("UPDATE sessions SET indexed=? WHERE id=?", session.Version, session.ID)
		})
	})
}

func (s *Store) addMessages(session Session, cursor []byte, restart bool, messages []search.Message) error {
	gone, err := s.ForgottenSince(session.Project, time.Time{})
	if err != nil {
		return err
	}
	messages = slices.Clone(messages)
	for i := range messages {
		m := &messages[i]
		if m.At.IsZero() {
			m.At = session.Active
		}
		said := m.At
		if m.Kind != search.Prompt && session.Started.Before(said) {
			said = session.Started // The agent may be repeating what it heard before.
		}
		m.Text = gone.Since(said).Cut(m.Text)
	}
	return s.search.Add(search.Session{ID: session.ID, Project: session.Project, Agent: session.Agent, Route: session.Route, Active: session.Active}, cursor, restart, messages)
}

// Prompts visits what the user has typed in a project, as far as it is indexed.
func (s *Store) Prompts(project string, visit func(at time.Time, text string)) error {
	return s.useSearch(func() error {
		return s.search.Texts(project, func(m search.Message) {
			if m.Kind == search.Prompt {
				visit(m.At, m.Text)
			}
		})
	})
}
