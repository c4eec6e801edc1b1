package exchange

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/formats"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/sys/wording"
)

// importSessions turns each entry of a session history into a past session with one checkpoint.
func importSessions(ws *workspace.Workspace, request Import, entries []checkpoint.Checkpoint, result *Imported) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if row, err := db.Session(entry.Session); err == nil && row.Tree == ws.Place.Tree {
			continue
		}
		own, err := onRoute(ws, request, entry.Route)
		if err != nil {
			return err
		}
		id := formats.ImportedSession(wording.OneLine(entry.Session, workspace.MaxSessionID/2), workspace.HashText(ws.Place.Tree))
		agent := entry.Agent
		if config.CheckName(agent) != nil {
			agent = workspace.ManualAgent
		}
		_, err = engine.Update(own, id, agent, func(t *engine.Tracked) error {
			if t.Version != 0 {
				return engine.ErrNothingNew
			}
			t.Tokens = entry.Tokens
			t.Add(session.Event{Kind: session.Noted, At: entry.Created, Items: attribute(request, entry.Items)})
			// An entry with no date is older than any work that has one.
			return engine.SavePast(own, t, cmp.Or(entry.Created, time.Unix(1, 0)))
		})
		if err == nil {
			result.Added++
		} else if !errors.Is(err, engine.ErrNothingNew) && !errors.Is(err, store.ErrForgotten) {
			return err
		}
	}
	return nil
}

// importNotes adds the notes that the project lacks. A repeat does not count as a use.
func importNotes(ws *workspace.Workspace, db *store.Store, request Import, notes []checkpoint.Note, result *Imported) error {
	stored, err := db.Notes(store.NoteFilter{Project: ws.Place.Project})
	if err != nil {
		return err
	}
	ws.MarkRepository()
	known := map[string]checkpoint.Note{}
	for _, note := range stored {
		known[checkpoint.LineID(note.Text)] = note
	}
	for _, note := range notes {
		note.Project, note.Route, note.Origin, note.From = ws.Place.Project, ws.Place.Route, checkpoint.FromImport, request.Name
		if request.Trust {
			note.Origin = checkpoint.FromUser
		}
		id := checkpoint.LineID(note.Text)
		old, repeat := known[id]
		if promoted := request.Trust && note.Critical && (!old.Critical || old.Origin != checkpoint.FromUser); repeat && !promoted {
			continue
		}
		note.Created, note.Category = ws.NotLater(note.Created), memory.NormalCategory(wording.OneLine(note.Category, memory.MaxCategoryLength))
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
