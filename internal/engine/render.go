package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/sys/textfile"
	"ckpt/internal/sys/wording"
)

// BriefTemplate is the file in the user's templates folder that replaces the brief's layout.
const BriefTemplate = "brief.tmpl"

// noteSource and a note's id are the Source of its item.
const noteSource = "note "

const (
	background = "This is background from an earlier session. The user's next request wins."
	lookUp     = "ckpt recall QUERY"
	// loadCall gets the whole of a checkpoint for an agent whose shell cannot reach the store.
	loadCall    = "workflow_checkpoint_load"
	maxPointers = 3
)

func (e *Engine) briefReply(t *tracked, o offer, pins []checkpoint.Item) (harness.Reply, error) {
	whose, notices := "this session", []string{o.drift, untaken(t)}
	if !o.own {
		whose, notices = Owner(o.saved.Meta), slices.Insert(notices, 0, background)
	}
	input := e.inputOf(o.saved, whose, pins)
	input.Notices, input.Summarised = notices, o.compacted
	if agent, err := agents.Named(t.Agent); err == nil && agent.Traits().Sandboxed {
		input.More = loadCall
	}
	text, err := e.inject(input)
	t.ledger.Restores.Tokens += text.Tokens
	notice := fmt.Sprintf("ckpt: restored %s (%s, %d tokens)", o.saved.ID, wording.Age(e.Now().Sub(o.saved.Created)), text.Tokens)
	return harness.Reply{Context: text.Text, Notice: notice}, err
}

// pointerReply gives one line in place of a brief. Pinned notes are given all the same.
func (e *Engine) pointerReply(t *tracked, o offer, pins []checkpoint.Item) (harness.Reply, error) {
	var reply harness.Reply
	if saved := o.saved; saved != nil {
		why := ""
		if o.withheld != "" {
			why = " It was not restored because it " + string(o.withheld) + "."
		}
		reply.Notice = fmt.Sprintf("ckpt: checkpoint %s (%s, %s) is available.%s", saved.ID, Owner(saved.Meta), wording.Age(e.Now().Sub(saved.Created)), why)
		reply.Context = fmt.Sprintf("%s To continue that work, call workflow_checkpoint_load with that checkpointId or run `ckpt show %s`.", reply.Notice, saved.ID)
	}
	if len(pins) == 0 {
		return reply, nil
	}
	text, err := e.inject(brief.Input{Title: "Checkpoint (pinned notes only)", Notices: []string{reply.Context, untaken(t)}, Items: pins, More: lookUp})
	return harness.Reply{Context: text.Text, Notice: cmp.Or(reply.Notice, "ckpt: restored the pinned notes")}, err
}

// inject renders a brief for a client. A fault in the user's template must not cost the session its brief.
func (e *Engine) inject(input brief.Input) (brief.Brief, error) {
	options := e.briefOptions(0)
	options.MaxBytes = harness.MaxContextBytes
	input.Notices = slices.DeleteFunc(input.Notices, func(line string) bool { return line == "" })
	text, err := e.readLayout().render(input, options)
	if err != nil {
		e.report(err)
		return brief.Render(input, options)
	}
	return text, nil
}

// layout is the user's template as it was read: empty if there is none.
type layout struct {
	path, template string
	err            error
}

func (e *Engine) readLayout() layout {
	l := layout{path: filepath.Join(e.Paths.Templates(), BriefTemplate)}
	l.template, l.err = textfile.Read(l.path)
	return l
}

func (l layout) render(input brief.Input, options brief.Options) (brief.Brief, error) {
	if l.err != nil && !errors.Is(l.err, fs.ErrNotExist) {
		return brief.Brief{}, l.err
	}
	options.Template = l.template
	text, err := brief.Render(input, options)
	if err != nil {
		return text, fmt.Errorf("%s: %w; mend or remove the file", l.path, err)
	}
	return text, nil
}

// Render returns a checkpoint's brief, with its project's pinned notes. A budget of 0 is the configured one.
func (e *Engine) Render(saved *checkpoint.Checkpoint, budget int) (brief.Brief, error) {
	pins, err := e.pins(saved.Project)
	if err != nil {
		return brief.Brief{}, err
	}
	return e.readLayout().render(e.inputOf(saved, Owner(saved.Meta), pins), e.briefOptions(budget))
}

func (e *Engine) inputOf(saved *checkpoint.Checkpoint, whose string, pins []checkpoint.Item) brief.Input {
	return brief.Input{Title: e.title(saved.Meta, whose), Items: slices.Concat(pins, e.contextPins(saved), saved.Items), More: brief.More(saved.ID)}
}

func (e *Engine) briefOptions(budget int) brief.Options {
	return brief.Options{Budget: cmp.Or(budget, e.Config.Restore.Budget), Layers: e.Config.Layers}
}

func (e *Engine) renderFor(title string, items []checkpoint.Item, budget int, more string) (brief.Brief, error) {
	return e.readLayout().render(brief.Input{Title: title, Items: items, More: more}, e.briefOptions(budget))
}

func (e *Engine) title(saved checkpoint.Meta, whose string) string {
	return fmt.Sprintf("Checkpoint %s (%s, %s)", saved.ID, whose, wording.Age(e.Now().Sub(saved.Created)))
}

// pins returns the project's critical notes as items. Only the user's own are rules.
func (e *Engine) pins(project string) ([]checkpoint.Item, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	notes, err := db.Notes(store.NoteFilter{Project: project, Critical: true})
	return pinItems(notes), err
}

func pinItems(notes []checkpoint.Note) []checkpoint.Item {
	var items []checkpoint.Item
	for _, note := range notes {
		item := checkpoint.Item{
			Section: checkpoint.Decisions, Text: note.Text, Origin: note.Origin, Layer: checkpoint.Critical,
			Source: noteSource + note.ID, Reason: "pinned", Stated: true, Pinned: true,
		}
		if note.Origin == checkpoint.FromUser {
			item.Section = checkpoint.Rules
		} else if note.From != "" {
			item.Text = "(from " + note.From + ") " + item.Text
		}
		items = append(items, item)
	}
	return items
}

// untaken points to the project's files that were there before this lineage began.
func untaken(t *tracked) string {
	if t.ledger.Journal == nil {
		return ""
	}
	paths := t.ledger.Journal.Untaken()
	if len(paths) == 0 {
		return ""
	}
	return "Older notes, not read: " + strings.Join(paths[:min(len(paths), maxPointers)], ", ")
}
