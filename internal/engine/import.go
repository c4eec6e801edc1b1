package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/formats"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// Stdin is the Name of an import that came from no file.
const Stdin = "stdin"

// Import is a file to take in.
type Import struct {
	Target
	// Name is what the file's items give as their source.
	Name, Text string
	// Trust makes the file's rules, pins and critical context the user's own.
	Trust bool
	// RouteGiven says that the caller chose the route, whatever the file names.
	RouteGiven bool
}

// Imported says what an import added.
type Imported struct {
	Format formats.Format `json:"format"`
	// Checkpoint holds the file's work. It is an earlier one if nothing was new.
	Checkpoint string `json:"checkpoint,omitempty"`
	Route      string `json:"route,omitempty"`
	// Entries counts the file's statements, tasks, notes and sessions; Added counts those that were new.
	Entries int `json:"entries"`
	Added   int `json:"added"`
	// Untrusted counts the rules, pins and critical context that are shown under Decisions.
	Untrusted int `json:"untrusted"`
}

// errNothingNew ends an update that would only repeat what is stored.
var errNothingNew = errors.New("nothing new")

// Import recognises a file and adds what it holds to the route, the project's notes or its history.
func (e *Engine) Import(request Import) (Imported, error) {
	request.Name = oneLine(e.Clean(request.Name), maxSummary)
	d, err := formats.Import(request.Text, e.redactor)
	if err != nil {
		return Imported{}, fmt.Errorf("import %s: %w", request.Name, err)
	}
	db, err := e.store()
	if err != nil {
		return Imported{}, err
	}
	result := Imported{Format: d.Format, Entries: len(d.Items) + len(d.Tasks) + len(d.Notes) + len(d.Sessions)}
	switch {
	case len(d.Notes) > 0:
		err = e.importNotes(db, request, d.Notes, &result)
	case len(d.Sessions) > 0:
		err = e.importSessions(request, d.Sessions, &result)
	case result.Entries > 0 || d.Format.OfCheckpoint():
		err = e.importWork(db, request, d, &result)
	}
	return result, err
}

// onRoute returns the engine for the route that a file names, unless the user has chosen one.
func (e *Engine) onRoute(request Import, route string) (*Engine, error) {
	if route == "" || request.RouteGiven || e.Place.Route != checkpoint.DefaultRoute {
		return e, nil
	}
	if err := config.CheckName(route); err != nil {
		return nil, fmt.Errorf("import %s: its route cannot be used (%w); choose one with --route", request.Name, err)
	}
	other := *e
	other.Config.Route, other.Place.Route = route, route
	return &other, nil
}

func (e *Engine) importWork(db *store.Store, request Import, d *formats.Document, result *Imported) error {
	own, err := e.onRoute(request, d.Route)
	if err != nil {
		return err
	}
	row, err := own.resolve(db, request.Target)
	if err == nil && row.Agent != manualAgent {
		own, err = own.within(row)
	}
	if err != nil {
		return err
	}
	save := Save{Target: request.Target, Trigger: checkpoint.TriggerImport, Items: attribute(request, d.Items), Tasks: d.Tasks, Context: d.Context}
	for i := range save.Tasks {
		save.Tasks[i].Origin = checkpoint.FromImport
	}
	if d.Tokens > 0 {
		save.Tokens = &d.Tokens
	}
	if err := own.cleanSave(&save); err != nil {
		return fmt.Errorf("import %s: %w", request.Name, err)
	}
	_, err = own.update(row.ID, row.Agent, func(t *tracked) error { return own.merge(t, request, d, save, result) })
	if errors.Is(err, errNothingNew) {
		return nil
	}
	return err
}

// attribute gives items their origin. Only trust turns a file's rule into the user's.
func attribute(request Import, items []checkpoint.Item) []checkpoint.Item {
	for i := range items {
		item := &items[i]
		item.Origin, item.Source, item.Reason = checkpoint.FromImport, request.Name, checkpoint.Imported
		if formats.Binding(*item) && request.Trust {
			item.Section, item.Origin, item.Layer = checkpoint.Rules, checkpoint.FromUser, checkpoint.Critical
		}
	}
	return items
}

