// Package exports writes checkpoints and notes as the files of other workflows.
package exports

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/formats"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/store"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/textfile"
)

// Mode is the mode of a new export, which holds what was said in a session.
const Mode = 0o600

// ErrNotOurs means that the usual place of an export holds someone's own text.
var ErrNotOurs = errors.New("ckpt did not write it, or it was edited since")

// Request says what to export.
type Request struct {
	Format formats.Format
	// ID names the checkpoint; empty is the latest.
	ID string
	// Budget is the size of a brief, or 0 for the configured one.
	Budget int
	// To is the session that a handoff is for.
	To string
}

// File is an export's content, and its usual place relative to the work tree.
type File struct {
	Path string
	Data []byte
}

// Of returns one form of a checkpoint, of the project's notes or of its recent sessions.
func Of(ws *workspace.Workspace, request Request) (File, error) {
	saved := &checkpoint.Checkpoint{}
	if request.Format.OfCheckpoint() {
		var err error
		if saved, err = ws.Find(request.ID); err != nil {
			return File{}, err
		}
	} else if request.ID != "" {
		return File{}, fmt.Errorf("the %s form is of the whole project, not of one checkpoint; leave the id out", request.Format)
	}
	return build(ws, request, *saved)
}

func build(ws *workspace.Workspace, request Request, saved checkpoint.Checkpoint) (File, error) {
	db, err := ws.Store()
	if err != nil {
		return File{}, err
	}
	source := formats.Source{Checkpoint: &saved, To: ws.Clean(request.To)}
	if request.Format.OfCheckpoint() {
		notes, err := rules.Of(ws, saved.Project)
		if err != nil {
			return File{}, err
		}
		notes = slices.DeleteFunc(notes, func(note checkpoint.Note) bool { return note.Project == "" && !note.Ended() })
		saved.Items = slices.Concat(notes.Items(ws.Config.Restore.Budget), render.ContextPins(ws, &saved), notes.Prune(saved.Items))
	}
	switch request.Format {
	case formats.Brief:
		// A file outlasts "5 min ago".
		title := fmt.Sprintf("Checkpoint %s (%s, %s)", saved.ID, render.Owner(saved.Meta), saved.Created.UTC().Format(time.DateTime+" UTC"))
		text, renderErr := render.Items(ws, title, saved.Items, request.Budget, brief.More(saved.ID))
		source.Brief, err = text.Text, renderErr
	case formats.JSON:
		saved.Context, err = render.ContextOf(ws, &saved)
	case formats.Route:
		err = routeHistory(db, &source)
	case formats.Learnings, formats.EdgeCases:
		source.Notes, err = projectNotes(db, store.NoteFilter{Project: ws.Place.Project})
	case formats.History:
		source.Recent, err = lastOfSessions(ws, db)
	default:
	}
	if err != nil {
		return File{}, err
	}
	data, err := formats.Export(request.Format, source)
	return File{request.Format.Path(saved.Meta), data}, err
}

// projectNotes leaves out the user's global notes, since an export may be committed or sent on, and the rules that were only said.
func projectNotes(db *store.Store, filter store.NoteFilter) ([]checkpoint.Note, error) {
	notes, err := db.Notes(filter)
	return slices.DeleteFunc(notes, func(note checkpoint.Note) bool { return note.Project == "" || note.Session != "" || note.Ended() }), err
}

// routeHistory adds the checkpoints of the source's route, up to its own.
func routeHistory(db *store.Store, source *formats.Source) error {
	saved := source.Checkpoint
	routes, err := db.Routes(saved.Project, saved.Tree)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(routes, func(r store.RouteSummary) bool { return r.Route == saved.Route }); i >= 0 {
		source.Count, source.Since = routes[i].Checkpoints, routes[i].Created
	}
	filter := store.Filter{Tree: saved.Tree, Route: saved.Route, Since: saved.Created}
	since, err := db.Checkpoints(filter)
	if err != nil {
		return err
	}
	later := max(slices.IndexFunc(since, func(meta checkpoint.Meta) bool { return meta.ID == saved.ID }), 0)
	filter.Since, filter.Limit = time.Time{}, later+formats.MaxHistory
	recent, err := db.Checkpoints(filter)
	source.Recent, source.Count = recent[min(later, len(recent)):], source.Count-later
	return err
}

// lastOfSessions returns the last checkpoint of each recent session of the work tree, newest first.
func lastOfSessions(ws *workspace.Workspace, db *store.Store) ([]checkpoint.Meta, error) {
	rows, err := db.Sessions(store.SessionFilter{Tree: ws.Place.Tree, Limit: formats.MaxHistory})
	if err != nil {
		return nil, err
	}
	var recent []checkpoint.Meta
	for _, row := range rows {
		last, err := db.Checkpoints(store.Filter{Session: row.ID, Limit: 1})
		if err != nil {
			return nil, err
		}
		recent = append(recent, last...)
	}
	slices.SortStableFunc(recent, func(a, b checkpoint.Meta) int { return b.Created.Compare(a.Created) })
	return recent, nil
}

// Write puts an export in its usual place. Unless forced, it replaces only a file that is still
// as ckpt wrote it; it never follows a link out of the work tree.
func Write(ws *workspace.Workspace, file File, force bool) error {
	tree := ws.Place.Tree
	switch old, err := textfile.ReadInside(tree, file.Path, textfile.MaxSize); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fmt.Errorf("write %s: %w", file.Path, err)
	case bytes.Equal(old, file.Data):
		return nil
	case !force && len(bytes.TrimSpace(old)) > 0 && !IsIntact(old):
		return fmt.Errorf("%s is left as it is: %w", file.Path, ErrNotOurs)
	}
	if err := atomicfile.UpdateInside(tree, file.Path, file.Data, Mode); err != nil {
		return fmt.Errorf("write %s: %w", file.Path, err)
	}
	return nil
}

// IsIntact reports whether a file's content is still as ckpt wrote it.
func IsIntact(data []byte) bool {
	text, _ := textfile.Decode(data)
	return stamp.Check(text) == stamp.Intact
}
