package store

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

const (
	// DefaultHits is how many results a Query with no Limit gets.
	DefaultHits = 10
	// maxLooks ends the search for different hits among matches that are all alike.
	maxLooks = 100
)

// Query is a search. An empty field matches all, and an empty Text asks for the most recent.
type Query struct {
	// Project selects its own items and the global notes. Only notes have a Tag or Category.
	Text, Project, Tag, Category, Route string
	Since                               time.Time
	Limit                               int
}

// Hit is one result. ID is that of a note or checkpoint, or for a passage that of its session.
type Hit struct {
	Kind     string    `json:"kind"`
	ID       string    `json:"id"`
	Session  string    `json:"session,omitempty"`
	Agent    string    `json:"agent,omitempty"`
	Route    string    `json:"route,omitempty"`
	Category string    `json:"category,omitempty"`
	Snippet  string    `json:"snippet"`
	Tags     []string  `json:"tags,omitempty"`
	At       time.Time `json:"at"`
	// From names the machine or file that a pulled or imported item came from.
	From string `json:"from,omitempty"`
}

// Search returns the best hits: first those with every word, then those with some. It finds all notes
// and checkpoints, and the passages that Index has taken in.
func (s *Store) Search(q Query) (hits []Hit, err error) {
	if q.Limit <= 0 {
		q.Limit = DefaultHits
	}
	if q.Text = strings.TrimSpace(q.Text); q.Text == "" {
		return get(s, func() ([]Hit, error) { return s.recent(q) })
	}
	err = s.useSearch(func() error {
		found := newResults(s, q)
		err := inOrder(s.indexNotes, s.IndexCheckpoints, func() error { return found.search(q) })
		hits = found.hits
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

// results gathers hits that differ from each other.
type results struct {
	store *Store
	limit int
	hits  []Hit
	seen  map[string]bool
}

func newResults(s *Store, q Query) *results {
	return &results{store: s, limit: q.Limit, seen: map[string]bool{}}
}

func (r *results) search(q Query) error {
	phrases := searchPhrases(q.Text)
	if len(phrases) == 0 {
		return r.searchLiterally(q)
	}
	terms, err := r.store.presentTerms(phrases)
	if len(terms) == 0 {
		return err
	}
	return forEach(stages(terms), func(expression string) error {
		if len(r.hits) == r.limit {
			return nil
		}
		candidates, err := r.store.candidates(q, expression)
		if err != nil {
			return err
		}
		return r.take(candidates, joinTerms(terms, "OR"))
	})
}

// take adds the best candidates, each with a snippet around the terms that it matches.
func (r *results) take(candidates []candidate, terms string) error {
	looks := 0
	for _, c := range candidates {
		if len(r.hits) == r.limit || looks == r.limit+maxLooks {
			break
		}
		found, err := sqlite.Rows(r.store.search, documentFields, "SELECT "+documentColumns+" FROM documents WHERE id=?", c.id)
		if err != nil {
			return err
		}
		if len(found) == 0 || !r.fresh(found[0]) {
			continue
		}
		looks++
		marked, err := sqlite.One[string](r.store.search, "SELECT highlight(words, 0, ?, ?) FROM words WHERE words MATCH ? AND rowid=?", markStart, markEnd, terms, c.id)
		if err == nil {
			err = r.add(found[0], snippet(marked))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// searchLiterally serves a query that is all punctuation, which the word index does not hold.
func (r *results) searchLiterally(q Query) error {
	return forEach(q.classes(), func(c class) error {
		ids, err := r.store.shelf(c, q.Project)
		if err != nil {
			return err
		}
		where := q.filters(c)
		where.Add(true, "id BETWEEN ? AND ? AND instr(text, ?)", ids.first, ids.last, q.Text)
		found, err := sqlite.Rows(r.store.search, documentFields,
			"SELECT "+documentColumns+" FROM documents"+where.Where()+" ORDER BY id DESC LIMIT ?", where.Limited(r.limit+maxLooks)...)
		for i := 0; err == nil && i < len(found) && len(r.hits) < r.limit; i++ {
			if r.fresh(found[i]) {
				err = r.add(found[i], snippet(strings.Replace(found[i].text, q.Text, markStart+q.Text+markEnd, 1)))
			}
		}
		return err
	})
}

// fresh reports whether a document is the first with its text, and the first of its checkpoint.
func (r *results) fresh(d document) bool {
	if d.kind == KindNote {
		return r.first(d.ref)
	}
	return r.first(d.text) && (d.kind != KindCheckpoint || r.first(d.ref))
}

func (r *results) first(key string) bool {
	seen := r.seen[key]
	r.seen[key] = true
	return !seen
}

func (r *results) add(d document, snippet string) (err error) {
	hit := Hit{Kind: d.kind, ID: d.ref, Session: d.session, Agent: d.agent, Route: d.route, Snippet: snippet, At: d.at}
	if !r.first(markStart+strings.ToLower(snippet)) && d.kind != KindNote {
		return nil
	}
	// Lines of checkpoints that differ only in their numbers, such as a count of tests, say the same.
	if d.kind == KindCheckpoint && !r.first(markEnd+strings.Join(strings.FieldsFunc(snippet, unicode.IsDigit), "")) {
		return nil
	}
	switch d.kind {
	case KindNote:
		notes, err := r.store.index.NotesWhere(" WHERE id=?", d.ref)
		if len(notes) == 0 {
			return err
		}
		if hit = noteHit(notes[0].Note); len(notes[0].Text) > wholeNoteBytes {
			hit.Snippet = snippet
		}
	case KindCheckpoint:
		hit.From, err = sqlite.One[string](r.store.index.DB, "SELECT pulled_from FROM checkpoints WHERE id=?", d.ref)
	}
	r.hits = append(r.hits, hit)
	return err
}

// wholeNoteBytes is the length up to which a hit shows all of a note.
const wholeNoteBytes = 1000

func noteHit(note checkpoint.Note) Hit {
	text := strings.Join(strings.Fields(note.Text), " ")
	if len(text) > wholeNoteBytes {
		text = excerpt(text, 0)
	}
	return Hit{Kind: KindNote, ID: note.ID, Route: note.Route, Category: note.Category, Snippet: text, Tags: note.Tags, At: note.Updated, From: note.From}
}