// merge adds a file's work to a session, in place of what an earlier import of that file gave.
func (e *Engine) merge(t *tracked, request Import, d *formats.Document, save Save, result *Imported) error {
	previous, err := optional(t.db.Latest(store.Filter{Tree: t.Tree, Route: t.Route, AgentID: t.AgentID}))
	if err != nil {
		return err
	}
	if err := e.prepareSave(t, save); err != nil {
		return err
	}
	standing, err := e.standing(t)
	if err != nil {
		return err
	}
	pins, err := e.pins(t.Project)
	if err != nil {
		return err
	}
	tasks := t.state.Tasks()
	alone := len(standing) == 0
	fresh, stale := newItems(save.Items, slices.Concat(standing, pins), request.Name)
	result.Added, result.Untrusted, result.Route = len(fresh), 0, t.Route
	for _, task := range save.Tasks {
		if !slices.ContainsFunc(tasks, func(old checkpoint.Task) bool { return old.Title == task.Title && old.Status == task.Status }) {
			result.Added++
		}
	}
	for _, item := range fresh {
		if item.Origin == checkpoint.FromImport && formats.Binding(item) {
			result.Untrusted++
		}
	}
	if config.CheckName(d.AgentType) == nil && t.Agent == manualAgent {
		t.AgentType = cmp.Or(e.Config.AgentType, d.AgentType)
	}
	t.apply(session.Event{Kind: session.Written, At: e.Now(), Retracted: stale})
	save.Items = fresh
	if err := e.finishSave(t, save); err != nil {
		return err
	}
	saved := t.saved
	if previous != nil && previous.Trigger == checkpoint.TriggerImport && !e.Config.Restore.Expired(previous.Meta, e.Now()) &&
		fingerprint(previous.Items, previous.Tasks) == t.ledger.Fingerprint && previous.Tokens == saved.Tokens &&
		(saved.Context == nil || bytes.Equal(previous.Context, saved.Context)) && d.Repeats(previous, e.redactor) {
		result.Checkpoint, result.Added = previous.ID, 0
		return errNothingNew
	}
	result.Checkpoint, saved.Consumed = saved.ID, max(saved.Consumed, d.Consumed)
	saved.Carried, err = d.Carried(alone, e.redactor)
	return err
}

// newItems returns the items that say something new, and the ids of those that an earlier import of
// the same file gave and that it no longer holds. A copy of the user's own rule is not new.
func newItems(items, standing []checkpoint.Item, source string) (fresh []checkpoint.Item, stale []string) {
	sections, inFile := map[string]checkpoint.Section{}, map[string]bool{}
	for _, item := range standing {
		if id := item.ID(); sections[id] != checkpoint.Rules {
			sections[id] = item.Section
		}
	}
	for _, item := range items {
		id := item.ID()
		inFile[id] = true
		if known := sections[id]; known != item.Section && known != checkpoint.Rules {
			fresh = append(fresh, item)
		}
	}
	for _, item := range standing {
		if item.Origin == checkpoint.FromImport && strings.HasPrefix(item.Source+",", source+",") && source != Stdin && !inFile[item.ID()] {
			stale = append(stale, item.ID())
		}
	}
	return fresh, stale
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
		note.Created, note.Category = e.notLater(note.Created), normalCategory(oneLine(note.Category, maxCategoryLength))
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

// notLater keeps a date from a file from outranking all the work that is yet to be done.
func (e *Engine) notLater(when time.Time) time.Time {
	if now := e.Now(); when.After(now) {
		return now
	}
	return when
}

// InTree returns a file's path relative to the work tree, or its absolute path if it is outside.
func (e *Engine) InTree(path string) (name string, inside bool) {
	path, _ = filepath.Abs(path)
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if relative, err := filepath.Rel(e.Place.Tree, path); err == nil && filepath.IsLocal(relative) {
		return relative, true
	}
	return path, false
}
