// Package exchange brings work in and sends it out: import, push and pull.
package exchange

import (
	"fmt"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/formats"
	"ckpt/internal/sys/wording"
)

// Stdin is the Name of an import that came from no file.
const Stdin = "stdin"

// Import is a file to take in.
type Import struct {
	caller.Target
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

// ImportFile recognises a file and adds what it holds to the route, the project's notes or its history.
func ImportFile(ws *workspace.Workspace, request Import) (Imported, error) {
	request.Name = wording.OneLine(ws.Clean(request.Name), workspace.MaxSummary)
	d, err := formats.Import(request.Text, ws.Redactor)
	if err != nil {
		return Imported{}, fmt.Errorf("import %s: %w", request.Name, err)
	}
	db, err := ws.Store()
	if err != nil {
		return Imported{}, err
	}
	result := Imported{Format: d.Format, Entries: len(d.Items) + len(d.Tasks) + len(d.Notes) + len(d.Sessions)}
	switch {
	case len(d.Notes) > 0:
		err = importNotes(ws, db, request, d.Notes, &result)
	case len(d.Sessions) > 0:
		err = importSessions(ws, request, d.Sessions, &result)
	case result.Entries > 0 || d.Format.OfCheckpoint():
		err = importWork(ws, db, request, d, &result)
	}
	return result, err
}

// onRoute returns the workspace for the route that a file names, unless the user has chosen one.
func onRoute(ws *workspace.Workspace, request Import, route string) (*workspace.Workspace, error) {
	if route == "" || request.RouteGiven || ws.Place.Route != checkpoint.DefaultRoute {
		return ws, nil
	}
	if err := config.CheckName(route); err != nil {
		return nil, fmt.Errorf("import %s: its route cannot be used (%w); choose one with --route", request.Name, err)
	}
	other := *ws
	other.Config.Route, other.Place.Route = route, route
	return &other, nil
}

// attribute gives items their origin. Only trust turns a file's rule into the user's.
func attribute(request Import, items []checkpoint.Item) []checkpoint.Item {
	for i := range items {
		item := &items[i]
		item.Origin, item.Source, item.Reason = checkpoint.FromImport, request.Name, checkpoint.ReasonImported
		if formats.Binding(*item) && request.Trust {
			item.Section, item.Origin, item.Layer = checkpoint.Rules, checkpoint.FromUser, checkpoint.Critical
		}
	}
	return items
}
