package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/search"
	"ckpt/internal/store/sqlite"
)

// DefaultHits is how many results a Query with no Limit gets.
const DefaultHits = 10

// Query is a search. An empty field matches all. With neither Text nor File, it asks for the most recent.
type Query struct {
	// Project selects its own items and the global notes. Only notes have a Tag or Category.
	Text, Project, Tag, Category, Route string
	// File selects the sessions that changed a file.
	File  string
	Since time.Time
	Limit int
}

func (q Query) onlyNotes() bool { return q.Tag != "" || q.Category != "" }

// Hit is one result.
type Hit struct {
	search.Hit
	Category string   `json:"category,omitempty"`
	Tags     []string `json:"tags,omitempty"`
	// From names the machine or file that a pulled or imported item came from.
	From string `json:"from,omitempty"`
}

// Search returns the best hits. It finds all notes and checkpoints, and the messages that Index has taken in.
func (s *Store) Search(q Query) (hits []Hit, err error) {
	if q.Limit <= 0 {
		q.Limit = DefaultHits
	}
	if q.Text = strings.TrimSpace(q.Text); q.Text == "" && q.File == "" {
		return get(s, func() ([]Hit, error) { return s.recent(q) })
	}
	err = s.useSearch(func() error {
		err := inOrder(s.indexNotes, s.IndexCheckpoints)
		if err == nil {
			hits, err = s.find(s.search, q)
		}
		return err
	})
	if sqlite.CannotWrite(err) {
		hits, err = get(s, func() ([]Hit, error) { return s.searchUnwritable(q) })
	}
	if err != nil {
		return nil, fmt.Errorf("search: %w", err)
	}
	return hits, nil
}

func (s *Store) find(in *search.Index, q Query) ([]Hit, error) {
	query := search.Query{Text: q.Text, Project: q.Project, Route: q.Route, File: q.File, Since: q.Since, Limit: q.Limit}
	if q.onlyNotes() {
		notes, err := s.Notes(NoteFilter{Project: q.Project, Category: q.Category, Tag: q.Tag})
		if len(notes) == 0 {
			return nil, err
		}
		for _, note := range notes {
			query.Notes = append(query.Notes, note.ID)
		}
	}
	found, err := in.Find(query)
	var hits []Hit
	for i := 0; err == nil && i < len(found); i++ {
		hit := Hit{Hit: found[i]}
		switch hit.Kind {
		case search.Note:
			var note checkpoint.Note
			if note, err = s.Note(hit.ID); errors.Is(err, ErrNotFound) {
				err = nil
				continue
			}
			if hit = noteHit(note); len([]rune(note.Text)) > search.SnippetLength {
				hit.Snippet = found[i].Snippet
			}
			hit.Matches = found[i].Matches
		case search.Checkpoint:
			hit.From, err = sqlite.One[string](s.index.DB, "SELECT pulled_from FROM checkpoints WHERE id=?", hit.ID)
		}
		hits = append(hits, hit)
	}
	return hits, err
}

// Note returns the note with an id, or ErrNotFound.
func (s *Store) Note(id string) (checkpoint.Note, error) {
	return get(s, func() (checkpoint.Note, error) {
		notes, err := s.index.NotesWhere(" WHERE id=?", id)
		if err == nil && len(notes) == 0 {
			err = fmt.Errorf("note %.80q: %w", id, ErrNotFound)
		}
		if err != nil {
			return checkpoint.Note{}, err
		}
		return notes[0].Note, nil
	})
}

func noteHit(note checkpoint.Note) Hit {
	return Hit{
		Hit:      search.Hit{Kind: search.Note, ID: note.ID, Project: note.Project, Route: note.Route, Snippet: search.Start(note.Text), At: note.Updated},
		Category: note.Category, Tags: note.Tags, From: note.From,
	}
}

// Around returns about so many characters of the conversation around a hit, which must be in the project if one is given.
func (s *Store) Around(project, id string, length int) (excerpt search.Excerpt, err error) {
	err = s.readText(func(x *search.Index) error {
		excerpt, err = x.Around(project, id, length)
		return err
	})
	return excerpt, err
}

// Ending is Around for the end of the session whose id starts with a text.
func (s *Store) Ending(project, session string, length int) (excerpt search.Excerpt, err error) {
	err = s.readText(func(x *search.Index) error {
		excerpt, err = x.Ending(project, session, length)
		return err
	})
	return excerpt, err
}

// readText is useSearch for work that only reads, and so can do with a store that cannot be written to.
func (s *Store) readText(work func(*search.Index) error) error {
	err := s.useSearch(func() error { return work(s.search) })
	if !sqlite.CannotWrite(err) {
		return err
	}
	return s.use(func() error {
		x, err := s.openSearch(true)
		if err != nil {
			return err
		}
		return errors.Join(work(x), x.Close())
	})
}

func (s *Store) openSearch(readOnly bool) (*search.Index, error) {
	opts := s.databaseOptions(s.blobs, layout.SearchFile)
	opts.ReadOnly = readOnly
	db, err := sqlite.Open(s.blobs.Path(layout.SearchFile), opts)
	if err != nil {
		return nil, err
	}
	x, err := search.Open(db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return x, nil
}

// searchUnwritable searches a store whose search index cannot be brought up to date: all notes and the
// newest checkpoints in memory, and then what is on disk if that can be read.
func (s *Store) searchUnwritable(q Query) ([]Hit, error) {
	memory := &Store{opts: s.opts, blobs: s.blobs, inUse: true}
	defer func() { _ = memory.Close() }()
	db, err := sqlite.OpenMemory(sqlite.Options{FullText: true})
	if err != nil {
		return nil, err
	}
	memory.search, err = search.Create(db)
	if err := errors.Join(err, memory.openInMemory(errors.ErrUnsupported)); err != nil {
		return nil, err
	}
	notes, notesErr := memory.index.NotesWhere("")
	metas, metasErr := memory.index.CheckpointsWhere(" ORDER BY session, created DESC")
	if err := errors.Join(notesErr, metasErr, forEach(notes, memory.addNote), memory.addCheckpoints(metas)); err != nil {
		return nil, err
	}
	hits, err := memory.find(memory.search, q)
	if disk, err := s.openSearch(true); err == nil {
		more, _ := memory.find(disk, q) // SQLite may need to write even to read; what memory gave stands.
		more = slices.DeleteFunc(more, func(h Hit) bool { return slices.ContainsFunc(hits, func(other Hit) bool { return other.ID == h.ID }) })
		hits, _ = append(hits[:min(len(hits), max(q.Limit-len(more), (q.Limit+1)/2))], more...), disk.Close()
	}
	return hits[:min(len(hits), q.Limit)], err
}

// CheckpointAfter returns a session's first checkpoint from a time on, or else its last, if it has any.
func (s *Store) CheckpointAfter(session string, at time.Time) ([]checkpoint.Meta, error) {
	return get(s, func() ([]checkpoint.Meta, error) {
		metas, err := s.index.CheckpointsWhere(" INDEXED BY checkpoints_session WHERE session=? AND created>=? ORDER BY created LIMIT 1", session, at)
		if err != nil || len(metas) > 0 {
			return metas, err
		}
		return s.index.CheckpointsWhere(" INDEXED BY checkpoints_session WHERE session=? ORDER BY created DESC LIMIT 1", session)
	})
}
