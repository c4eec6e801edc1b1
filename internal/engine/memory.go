package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

const (
	defaultCategory   = "note"
	maxCategoryLength = 24
	maxQueryBytes     = 8 << 10
	// RecentQuery is the query that lists the latest in place of a search.
	RecentQuery = "recent"
)

// Remember stores a note, for this project unless global is set. The text may have the form
// "category: text [tags: a, b] [example: ...]"; a Category in the note wins over the text's.
func (e *Engine) Remember(note checkpoint.Note, global bool) (checkpoint.Note, error) {
	if len(note.Text)+len(note.Example)+len(strings.Join(note.Tags, ""))+len(note.Category) > MaxSaveBytes {
		return note, fmt.Errorf("the note is larger than the limit of %d KB; keep the text in a file and remember its path", MaxSaveBytes>>10)
	}
	note = parseNote(checkpoint.Note{
		Text: e.Clean(note.Text), Example: e.Clean(note.Example), Category: e.Clean(note.Category),
		Tags: []string{e.Clean(strings.Join(note.Tags, ","))}, Critical: note.Critical, Origin: note.Origin,
	})
	if note.Text == "" {
		return note, errors.New(`the note has no text; give some, such as "insight: the cache is per process"`)
	}
	if note.Route = e.Place.Route; !global {
		note.Project = e.Place.Project
	}
	db, err := e.store()
	if err != nil {
		return note, err
	}
	if !global {
		e.markRepository()
	}
	return db.Remember(note)
}

func parseNote(note checkpoint.Note) checkpoint.Note {
	text := strings.TrimSpace(note.Text)
	for found := true; found; {
		var tags, example string
		before := len(text)
		text, tags = cutSuffixField(text, "[tags:", "[tag:")
		text, example = cutSuffixField(text, "[example:")
		note.Tags, note.Example = append(note.Tags, tags), cmp.Or(note.Example, example)
		found = len(text) < before
	}
	if note.Category == "" {
		note.Category, text = cutCategory(text)
	}
	tags := strings.FieldsFunc(strings.ToLower(strings.Join(note.Tags, ",")), func(r rune) bool { return strings.ContainsRune(",，、;", r) })
	note.Tags = nil
	for _, tag := range tags {
		if tag = strings.Trim(tag, " \t\n#"); tag != "" && !slices.Contains(note.Tags, tag) {
			note.Tags = append(note.Tags, tag)
		}
	}
	note.Text, note.Category = text, normalCategory(note.Category)
	return note
}

// cutSuffixField takes a bracketed field such as "[tags: a, b]" off the end of a text.
func cutSuffixField(text string, openers ...string) (rest, value string) {
	if !strings.HasSuffix(text, "]") {
		return text, ""
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case ']':
			depth++
		case '[':
			depth--
		}
		if depth > 0 {
			continue
		}
		for _, opener := range openers {
			if end := i + len(opener); end < len(text) && strings.EqualFold(text[i:end], opener) {
				return strings.TrimSpace(text[:i]), strings.TrimSpace(text[end : len(text)-1])
			}
		}
		break
	}
	return text, ""
}

// cutCategory takes a leading word and colon off a text. "https://…" and "Never do this: …" have none.
func cutCategory(text string) (category, rest string) {
	head, rest, found := strings.Cut(text, ": ")
	if wide, after, ok := strings.Cut(text, "："); ok && (!found || len(wide) < len(head)) {
		head, rest, found = wide, after, true
	}
	if !found {
		head, found = strings.CutSuffix(text, ":")
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || r == '-' || r == '_' }
	word := strings.TrimFunc(head, inWord) == "" || normalCategory(head) == "edge-case"
	if !found || !word || head == "" || len(head) > maxCategoryLength || changesMeaning(head) {
		return defaultCategory, text
	}
	return head, strings.TrimSpace(rest)
}

// changesMeaning reports whether a text would say something else without this first word.
func changesMeaning(word string) bool {
	return slices.Contains([]string{"never", "always", "avoid", "no", "not", "dont", "forbidden", "deprecated", "禁止", "不要", "避免"}, strings.ToLower(word))
}

func normalCategory(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || r == '_' }), "-")
}

// PinNote makes a stored note critical.
func (e *Engine) PinNote(id string) (checkpoint.Note, error) {
	db, err := e.store()
	if err != nil {
		return checkpoint.Note{}, err
	}
	notes, err := db.Notes(store.NoteFilter{Project: e.Place.Project})
	i := slices.IndexFunc(notes, func(note checkpoint.Note) bool { return note.ID == id })
	if err != nil || i < 0 {
		return checkpoint.Note{}, cmp.Or(err, fmt.Errorf("note %.80q %w; recall shows the ids", id, store.ErrNotFound))
	}
	notes[i].Critical = true
	return db.Remember(notes[i])
}

// Recall searches this project's notes, checkpoints and past sessions, and the user's global notes.
// It first indexes whatever no watcher has.
func (e *Engine) Recall(query store.Query) ([]store.Hit, error) {
	if len(query.Text) > maxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d KB; search for a few words", maxQueryBytes>>10)
	}
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	if query.Text = strings.TrimSpace(query.Text); strings.EqualFold(query.Text, RecentQuery) {
		query.Text = ""
	}
	query.Project, query.Tag, query.Category = e.Place.Project, strings.ToLower(query.Tag), normalCategory(query.Category)
	if query.Tag == "" && query.Category == "" {
		// What is already indexed can be searched even if the store cannot be written.
		e.report(e.catchUpProject(db))
		e.report(e.index(query.Project))
	}
	return db.Search(query)
}

// catchUpProject folds the transcripts that have grown since their last hook.
func (e *Engine) catchUpProject(db *store.Store) error {
	rows, err := db.Sessions(store.SessionFilter{Project: e.Place.Project, Limit: recentSessions})
	for _, row := range rows {
		if grown(row) {
			_, err := e.Follow(row)
			e.report(err)
		}
	}
	return err
}
