package search

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ckpt/internal/store/search/terms"
	"ckpt/internal/store/sqlite"
)

// Query is a search. An empty field matches all.
type Query struct {
	Text string
	// Project selects its own text and the global notes.
	Project, Route string
	// File selects the sessions that changed a file, given by any end of its path, or a file in a folder.
	File string
	// Notes, unless it is nil, has the ids of the only notes to search, and nothing else is searched.
	Notes []string
	Since time.Time
	Limit int
}

// Hit is one result.
type Hit struct {
	// ID is that of a note, a checkpoint or a place in a conversation.
	ID      string  `json:"id"`
	Kind    Kind    `json:"kind"`
	Speaker string  `json:"speaker,omitempty"`
	Outcome Outcome `json:"outcome,omitempty"`
	// Snippet is the passage that is shown. Any other message in it has its Label, and is set off by an empty line.
	Snippet string `json:"snippet"`
	// Matches are the words in it that the query found.
	Matches []string  `json:"matches,omitempty"`
	At      time.Time `json:"at"`
	// Repeats counts the other passages found that say nearly the same.
	Repeats int `json:"repeats,omitempty"`

	Session string `json:"session,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Project string `json:"project,omitempty"`
	Route   string `json:"route,omitempty"`
}

// finder is one search.
type finder struct {
	*Index
	Query
	scope
	// only, unless it is nil, has the first ids of the sessions to search.
	only map[int64]bool

	terms []terms.Term
	// weights says for each term how much a match tells. Together they are 1.
	weights []float64
	intent  intent
	matcher *terms.Matcher
	// found has the passages with any term, in order.
	found []posting
}

// Find returns the best hits, or with a File and no Text the latest edit of each session.
func (x *Index) Find(q Query) (hits []Hit, err error) {
	// One transaction gives all its reads the same text, and spares each a lock.
	if err := x.Script("SAVEPOINT find"); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, x.Script("RELEASE find")) }()
	f := &finder{Index: x, Query: q}
	if q.Project == "" {
		f.scope, err = x.scope()
	} else {
		f.scope, err = x.scope(q.Project, "")
	}
	if err != nil {
		return nil, err
	}
	if q.File != "" {
		edits, err := f.edits()
		if err != nil || q.Text == "" {
			return f.editHits(edits, err)
		}
		f.only = map[int64]bool{}
		for _, edit := range edits {
			f.only[sessionOf(edit.id)] = true
		}
	}
	if f.terms = terms.Parse(q.Text, f.languages); len(f.terms) == 0 {
		return f.literally()
	}
	f.intent = readIntent(q.Text)
	if f.found, err = f.lookUp(); err != nil {
		return nil, err
	}
	f.matcher = terms.NewMatcher(f.terms)
	windows, err := f.windows(f.candidates())
	if err != nil {
		return nil, err
	}
	if windows, err = f.withReplacement(f.choose(windows)); err != nil {
		return nil, err
	}
	return f.hits(windows)
}

// filters are the query's conditions on a row of passages.
func (f *finder) filters() (where sqlite.Conditions) {
	where.Add(f.Notes != nil, "ref<>'' AND instr(?, ref)", strings.Join(f.Notes, " "))
	where.Equal("route", f.Route)
	where.Add(!f.Since.IsZero(), "at>=?", f.Since)
	return where
}

// literally serves a query of only signs or the commonest words, which are not indexed.
func (f *finder) literally() ([]Hit, error) {
	var windows []window
	for _, in := range f.spans {
		where := f.filters()
		where.Add(true, "id BETWEEN ? AND ? AND instr(lower(text), lower(?))", in.first, in.last, f.Text)
		found, err := sqlite.Rows(f.DB, passageFields, "SELECT "+passageColumns+" FROM passages"+where.Where()+" ORDER BY id DESC LIMIT ?", where.Limited(f.Limit+maxLooks)...)
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			if f.only == nil || f.only[sessionOf(p.id)] {
				windows = append(windows, wholly(p))
			}
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return b.anchor.At.Compare(a.anchor.At) })
	return f.hits(f.choose(windows))
}

func (f *finder) hits(windows []window) ([]Hit, error) {
	var hits []Hit
	sessions := map[int64]Session{}
	for _, w := range windows {
		p := w.anchor.passage
		s, known := sessions[sessionOf(p.id)]
		if !known {
			var err error
			if s, err = f.sessionAt(p.id); err != nil {
				return nil, err
			}
			sessions[sessionOf(p.id)] = s
		}
		hit := Hit{
			ID: p.ref, Kind: p.Kind, Speaker: p.Kind.Speaker(), Outcome: p.Outcome, Snippet: w.text(), Matches: w.matches(), At: p.At, Repeats: w.repeats,
			Session: s.ID, Agent: s.Agent, Project: s.Project, Route: p.route,
		}
		if hit.ID == "" {
			hit.ID = publicID(s.ID, p.id)
		}
		hits = append(hits, hit)
	}
	return hits, nil
}
