// Package tracker reads and edits TASK_TRACKER.md: Markdown tables with one row per task.
package tracker

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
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

	start, end int
	layout     layout
	cells      []markdown.Cell
}

// Task returns the row as a checkpoint holds it.
func (r Row) Task() checkpoint.Task {
	return checkpoint.Task{ID: r.ID, Title: r.Title, Status: r.Status, Phase: r.Phase, Origin: checkpoint.FromFile}
}

// Parse returns the tasks of a tracker in file order. A status that it does not know is pending.
func Parse(text string) []Row { return parse(text).rows }

type document struct {
	rows []Row
	// slots are the places where a row can be added: the last line of each task table.
	slots []Row

	headings []markdown.Line
	// header is the layout of the present table, and earlier that of the last one with a header.
	header, earlier layout
	// foreign is set under a header that does not name a title and a status.
	foreign bool
}

func parse(text string) *document {
	d := &document{}
	var held markdown.Line // A row is known to be a header only once the next line is seen.
	for line := range markdown.Lines(text) {
		if held.Kind == markdown.Row {
			d.row(held, text[held.Start:held.End], line)
		}
		held = line
		switch line.Kind {
		case markdown.Heading:
			d.enter(line)
		case markdown.Text:
			if cells := markdown.Cells(line.Text); len(cells) > 2 && isStatus(cells[2].Text) {
				held.Kind = markdown.Row
			}
		case markdown.Blank:
			d.foreign = false
		default:
		}
	}
	if held.Kind == markdown.Row {
		d.row(held, text[held.Start:held.End], markdown.Line{})
	}
	return d
}

func (d *document) enter(heading markdown.Line) {
	d.headings = slices.DeleteFunc(d.headings, func(h markdown.Line) bool { return h.Level >= heading.Level })
	d.headings = append(d.headings, heading)
	d.header, d.foreign = nil, false
}

// phase is the innermost heading that calls itself one, or else the innermost below the title.
func (d *document) phase() string {
	name := ""
	for _, h := range slices.Backward(d.headings) {
		lower := strings.ToLower(h.Text)
		if strings.Contains(lower, "phase") || strings.Contains(lower, "阶段") {
			return markdown.Unbold(h.Text)
		}
		if name == "" && h.Level > 1 {
			name = markdown.Unbold(h.Text)
		}
	}
	return name
}

func (d *document) row(line markdown.Line, raw string, next markdown.Line) {
	row := Row{Phase: d.phase(), Line: line.Number, start: line.Start, end: line.End, cells: markdown.Cells(raw)}
	if next.Kind == markdown.Delimiter {
		d.header, row.end = nil, next.End
	}
	if named := headerLayout(row.cells); named != nil && (d.header == nil || !isID(named.text(row.cells, ID))) &&
		(next.Kind == markdown.Delimiter || !isStatus(named.text(row.cells, Status))) {
		d.header, d.earlier, d.foreign = named, named, false
		row.layout = named
		d.slots = append(d.slots, row)
		return
	}
	row.layout = d.layoutOf(row.cells)
	// A table without a header may have the dashes under its first task, so that it renders.
	if first := row.layout; next.Kind == markdown.Delimiter &&
		(!isID(first.text(row.cells, ID)) || !isStatus(first.text(row.cells, Status))) {
		d.foreign = true
		return
	}
	if row.fill(); strings.Trim(row.Title, "-–—") != "" {
		d.rows = append(d.rows, row)
		d.slots = append(d.slots, row)
	}
}

func (d *document) layoutOf(cells []markdown.Cell) layout {
	switch standard := defaultLayout(); {
	case d.header != nil:
		return d.header.fitted(cells)
	case !d.foreign:
		return guessLayout(cells, d.earlier)
	case isID(standard.text(cells, ID)) && isStatus(standard.text(cells, Status)):
		return standard // The header is in another language.
	}
	return nil
}

func (r *Row) fill() {
	cell := func(column Column) string { return r.layout.text(r.cells, column) }
	r.ID, r.Title = strings.Trim(cell(ID), "`"), cell(Title)
	r.Owner, r.Output, r.Notes = cell(Owner), cell(Output), cell(Notes)
	if name := cell(phase); name != "" {
		r.Phase = name
	}
	var known bool
	if r.Status, known = ParseStatus(cell(Status)); !known {
		r.Status = checkpoint.Pending
	}
}
