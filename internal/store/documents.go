package store

import (
	"strings"
	"time"

	"ckpt/internal/store/sqlite"
)

// The kinds of passage.
const (
	KindPrompt  = "prompt"
	KindProse   = "prose"
	KindCommand = "command"
)

// document is one unit of search: a note, the lines that are new in a checkpoint, or part of a passage.
type document struct {
	id                                                        int64
	kind, ref, project, session, agent, route, category, tags string
	at                                                        time.Time
	text                                                      string
}

const documentColumns = "id, kind, ref, project, session, agent, route, category, tags, at, text"

func documentFields(d *document) []any {
	return []any{&d.id, &d.kind, &d.ref, &d.project, &d.session, &d.agent, &d.route, &d.category, &d.tags, &d.at, &d.text}
}

// class is the top of a document's id; then come its project's number and a counter. FTS5 can skip
// to a range of ids, so a search never walks through the matches of other projects.
type class int64

const (
	passageClass class = iota
	checkpointClass
	noteClass
)

const (
	classShift   = 56
	projectShift = 32
)

// shelf is a range of document ids.
type shelf struct{ first, last int64 }

func (c class) all() shelf { return shelf{int64(c) << classShift, int64(c+1)<<classShift - 1} }

// shelf returns the ids of one class in a project, or in all if none is given. Notes are few, and share
// one shelf so that the global ones are found with them.
func (s *Store) shelf(c class, project string) (shelf, error) {
	if project == "" || c == noteClass {
		return c.all(), nil
	}
	number, err := sqlite.One[int64](s.search, "SELECT id FROM shelves WHERE project=?", project)
	first := c.all().first | number<<projectShift
	return shelf{first, first + 1<<projectShift - 1}, err
}

// addDocuments files documents of one class and project. The caller holds the search transaction.
func (s *Store) addDocuments(c class, project string, documents []document) error {
	if len(documents) == 0 {
		return nil
	}
	if err := s.search.Exec("INSERT OR IGNORE INTO shelves(project) VALUES(?)", project); err != nil {
		return err
	}
	ids, err := s.shelf(c, project)
	if err != nil {
		return err
	}
	last, err := sqlite.One[int64](s.search, "SELECT max(id) FROM documents WHERE id BETWEEN ? AND ?", ids.first, ids.last)
	for i := 0; err == nil && i < len(documents); i++ {
		documents[i].id = max(last, ids.first) + 1 + int64(i)
		err = s.insertDocument(documents[i])
	}
	return err
}

func (s *Store) insertDocument(d document) error {
	d.text = spaced(d.text)
	fields := documentFields(&d)
	if err := s.search.Exec("INSERT INTO documents("+documentColumns+") VALUES"+sqlite.Values(fields), fields...); err != nil {
		return err
	}
	return s.search.Exec("INSERT INTO words(rowid, text) VALUES(?,?)", d.id, d.text)
}

// eachDocument visits a project's documents of one class. visit may change them.
func (s *Store) eachDocument(c class, project string, visit func(document) error) error {
	ids, err := s.shelf(c, project)
	for next := ids.first; err == nil; {
		var batch []document
		batch, err = sqlite.Rows(s.search, documentFields, "SELECT "+documentColumns+" FROM documents WHERE id BETWEEN ? AND ? LIMIT ?", next, ids.last, indexBatch)
		if err != nil || len(batch) == 0 {
			break
		}
		next, err = batch[len(batch)-1].id+1, forEach(batch, visit)
	}
	return err
}

// deleteDocuments leaves their words in the file until compactSearch.
func (s *Store) deleteDocuments(where string, args ...any) error {
	doomed, err := sqlite.Rows(s.search, func(d *document) []any { return []any{&d.id, &d.text} },
		"SELECT id, text FROM documents WHERE "+where+" ORDER BY id", args...)
	for i := 0; err == nil && i < len(doomed); i++ {
		if err = s.search.Exec("INSERT INTO words(words, rowid, text) VALUES('delete',?,?)", doomed[i].id, doomed[i].text); err == nil {
			err = s.search.Exec("DELETE FROM documents WHERE id=?", doomed[i].id)
		}
	}
	return err
}

func (s *Store) deleteOfSession(c class, session string) error {
	return s.deleteDocuments("session=? AND id BETWEEN ? AND ?", session, c.all().first, c.all().last)
}

// compactSearch rewrites the word index without what was deleted.
func (s *Store) compactSearch() error {
	return s.search.Transact(func() error { return s.search.Script("INSERT INTO words(words) VALUES('optimize')") })
}

// pieceBytes is the size at which long text is split, at the end of a line if there is one near.
// Three such pieces fill a page.
const pieceBytes = 1200

// pieces keeps documents short: a hit then means that its words are close, and a snippet is cheap.
func pieces(text string) []string {
	var parts []string
	for len(text) > 2*pieceBytes {
		window := text[pieceBytes:min(len(text), 8*pieceBytes)]
		end := -1
		for _, stop := range []string{"\n", ". ", "。", " "} {
			if at := strings.Index(window, stop); at >= 0 {
				end = pieceBytes + at + len(stop)
				break
			}
		}
		if end < 0 {
			end = runeStart(text, 2*pieceBytes)
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	if strings.TrimSpace(text) != "" {
		parts = append(parts, text)
	}
	return parts
}

// dropLooseDocuments removes the search text of checkpoints that are gone.
func (s *Store) dropLooseDocuments() error {
	ids := checkpointClass.all()
	documents, err := sqlite.Rows(s.search, func(d *document) []any { return []any{&d.id, &d.ref} },
		"SELECT id, ref FROM documents WHERE id BETWEEN ? AND ?", ids.first, ids.last)
	if err != nil {
		return err
	}
	return forEach(documents, func(d document) error {
		known, err := s.index.HasCheckpoint(d.ref)
		if err == nil && !known {
			err = s.deleteDocuments("id=?", d.id)
		}
		return err
	})
}
