package search

import (
	"slices"
	"strings"

	"ckpt/internal/store/search/terms"
	"ckpt/internal/store/sqlite"
)

// withReplacement puts first the message that gave up what the first hit chose. "Use SQS instead of RabbitMQ"
// need have no word of a query about queues, so it is found by the name that it gives up. This knows only English.
func (f *finder) withReplacement(hits []window) ([]window, error) {
	const mostChanges = 3
	for range mostChanges {
		if len(hits) == 0 || f.intent.failure || f.Notes != nil {
			break
		}
		later, err := f.replacementOf(hits[0])
		if err != nil || later.anchor == nil {
			return hits, err
		}
		hits = slices.DeleteFunc(hits, func(w window) bool { return w.anchor.id == later.anchor.id })
		hits = slices.Insert(hits[:min(len(hits), f.Limit-1)], 0, later)
	}
	return hits, nil
}

// replacementOf returns a window with no anchor if there is none.
func (f *finder) replacementOf(w window) (window, error) {
	const mostRead = 20
	name := w.choice()
	parsed := terms.Parse(name, 0)
	if len(parsed) == 0 || parsed[0].Share < 0.6 {
		return window{}, nil
	}
	match := expression(parsed[0].Forms[:1], "") + " AND " + expression(strings.Fields(f.stemmer.Terms("instead rather drop replace switch move migrate away stop longer", terms.English)), "OR")
	in, where := spanAround(w.anchor.id, projectShift), f.filters()
	where.Add(true, "terms MATCH ? AND terms.rowid BETWEEN ? AND ? AND at>? AND kind IN (?,?,?,?)", match, in.first, in.last, w.anchor.At, string(Prompt), string(Answer), string(Prose), string(Note))
	found, err := sqlite.Rows(f.DB, passageFields, "SELECT "+joinedColumns+" FROM terms CROSS JOIN passages ON id=terms.rowid"+where.Where()+" LIMIT ?", where.Limited(mostRead)...)
	for _, p := range found {
		later := wholly(p)
		if p.id>>exchangeShift != w.anchor.id>>exchangeShift && (f.only == nil || f.only[sessionOf(p.id)]) &&
			slices.ContainsFunc(later.sentences, func(s *sentence) bool { return s.givesUp(name) }) {
			return later, nil
		}
	}
	return window{}, err
}

// plainWords returns a sentence in lower case, with a space on each side of its words and no marks around them.
func (s *sentence) plainWords() string {
	words := strings.Fields(strings.ToLower(s.text()))
	for i := range words {
		words[i] = strings.Trim(words[i], "*`\"'.,;:!()")
	}
	return " " + strings.Join(words, " ") + " "
}

// choice returns the name that the anchor's message says is to be used, if it says so where it matches the query or in a replacement.
func (w window) choice() string {
	for _, s := range w.sentences {
		if s.of.message != w.anchor.message || s.of.Kind == Command || s.of.Kind == Output || s.terms == 0 && w.terms != 0 {
			continue
		}
		text := s.plainWords()
		for _, lead := range []string{" use ", " go with ", " going with ", " chose ", " settled on ", " switch to ", " switched to "} {
			if _, rest, found := strings.Cut(text, lead); found {
				name, _, _ := strings.Cut(rest, " ")
				return name
			}
		}
	}
	return ""
}

// givesUp reports whether a sentence says that something is no longer to be used. The agent passes over
// things all day, so from it that takes plainer words.
func (s *sentence) givesUp(name string) bool {
	leads := []string{"switched from", "switching from", "moved away from", "migrated from", "no longer use", "replaced"}
	if s.of.Kind != Prose {
		leads = append(leads, "instead of", "rather than", "drop", "replace", "switch from", "away from", "migrate from", "stop using")
	}
	text := s.plainWords()
	return !hasAny(text, "?", "n't ", " not ", " never ") && slices.ContainsFunc(leads, func(lead string) bool { return strings.Contains(text, " "+lead+" "+name+" ") })
}
