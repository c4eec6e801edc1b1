package engine

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"ckpt/internal/sys/wording"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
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
	request.Name = wording.OneLine(e.Clean(request.Name), maxSummary)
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

// notLater keeps a date from a file from outranking all the work that is yet to be done.
func (e *Engine) notLater(when time.Time) time.Time {
	if now := e.Now(); when.After(now) {
		return now
	}
	return when
}

// InTree returns a file's path relative to the work tree, or its absolute path if it is outside.
func (e *Engine) InTree(path string) string {
	if name, inside := e.Location.Relative(path); inside {
		return filepath.FromSlash(name)
	}
	path, _ = filepath.Abs(path)
	return path
}
