package formats

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/redact"
	"ckpt/internal/sys/markdown"
	"ckpt/internal/sys/printable"
)

// The limits of an import, beside the size of any text file.
const (
	// MaxEntries is the most statements, tasks, notes and sessions in one file.
	MaxEntries = 20_000
	// MaxDepth is the deepest nesting of JSON and YAML.
	MaxDepth = 100
	// maxLines keeps a file of short lines from costing far more memory than its size.
	maxLines = 10 * MaxEntries
	// maxText is the longest statement, which is the most that a save takes.
	maxText = 1 << 20
)

// Document is what an imported file holds, cleaned. Its items have no origin yet, and its rules,
// pins and critical context are under Decisions, where Binding tells them apart.
type Document struct {
	Format Format
	Items  []checkpoint.Item
	Tasks  []checkpoint.Task
	// Context is the object that the file's writer wants back as given.
	Context          json.RawMessage
	Route, AgentType string
	Tokens, Consumed int

	Notes []checkpoint.Note
	// Sessions holds one checkpoint for each entry of a session history.
	Sessions []checkpoint.Checkpoint

	carried carried
}

// Import recognises a file by its content and reads it. The lines of text end in "\n".
func Import(text string, r *redact.Redactor) (*Document, error) {
	switch {
	case strings.ContainsRune(text, 0):
		return nil, errors.New("it is not text; save it as UTF-8")
	case strings.Count(text, "\n") > maxLines:
		return nil, fmt.Errorf("it has more than the limit of %d lines; split it", maxLines)
	}
	d := &Document{}
	var err error
	if front, body, found := routeFrontMatter(text); found {
		err = d.readRoute(markdown.PlainSpaces(printable.Text(front)), r.Clean(body))
	} else if data, found := jsonIn(text); found {
		err = d.readJSON(data, r)
	} else {
		d.readMarkdown(r.Clean(text))
	}
	if err != nil {
		return nil, err
	}
	if d.size() > MaxEntries {
		return nil, fmt.Errorf("it holds %d entries, more than the limit of %d; split it", d.size(), MaxEntries)
	}
	if slices.ContainsFunc(d.Items, func(item checkpoint.Item) bool { return len(item.Text) > maxText }) {
		return nil, fmt.Errorf("one of its statements is longer than the limit of %d MB; shorten it", maxText>>20)
	}
	d.tidy(r)
	// Any text at all would give loose lines, and a wrong file would then fill the next brief.
	if d.Format == Brief && !exported(text) && !slices.ContainsFunc(d.Items, func(item checkpoint.Item) bool { return item.Explicit }) {
		return nil, errors.New("it holds nothing to import under a heading such as Goal, Decisions or Next steps; " +
			"add those, or take it in as loose notes with `ckpt save --thoughts`")
	}
	return d, nil
}

func (d *Document) size() int { return len(d.Items) + len(d.Tasks) + len(d.Notes) + len(d.Sessions) }

func (d *Document) readMarkdown(text string) {
	switch d.Format = recognise(text); d.Format {
	case Learnings, EdgeCases:
		d.readNotes(text)
	case History:
		d.readHistory(text)
	default:
		d.readCheckpoint(text)
	}
}

// tidy cleans each text, since escapes in YAML can hide a secret from a pass over the file. It
// drops empty and repeated items and ranks the rest.
func (d *Document) tidy(r *redact.Redactor) {
	clean := func(text string) string {
		return strings.TrimSpace(r.Clean(strings.ToValidUTF8(text, string(utf8.RuneError))))
	}
	d.Route, d.AgentType = clean(d.Route), clean(d.AgentType)
	seen := map[string]bool{"": true}
	items := d.Items[:0]
	for _, item := range d.Items {
		if item.Text = clean(item.Text); !seen[item.Text] {
			seen[item.Text] = true
			items = append(items, item)
		}
	}
	d.Items = rank(items)
	for i, task := range d.Tasks {
		status, _ := tracker.ParseStatus(string(task.Status))
		d.Tasks[i] = checkpoint.Task{
			ID: clean(task.ID), Title: clean(task.Title), Status: cmp.Or(status, checkpoint.Pending), Phase: clean(task.Phase),
		}
	}
	for i := range d.Notes {
		d.Notes[i].Text = clean(d.Notes[i].Text)
	}
	d.Notes = slices.DeleteFunc(d.Notes, func(n checkpoint.Note) bool { return n.Text == "" })
	d.Tasks = slices.DeleteFunc(d.Tasks, func(t checkpoint.Task) bool { return t.Title == "" })
}

// rank scores items within their list. People put what matters most first, but for finished
// work and loose notes, of which the last are the newest.
func rank(items []checkpoint.Item) []checkpoint.Item {
	total, position := map[list]int{}, map[list]int{}
	for _, item := range items {
		total[listOf(item)]++
	}
	for i := range items {
		item := &items[i]
		l := listOf(*item)
		before := position[l]
		position[l]++
		if l == goal {
			item.Layer = "" // The brief makes the newest goal critical.
		}
		if item.Explicit && item.Section != checkpoint.Done {
			item.Score = 1 / float32(1+before)
		} else {
			item.Score = 1 / float32(total[l]-before)
		}
	}
	return items
}
