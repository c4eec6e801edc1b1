package index

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// Note is one revision of a note.
type Note struct {
	checkpoint.Note
	Revision int `json:"revision"`
}

// noteRow is a note as the index holds it.
type noteRow struct {
	Note
	tags string
}

const noteColumns = "id, project, route, category, text, example, tags, critical, origin, source, uses, created, updated, revision, force, force_at, session"

func noteFields(n *noteRow) []any {
	return []any{
		&n.ID, &n.Project, &n.Route, &n.Category, &n.Text, &n.Example, &n.tags, &n.Critical, (*string)(&n.Origin), &n.From,
		&n.Uses, &n.Created, &n.Updated, &n.Revision, (*string)(&n.Force), &n.ForceAt, &n.Session,
	}
}

// JoinTags puts tags on lines of their own, so that SQL can look for a whole one.
func JoinTags(tags []string) string { return "\n" + strings.Join(tags, "\n") + "\n" }

func splitTags(joined string) []string {
	if joined = strings.Trim(joined, "\n"); joined == "" {
		return nil
	}
	return strings.Split(joined, "\n")
}

// Labelled adds the conditions on a category and a tag.
func Labelled(c *sqlite.Conditions, category, tag string) {
	c.Add(category != "", "lower(category)=lower(?)", category)
	c.Add(tag != "", "instr(lower(tags), lower(?))", JoinTags([]string{tag}))
}

// NoteFilter selects notes. An empty field matches all.
type NoteFilter struct {
	// Project selects its notes and the global ones.
	Project string
	// Binding selects pins and rules, ended ones too.
	Binding              bool
	Category, Tag, Route string
	Since                time.Time
	Limit                int
}

// Notes lists notes, the most recently remembered first.
func (x *Index) Notes(f NoteFilter) ([]checkpoint.Note, error) {
	var c sqlite.Conditions
	c.Add(f.Project != "", "project IN (?, '')", f.Project)
	c.Add(f.Binding, "(critical=1 OR force<>'')")
	Labelled(&c, f.Category, f.Tag)
	c.Equal("route", f.Route)
	c.Add(!f.Since.IsZero(), "updated>=?", f.Since)
	records, err := x.NotesWhere(c.Where()+" ORDER BY updated DESC, rowid DESC LIMIT ?", c.Limited(f.Limit)...)
	notes := make([]checkpoint.Note, len(records))
	for i, record := range records {
		notes[i] = record.Note
	}
	return notes, err
}

// NotesWhere lists the notes that some clauses select. Only constant text may be in those.
func (x *Index) NotesWhere(clauses string, args ...any) ([]Note, error) {
	found, err := sqlite.Rows(x.DB, noteFields, "SELECT "+noteColumns+" FROM notes"+clauses, args...)
	records := make([]Note, len(found))
	for i, row := range found {
		records[i] = row.Note
		records[i].Tags = splitTags(row.tags)
	}
	return records, err
}

// Wording tells repeats. Unlike a line's id it is too long for two texts to share.
func Wording(text string) string {
	sum := sha256.Sum256([]byte(checkpoint.Plain(text)))
	return hex.EncodeToString(sum[:16])
}

// PutNote adds or replaces a note's row.
func (x *Index) PutNote(note Note) error {
	x.added = true
	fields := append(noteFields(&noteRow{note, JoinTags(note.Tags)}), Wording(note.Text))
	return x.Exec("INSERT OR REPLACE INTO notes("+noteColumns+", wording) VALUES"+sqlite.Values(fields), fields...)
}
