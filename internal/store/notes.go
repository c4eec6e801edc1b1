package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// noteRecord is one revision of a note. A change writes a new blob and then removes the one before.
type noteRecord struct {
	checkpoint.Note
	Revision int `json:"revision"`
}

func (n noteRecord) name() string {
	return noteFolder + "/" + n.ID + "." + strconv.Itoa(n.Revision) + ".gz"
}

// noteRow is a note as the index holds it.
type noteRow struct {
	noteRecord
	tags string
}

const noteColumns = "id, project, route, category, text, example, tags, critical, origin, source, uses, created, updated, revision"

func noteFields(n *noteRow) []any {
	return []any{
		&n.ID, &n.Project, &n.Route, &n.Category, &n.Text, &n.Example, &n.tags, &n.Critical, (*string)(&n.Origin), &n.From,
		&n.Uses, &n.Created, &n.Updated, &n.Revision,
	}
}

// Tags are kept on lines of their own, so that SQL can look for a whole one.
func joinTags(tags []string) string { return "\n" + strings.Join(tags, "\n") + "\n" }

func splitTags(joined string) []string {
	if joined = strings.Trim(joined, "\n"); joined == "" {
		return nil
	}
	return strings.Split(joined, "\n")
}

func labelled(c *sqlite.Conditions, category, tag string) {
	c.Add(category != "", "lower(category)=lower(?)", category)
	c.Add(tag != "", "instr(lower(tags), lower(?))", joinTags([]string{tag}))
}

// NoteFilter selects notes. An empty field matches all.
type NoteFilter struct {
	// Project selects its notes and the global ones.
	Project              string
	Critical             bool
	Category, Tag, Route string
	Since                time.Time
	Limit                int
}

// Notes lists notes, the most recently remembered first.
func (s *Store) Notes(f NoteFilter) ([]checkpoint.Note, error) {
	var c sqlite.Conditions
	c.Add(f.Project != "", "project IN (?, '')", f.Project)
	c.Add(f.Critical, "critical=1")
	labelled(&c, f.Category, f.Tag)
	c.Equal("route", f.Route)
	c.Add(!f.Since.IsZero(), "updated>=?", f.Since)
	records, err := get(s, func() ([]noteRecord, error) {
		return s.noteRecords(c.Where()+" ORDER BY updated DESC, rowid DESC LIMIT ?", c.Limited(f.Limit)...)
	})
	notes := make([]checkpoint.Note, len(records))
	for i, record := range records {
		notes[i] = record.Note
	}
	return notes, err
}

func (s *Store) noteRecords(clauses string, args ...any) ([]noteRecord, error) {
	found, err := sqlite.Rows(s.index, noteFields, "SELECT "+noteColumns+" FROM notes"+clauses, args...)
	records := make([]noteRecord, len(found))
	for i, row := range found {
		records[i] = row.noteRecord
		records[i].Tags = splitTags(row.tags)
	}
	return records, err
}

// wording tells repeats. Unlike a line's id it is too long for two texts to share.
func wording(text string) string {
	return digest(checkpoint.Plain(text), 16)
}

// Remember stores a note and returns it as stored. A repeat of a project's note, in any letter case and
// spacing, raises its usage count and adds its tags, example and pin.
func (s *Store) Remember(note checkpoint.Note) (checkpoint.Note, error) {
	if strings.TrimSpace(note.Text) == "" {
		return note, errors.New("remember: the note is empty")
	}
	now := s.opts.Now().UTC()
	note.Created = cmp.Or(note.Created, now)
	note.Updated, note.Uses = cmp.Or(note.Updated, note.Created), max(note.Uses, 1)
	var stored, earlier noteRecord
	err := s.use(func() error {
		err := s.writeDurably(func() error {
			same, err := s.noteRecords(" WHERE project=? AND wording=? LIMIT 1", note.Project, wording(note.Text))
			if err != nil {
				return err
			}
			if len(same) > 0 {
				earlier = same[0]
				stored = noteRecord{merged(earlier.Note, note), earlier.Revision + 1}
				stored.Uses = max(earlier.Uses+1, note.Uses)
			} else {
				stored = noteRecord{note, 1}
				stored.ID, stored.Tags = newNoteID(), mergedTags(nil, note.Tags)
			}
			return s.putNote(stored)
		})
		if err == nil && earlier.ID != "" {
			_ = s.blobs.Remove(earlier.name()) // Sweep removes it otherwise.
		}
		return err
	})
	if err != nil {
		return note, fmt.Errorf("remember: %w", err)
	}
	return stored.Note, nil
}

func newNoteID() string { return "n-" + strings.ToLower(rand.Text()[:10]) }

func merged(note, repeat checkpoint.Note) checkpoint.Note {
	note.Tags = mergedTags(note.Tags, repeat.Tags)
	note.Example = cmp.Or(repeat.Example, note.Example)
	note.Critical = note.Critical || repeat.Critical
	if repeat.Origin == checkpoint.FromUser {
		note.Origin, note.From = repeat.Origin, repeat.From
	}
	if repeat.Updated.After(note.Updated) {
		note.Updated = repeat.Updated
	}
	return note
}

func mergedTags(tags, more []string) []string {
	for _, tag := range more {
		tag = strings.Join(strings.Fields(tag), " ")
		if tag != "" && !slices.ContainsFunc(tags, func(known string) bool { return strings.EqualFold(known, tag) }) {
			tags = append(slices.Clip(tags), tag)
		}
	}
	return tags
}

func (s *Store) putNote(note noteRecord) error {
	if err := s.insertNote(note); err != nil {
		return err
	}
	return s.blobs.WriteRecord(note.name(), &note)
}

func (s *Store) insertNote(note noteRecord) error {
	s.added = true
	fields := append(noteFields(&noteRow{note, joinTags(note.Tags)}), wording(note.Text))
	return s.index.Exec("INSERT OR REPLACE INTO notes("+noteColumns+", wording) VALUES"+sqlite.Values(fields), fields...)
}
