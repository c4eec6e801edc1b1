package store

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"ckpt/internal/store/sqlite"
)

// Passage is a piece of a session that can be searched.
type Passage struct {
	// Kind is KindPrompt, KindProse or KindCommand.
	Kind string
	Text string
	At   time.Time
}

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
		job.Cursor, err = s.cursor(id)
		return err
	})
	return job, err
}

func (s *Store) cursor(session string) ([]byte, error) {
	return sqlite.One[[]byte](s.search, "SELECT cursor FROM cursors WHERE session=?", session)
}

// Index adds a session's passages and moves its cursor, or gives ErrConflict if that is no longer
// job.Cursor. With restart, the earlier passages go first. With done, the session is up to date.
func (s *Store) Index(job IndexJob, cursor []byte, restart bool, passages []Passage, done bool) error {
	session := job.Session
	return s.useSearch(func() error {
		err := s.search.Transact(func() error {
			stored, err := s.cursor(session.ID)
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
			return s.addPassages(session, cursor, restart, passages)
		})
		if err != nil || !done {
			return err
		}
		return s.write(func() error {
			return s.index.Exec("UPDATE sessions SET indexed=? WHERE id=?", session.Version, session.ID)
		})
	})
}

func (s *Store) addPassages(session Session, cursor []byte, restart bool, passages []Passage) error {
	gone, err := s.ForgottenSince(session.Project, time.Time{}, -1)
	if err == nil && restart {
		err = s.deletePassages(session.ID)
	}
	if err != nil {
		return err
	}
	var documents []document
	seen, size := map[string]bool{}, 0
	for _, passage := range slices.Backward(passages) {
		if seen[passage.Text] {
			continue
		}
		seen[passage.Text] = true
		if passage.At.IsZero() {
			passage.At = session.Active
		}
		said := passage.At
		if passage.Kind != KindPrompt && session.Started.Before(said) {
			said = session.Started // The agent may be repeating what it heard before.
		}
		for _, piece := range pieces(gone.Since(said).Cut(passage.Text)) {
			size += len(piece)
			documents = append(documents, document{
				kind: passage.Kind, ref: session.ID, session: session.ID, agent: session.Agent, route: session.Route, at: passage.At, text: piece,
			})
		}
	}
	slices.Reverse(documents)
	if err := s.addDocuments(passageClass, session.Project, documents); err != nil {
		return err
	}
	return s.search.Exec("INSERT INTO cursors VALUES(?1,?2,?3,?4,?5) ON CONFLICT DO UPDATE SET active=?3, bytes=bytes+?4, cursor=?5",
		session.ID, session.Project, session.Active, size, cursor)
}

// deletePassages keeps the cursor, so that they are not indexed again.
func (s *Store) deletePassages(session string) error {
	if err := s.deleteOfSession(passageClass, session); err != nil {
		return err
	}
	return s.search.Exec("UPDATE cursors SET bytes=0 WHERE session=?", session)
}
