package store

import (
	"errors"
	"fmt"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/search"
	"ckpt/internal/store/sqlite"
)

// minPartialID is the shortest part of an id that may stand for it where something is destroyed.
const minPartialID = 6

// Identify returns the tombstone that forgets the one thing that an id names: a project's note, checkpoint or
// session, or a global note.
func (s *Store) Identify(project, id string) (t Tombstone, err error) {
	err = s.useSearch(func() error {
		if err := s.finishRecovery(); err != nil {
			return err
		}
		t, err = s.identify(project, id)
		return err
	})
	if t.Pending = true; t.Kind == KindNote {
		t = index.NoteTombstone(checkpoint.Note{Project: t.Project, ID: t.ID, Text: t.Fingerprint})
	}
	return t, err
}

// identify gives a note's text in place of its fingerprint.
func (s *Store) identify(project, id string) (Tombstone, error) {
	for _, match := range []string{"=?1", " BETWEEN ?1 AND ?1||'~'"} {
		fields := func(t *Tombstone) []any { return []any{&t.Kind, &t.Project, &t.ID, &t.Fingerprint} }
		found, err := sqlite.Rows(s.index.DB, fields, "SELECT 'note', project, id, text FROM notes WHERE id"+match+" AND (+project='' OR ?2 IN ('', project))"+
			" UNION ALL SELECT 'session', project, id, '' FROM sessions WHERE id"+match+" AND ?2 IN ('', project) LIMIT 2", id, project)
		if err == nil && len(found) == 0 {
			// A session's text can outlive its row, when the index was rebuilt.
			var texts []search.Session
			texts, err = s.search.Sessions(project, id)
			for _, text := range texts {
				if text.ID == id || match != "=?1" {
					found = append(found, Tombstone{Kind: KindSession, Project: text.Project, ID: text.ID})
				}
			}
		}
		switch {
		case err != nil:
			return Tombstone{}, err
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return Tombstone{}, fmt.Errorf("%q is %w: it could be %s or %s; give more of the id", id, ErrAmbiguous, found[0].ID, found[1].ID)
		case len(id) < minPartialID:
			return Tombstone{}, fmt.Errorf("id %q: %w", id, ErrNotFound)
		}
	}
	meta, err := s.resolve(project, id)
	if errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("id %q: %w", id, ErrNotFound)
	}
	return Tombstone{Kind: KindCheckpoint, Project: meta.Project, ID: meta.ID}, err
}
