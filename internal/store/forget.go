package store

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/session/prose"
	"ckpt/internal/store/index"
	"ckpt/internal/store/search"
	"ckpt/internal/store/sqlite"
)

// minPartialID is the shortest part of an id that may stand for it where something is destroyed.
const minPartialID = 6

// Forgotten says what Forget removed.
type Forgotten struct {
	// Kind is KindNote, KindCheckpoint or KindSession, and ID is the whole id.
	Kind string `json:"kind"`
	ID   string `json:"id"`
	// Checkpoints went with it.
	Checkpoints []checkpoint.Meta `json:"checkpoints,omitempty"`
}

// Forget writes the tombstone of a project's note, checkpoint or session, or of a global note, which keeps
// a repair, a refold or a pull from bringing it back. Erase then removes it.
func (s *Store) Forget(project, id string) (gone Forgotten, err error) {
	err = s.useSearch(func() error {
		if err := s.finishRecovery(); err != nil {
			return err
		}
		t, err := s.findForgettable(project, id)
		if err != nil {
			return err
		}
		gone = Forgotten{Kind: t.Kind, ID: t.ID}
		if gone.Checkpoints, err = s.checkpointsUnder(t); err != nil {
			return err
		}
		return s.writeDurably(func() error { return s.bury(t, s.opts.Now()) })
	})
	return gone, err
}

// ForgetLines is Forget for lines, of which only hashes are kept. A note that holds one gives way to a
// new note with the rest of its text.
func (s *Store) ForgetLines(project string, lines []forget.Line) (forget.Set, error) {
	return get(s, func() (gone forget.Set, err error) {
		err = s.writeDurably(func() error {
			held, heldErr := s.index.TombstonesWhere(" WHERE project=? AND kind BETWEEN ? AND ?", project, KindLine, KindLineAgain)
			notes, err := s.index.NotesWhere(" WHERE project IN (?, '')", project)
			if err = errors.Join(heldErr, err); err != nil {
				return err
			}
			now := s.opts.Now()
			for _, t := range held { // The clock that dated an earlier forgetting of the same may have been ahead.
				if !now.After(t.At) && slices.ContainsFunc(lines, func(line forget.Line) bool { return line.ID == t.ID }) {
					now = t.At.Add(time.Nanosecond)
				}
			}
			for _, line := range lines {
				gone.Add(line, now)
				err = errors.Join(err, s.bury(Tombstone{Kind: KindLine, Project: project, ID: line.ID, Fingerprint: line.Fingerprint}, now))
			}
			return errors.Join(err, forEach(notes, func(note index.Note) error { return s.forgetInNote(note.Note, gone, now) }))
		})
		return gone, err
	})
}

func (s *Store) forgetInNote(note checkpoint.Note, gone forget.Set, now time.Time) error {
	if !gone.Holds(wholeNote(note)) && !gone.Holds("(from "+note.From+") "+note.Text) {
		return nil
	}
	rest := note
	rest.ID, rest.Text, rest.Example, rest.Tags = newNoteID(), gone.Cut(note.Text), gone.Cut(note.Example), slices.DeleteFunc(slices.Clone(note.Tags), gone.Holds)
	if rest.Created = now.Add(time.Nanosecond).UTC(); len(prose.Runs(rest.Text)) > 0 && !gone.Holds(wholeNote(rest)) {
		if err := s.putNote(index.Note{Note: rest, Revision: 1}); err != nil {
			return err
		}
	}
	return s.bury(Tombstone{Kind: KindNote, Project: note.Project, ID: note.ID, Fingerprint: note.Text}, now)
}

// bury writes a new tombstone. That of a note comes with the note's text in place of its fingerprint.
func (s *Store) bury(t Tombstone, now time.Time) error {
	if text := t.Fingerprint; t.Kind == KindNote {
		if t.Fingerprint = index.Wording(text); forget.LineOf(text, false).Short() {
			t.Fingerprint = index.ShortNote + t.Fingerprint
		}
	}
	t.At, t.Pending = now.UTC(), true
	return s.putTombstone(t)
}

// findForgettable returns the tombstone for the one thing that an id names.
func (s *Store) findForgettable(project, id string) (Tombstone, error) {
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

func (s *Store) checkpointsUnder(t Tombstone) ([]checkpoint.Meta, error) {
	switch t.Kind {
	case KindCheckpoint:
		return s.index.CheckpointsWhere(" WHERE id=?", t.ID)
	case KindSession:
		return s.index.CheckpointsWhere(" WHERE session=?", t.ID)
	}
	return nil, nil
}
