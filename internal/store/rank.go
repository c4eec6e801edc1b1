package store

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/store/index"
	"ckpt/internal/store/sqlite"
)

// maxCandidates is how many matches of one class are scored. Past it, the newest are taken, so that a
// word which is everywhere costs no more than a rare one.
const maxCandidates = 1000

// candidate is a matching document. A lower score is better.
type candidate struct {
	id    int64
	score float64
}

// weight favours what someone chose to keep.
func (c class) weight() float64 {
	if c == noteClass {
		return 2
	}
	return 1
}

func (q Query) classes() []class {
	if q.Tag != "" || q.Category != "" {
		return []class{noteClass}
	}
	return []class{noteClass, checkpointClass, passageClass}
}

// filters are the query's conditions on a document of one class.
func (q Query) filters(c class) sqlite.Conditions {
	var where sqlite.Conditions
	where.Add(c == noteClass && q.Project != "", "project IN (?, '')", q.Project)
	index.Labelled(&where, q.Category, q.Tag)
	where.Equal("route", q.Route)
	where.Add(!q.Since.IsZero(), "at>=?", q.Since)
	return where
}

// candidates scores the matches of every class and returns them best first.
func (s *Store) candidates(q Query, expression string) ([]candidate, error) {
	var all []candidate
	for _, c := range q.classes() {
		ids, err := s.shelf(c, q.Project)
		if err != nil {
			return nil, err
		}
		if filled, err := sqlite.One[bool](s.search, "SELECT 1 FROM documents WHERE id BETWEEN ? AND ? LIMIT 1", ids.first, ids.last); err != nil {
			return nil, err
		} else if !filled {
			continue
		}
		where, from := q.filters(c), "words"
		if where.Where() != "" {
			from += " CROSS JOIN documents ON id=words.rowid"
		}
		where.Add(true, "words MATCH ? AND words.rowid BETWEEN ? AND ?", expression, ids.first, ids.last)
		found, err := sqlite.Rows(s.search, func(c *candidate) []any { return []any{&c.id, &c.score} },
			"SELECT words.rowid, bm25(words) FROM "+from+where.Where()+" ORDER BY words.rowid DESC LIMIT ?", where.Limited(maxCandidates)...)
		if err != nil {
			return nil, err
		}
		for _, hit := range found {
			all = append(all, candidate{hit.id, hit.score * c.weight()})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	return all, nil
}

// term is a phrase of a query and about how many documents have it.
type term struct {
	phrase string
	count  int
}

// presentTerms returns the phrases that some document has, the rarest first. Those that are in a
// quarter of a large index cost most and tell least, so they are left out if enough others remain.
func (s *Store) presentTerms(phrases []string) ([]term, error) {
	const enough = 3
	everywhere := maxCandidates + 1
	if len(phrases) > enough {
		documents, err := sqlite.One[int](s.search, "SELECT count(*) FROM words_docsize")
		if err != nil {
			return nil, err
		}
		everywhere = max(everywhere, documents/4)
	}
	var terms []term
	for _, phrase := range phrases {
		// A word that is nowhere may be the start of one, such as an identifier. Stemming would change a final y.
		for _, form := range []string{phrase, strings.TrimSuffix(phrase[:len(phrase)-1], "y") + `"*`} {
			count, err := sqlite.One[int](s.search, "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)", form, everywhere)
			if err != nil {
				return nil, err
			}
			if count > 0 {
				terms = append(terms, term{form, count})
			}
			if count > 0 || len(phrase) < len(`"word"`) {
				break
			}
		}
	}
	slices.SortStableFunc(terms, func(a, b term) int { return a.count - b.count })
	if first := slices.IndexFunc(terms, func(t term) bool { return t.count == everywhere }); first >= enough {
		terms = terms[:first]
	}
	return terms, nil
}

func joinTerms(terms []term, operator string) string {
	phrases := make([]string, len(terms))
	for i, t := range terms {
		phrases[i] = t.phrase
	}
	return "(" + strings.Join(phrases, " "+operator+" ") + ")"
}

// stages returns ever wider queries: every term, then one of the rare ones, then any. Without the
// second, a good old match would be lost among newer ones that have only a common word.
func stages(terms []term) []string {
	queries := []string{joinTerms(terms, "AND")}
	rare := 0
	for total := 0; rare < len(terms); rare++ {
		if total += terms[rare].count; total > maxCandidates {
			break
		}
	}
	if rare > 0 && rare < len(terms) {
		queries = append(queries, joinTerms(terms[:rare], "OR")+" AND "+joinTerms(terms, "OR"))
	}
	return slices.Compact(append(queries, joinTerms(terms, "OR")))
}
