// Package render turns stored checkpoints into briefs, with the project's pins and the user's template.
package render

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/sys/textfile"
	"ckpt/internal/sys/wording"
)

// BriefTemplate is the file in the user's templates folder that replaces the brief's layout.
const BriefTemplate = "brief.tmpl"

// Inject renders a brief for a client. A budget of 0 is the configured one.
// A fault in the user's template must not cost the session its brief.
func Inject(ws *workspace.Workspace, input brief.Input, budget int) (brief.Brief, error) {
	options := BriefOptions(ws, budget)
	options.MaxBytes = harness.MaxContextBytes
	input.Notices = slices.DeleteFunc(input.Notices, func(line string) bool { return line == "" })
	text, err := withTemplate(ws, input, options)
	if err != nil {
		ws.Warn(err)
		return brief.Render(input, options)
	}
	return text, nil
}

// withTemplate renders a brief in the user's template, if there is one.
func withTemplate(ws *workspace.Workspace, input brief.Input, options brief.Options) (text brief.Brief, err error) {
	path := filepath.Join(ws.Paths.Templates(), BriefTemplate)
	if options.Template, err = textfile.Read(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return text, err
	}
	if text, err = brief.Render(input, options); err != nil {
		return text, fmt.Errorf("%s: %w; mend or remove the file", path, err)
	}
	return text, nil
}

// Checkpoint returns a checkpoint's brief, with its project's pinned notes. A budget of 0 is the configured one.
func Checkpoint(ws *workspace.Workspace, saved *checkpoint.Checkpoint, budget int) (brief.Brief, error) {
	pins, err := Pins(ws, saved.Project)
	if err != nil {
		return brief.Brief{}, err
	}
	return withTemplate(ws, InputOf(ws, saved, Owner(saved.Meta), pins), BriefOptions(ws, budget))
}

// InputOf gathers what a checkpoint's brief is chosen from.
func InputOf(ws *workspace.Workspace, saved *checkpoint.Checkpoint, whose string, pins []checkpoint.Item) brief.Input {
	notes, err := rules.Of(ws, saved.Project)
	ws.Warn(err)
	items := slices.Concat(pins, ContextPins(ws, saved), notes.Prune(saved.Items))
	return brief.Input{Title: title(ws, saved.Meta, whose), Items: items, More: brief.More(saved.ID)}
}

// BriefOptions are the user's settings for a brief. A budget of 0 is the configured one.
func BriefOptions(ws *workspace.Workspace, budget int) brief.Options {
	return brief.Options{Budget: cmp.Or(budget, ws.Config.Restore.Budget), Layers: ws.Config.Layers}
}

// Items returns the brief of items that need not be a stored checkpoint's.
func Items(ws *workspace.Workspace, title string, items []checkpoint.Item, budget int, more string) (brief.Brief, error) {
	return withTemplate(ws, brief.Input{Title: title, Items: items, More: more}, BriefOptions(ws, budget))
}

func title(ws *workspace.Workspace, saved checkpoint.Meta, whose string) string {
	return fmt.Sprintf("Checkpoint %s (%s, %s)", saved.ID, whose, wording.Age(ws.Now().Sub(saved.Created)))
}

// Pins returns the project's pinned notes and the rules that outlast a task, as items.
func Pins(ws *workspace.Workspace, project string) ([]checkpoint.Item, error) {
	notes, err := rules.Of(ws, project)
	return notes.Items(ws.Config.Restore.Budget), err
}

// Owner says whose a checkpoint is.
func Owner(saved checkpoint.Meta) string {
	owner := fmt.Sprintf("%s session %.8s", saved.Agent, saved.Session)
	if saved.Agent == workspace.ManualAgent {
		owner = "saved by hand"
	}
	if saved.AgentID != "" {
		owner += ", agent " + saved.AgentID
	}
	if saved.Route != checkpoint.DefaultRoute {
		owner += ", route " + saved.Route
	}
	if saved.PulledFrom != "" {
		owner += ", pulled from " + saved.PulledFrom
	}
	return owner
}
