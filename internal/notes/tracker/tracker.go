// Package tracker reads and edits TASK_TRACKER.md, in which a task is a row of a table, an item of a
// list or a heading.
package tracker

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
	"ckpt/internal/sys/printable"
)

// Row is one task of a tracker.
type Row struct {
	ID     string                `json:"id"`
	Title  string                `json:"title"`
	Status checkpoint.TaskStatus `json:"status"`
	Phase  string                `json:"phase,omitempty"`
	Owner  string                `json:"owner,omitempty"`
	Output string                `json:"output,omitempty"`
	Notes  string                `json:"notes,omitempty"`
	Line   int                   `json:"line"`

	// last is the last line that belongs to the task.
	last int
	// A row of a table has layout and cells, and any other task has item.
	layout layout
	cells  []markdown.Cell
	item   *item
}

// Task returns the row as a checkpoint holds it.
func (r Row) Task() checkpoint.Task {
	return checkpoint.Task{ID: r.ID, Title: r.Title, Status: r.Status, Phase: r.Phase, Origin: checkpoint.FromFile}
}

// Parse returns the tasks of a tracker in file order. A status that it does not know is pending.
func Parse(text string) []Row { return parse(text).rows }

// document is a parsed tracker.
type document struct {
	// lines are those of the file, without colour codes.
	lines []string
	rows  []Row
	// tableEnds are the lines of task tables, after which a row can be added.
	tableEnds []Row
}

// parser reads a tracker a line at a time.
type parser struct {
	document
	table table
	// sections are the open headings, and items the open list items, the outermost first.
	sections []*section
	items    []*item
	// candidates holds every heading and list item. What follows one decides whether it is a task.
	candidates []*item
}

func parse(text string) *document {
	text = withoutColours(text)
	p := &parser{sections: []*section{{}}}
	lines := append(slices.Collect(markdown.Lines(text)), markdown.Line{})
	for i, line := range lines[:len(lines)-1] {
		p.lines = append(p.lines, text[line.Start:line.End])
		switch {
		case line.Kind == markdown.Heading:
			p.heading(line)
			p.table.header, p.table.unknown = nil, false
		case line.Kind == markdown.Blank:
			p.table.unknown = false
		case p.section().topic == aboutFile:
		case line.Kind == markdown.Row, line.Kind == markdown.Text && isBareRow(line.Text):
			p.row(line, lines[i+1])
		case line.Kind == markdown.Bullet, line.Kind == markdown.Text:
			p.statement(line)
		}
	}
	p.addItems()
	slices.SortFunc(p.rows, func(a, b Row) int { return a.Line - b.Line })
	return &p.document
}

// withoutColours takes out the escape sequences of text that was copied from a terminal. Every line keeps its number.
func withoutColours(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return rewrite(text, func(_ int, line string) string {
		if strings.Contains(line, "\x1b") {
			return printable.Text(line)
		}
		return line
	})
}

// rewrite passes each line through change, and keeps the bytes between the lines.
func rewrite(text string, change func(number int, line string) string) string {
	var out strings.Builder
	end := 0
	for line := range markdown.Lines(text) {
		out.WriteString(text[end:line.Start] + change(line.Number, text[line.Start:line.End]))
		end = line.End
	}
	return out.String() + text[end:]
}
