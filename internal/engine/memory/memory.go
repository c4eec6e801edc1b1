// Package memory stores notes, indexes sessions and searches both.
package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// Remember stores a note, for this project unless global is set. The text may have the form
// "category: text [tags: a, b] [example: ...]"; a Category in the note wins over the text's.
func Remember(ws *workspace.Workspace, note checkpoint.Note, global bool) (checkpoint.Note, error) {
	if len(note.Text)+len(note.Example)+len(strings.Join(note.Tags, ""))+len(note.Category) > engine.MaxSaveBytes {
		return note, fmt.Errorf("the note is larger than the limit of %d KB; keep the text in a file and remember its path", engine.MaxSaveBytes>>10)
	}
	ws, err := engine.KnowingSecrets(ws)
	if err != nil {
		return note, err
	}
	note = parseNote(checkpoint.Note{
		Text: ws.Clean(note.Text), Example: ws.Clean(note.Example), Category: ws.Clean(note.Category),
		Tags: []string{ws.Clean(strings.Join(note.Tags, ","))}, Critical: note.Critical, Origin: note.Origin,
	})
	if note.Text == "" {
		return note, errors.New(`the note has no text; give some, such as "insight: the cache is per process"`)
	}
	if note.Route = ws.Place.Route; !global {
		note.Project = ws.Place.Project
	}
	db, err := ws.Store()
	if err != nil {
		return note, err
	}
	if !global {
		ws.MarkRepository()
	}
	return db.Remember(note)
}

// PinNote makes a stored note critical.
func PinNote(ws *workspace.Workspace, id string) (checkpoint.Note, error) {
	db, err := ws.Store()
	if err != nil {
		return checkpoint.Note{}, err
	}
	notes, err := db.Notes(store.NoteFilter{Project: ws.Place.Project})
	i := slices.IndexFunc(notes, func(note checkpoint.Note) bool { return note.ID == id })
	if err != nil || i < 0 {
		return checkpoint.Note{}, cmp.Or(err, fmt.Errorf("note %.80q %w; recall shows the ids", id, store.ErrNotFound))
	}
	if notes[i].Ended() {
		return checkpoint.Note{}, fmt.Errorf("the user has lifted the rule %s; only they can give it again", id)
	}
	notes[i].Critical, notes[i].Updated = true, ws.Now().UTC()
	return db.Remember(notes[i])
}
