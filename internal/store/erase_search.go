package store

import "errors"

func (s *Store) eraseInSearch(pending []Tombstone) error {
	return s.search.transact(func() error {
		err := forEach(pending, func(t Tombstone) error {
			switch t.Kind {
			case KindNote:
				return s.deleteNote(t.ID)
			case KindSession:
				err := s.deleteDocuments("session=?", t.ID)
				return errors.Join(err, s.search.exec("DELETE FROM cursors WHERE session=?", t.ID))
			}
			return nil
		})
		return errors.Join(err, s.dropLooseDocuments(), forEach(projectsOf(pending, KindLine), s.eraseLinesInSearch))
	})
}

// dropLooseDocuments removes the search text of checkpoints that are gone.
func (s *Store) dropLooseDocuments() error {
	ids := checkpointClass.all()
	documents, err := rows(s.search, func(d *document) []any { return []any{&d.id, &d.ref} },
		"SELECT id, ref FROM documents WHERE id BETWEEN ? AND ?", ids.first, ids.last)
	if err != nil {
		return err
	}
	return forEach(documents, func(d document) error {
		known, err := s.hasCheckpoint(d.ref)
		if err == nil && !known {
			err = s.deleteDocuments("id=?", d.id)
		}
		return err
	})
}

func (s *Store) eraseLinesInSearch(project string) error {
	lines, err := s.forgottenLines(project)
	if err != nil {
		return err
	}
	return forEach([]class{passageClass, checkpointClass}, func(c class) error {
		return s.eachDocument(c, project, func(d document) error {
			text := unspace(d.text)
			if d.text = lines.reaching(d.kind == KindPrompt).cut(text); d.text == text {
				return nil
			}
			if err := s.deleteDocuments("id=?", d.id); err != nil {
				return err
			}
			return s.insertDocument(d)
		})
	})
}
