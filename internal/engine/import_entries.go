package engine

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"ckpt/internal/sys/wording"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// importSessions turns each entry of a session history into a past session with one checkpoint.
func (e *Engine) importSessions(request Import, entries []checkpoint.Checkpoint, result *Imported) error {
	db, err := e.store()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if row, err := db.Session(entry.Session); err == nil && row.Tree == e.Place.Tree {
			continue
		}
		own, err := e.onRoute(request, entry.Route)
		if err != nil {
			return err
		}
		id := formats.ImportedSession(wording.OneLine(entry.Session, maxSessionID/2), hashText(e.Place.Tree))
		agent := entry.Agent
		if config.CheckName(agent) != nil {
			agent = manualAgent
		}
		_, err = own.update(id, agent, func(t *tracked) error {
			if t.Version != 0 {
				return errNothingNew
			}
			t.Tokens = entry.Tokens
			t.apply(session.Event{Kind: session.Written, At: entry.Created, Items: attribute(request, entry.Items)})
			// An entry with no date is older than any work that has one.
			return own.savePast(t, cmp.Or(entry.Created, time.Unix(1, 0)))
		})
		if err == nil {
			result.Added++
		} else if !errors.Is(err, errNothingNew) && !errors.Is(err, store.ErrForgotten) {
			return err
		}
	}
	return nil
}

// importNotes adds the notes that the project lacks. A repeat does not count as a use.
func (e *Engine) importNotes(db *store.Store, request Import, notes []checkpoint.Note, result *Imported) error {
	stored, err := db.Notes(store.NoteFilter{Project: e.Place.Project})
	if err != nil {
		return err
	}
	e.markRepository()
	known := map[string]checkpoint.Note{}
	for _, note := range stored {
		known[checkpoint.LineID(note.Text)] = note
	}
	for _, note := range notes {
		note.Project, note.Route, note.Origin, note.From = e.Place.Project, e.Place.Route, checkpoint.FromImport, request.Name
		if request.Trust {
			note.Origin = checkpoint.FromUser
		}
		id := checkpoint.LineID(note.Text)
		old, repeat := known[id]
		if promoted := request.Trust && note.Critical && (!old.Critical || old.Origin != checkpoint.FromUser); repeat && !promoted {
			continue
		}
		note.Created, note.Category = e.notLater(note.Created), normalCategory(wording.OneLine(note.Category, maxCategoryLength))
		for i, tag := range note.Tags {
			note.Tags[i] = strings.ToLower(strings.TrimPrefix(tag, "#"))
		}
		if known[id], err = db.Remember(note); err != nil {
			return err
		}
		if result.Added++; note.Critical && !request.Trust {
			result.Untrusted++
		}
	}
	return nil
}
