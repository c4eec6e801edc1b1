package tracker

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
	"ckpt/internal/sys/markdown"
)

// Column is the meaning of a table's column.
type Column string

// The columns that ckpt knows. Any other is left as it is.
const (
	ID     Column = "id"
	Title  Column = "title"
	Status Column = "status"
	Owner  Column = "owner"
	Output Column = "output"
	Notes  Column = "notes"
	// description serves as the title, or as the notes beside one.
	description Column = "description"
	phase       Column = "phase"
	// other is known to hold no title, and legend to belong to a table that explains or counts statuses.
	other  Column = "other"
	legend Column = "legend"
)

// layout gives each cell of a row its meaning; "" is a column that ckpt does not know.
type layout []Column

func defaultLayout() layout { return layout{ID, Title, Status, Owner, Output, Notes} }

func (l layout) text(cells []markdown.Cell, column Column) string {
	if i := slices.Index(l, column); i >= 0 && i < len(cells) {
		return markdown.Unbold(cells[i].Text)
	}
	return ""
}

// table is what is known of the table being read.
type table struct {
	// header is its layout, and earlier that of the last table with a header.
	header, earlier layout
	// unknown is set under a header that does not name a title and a status, and named is what that does name.
	unknown bool
	named   layout
	// blank is set if that header is empty, as that of a list of facts is.
	blank bool
}

// isBareRow recognises a task without the outer pipes.
func isBareRow(text string) bool {
	cells := markdown.Cells(text)
	return len(cells) > 2 && isStatus(cells[2].Text) && !strings.Contains(cells[0].Text, ":")
}

func (p *parser) row(line, next markdown.Line) {
	t, s := &p.table, p.section()
	row := Row{Phase: p.phase(), Line: line.Number, last: line.Number, cells: markdown.Cells(p.lines[line.Number-1])}
	heads := next.Kind == markdown.Delimiter
	if heads {
		t.header, row.last = nil, next.Number
	}
	named := namedColumns(row.cells)
	if l := named.completed(heads && s.topic == 0 && !isID(defaultLayout().text(row.cells, ID)), s.group); l != nil && (t.header == nil || !isID(l.text(row.cells, ID))) &&
		(heads || !isStatus(l.text(row.cells, Status))) {
		t.header, t.earlier, t.unknown, row.layout = l, l, false, l
		p.tableEnds = append(p.tableEnds, row)
		return
	}
	row.layout = t.layoutOf(row.cells, s.topic == 0)
	// A table without a header may have the dashes under its first task, so that it renders.
	if heads && (!isID(row.layout.text(row.cells, ID)) || !isStatus(row.layout.text(row.cells, Status))) {
		t.unknown, t.named, t.blank = true, named, strings.Trim(line.Text, "| ") == ""
		return
	}
	if row.fill(s.group); strings.Trim(row.Title, "-–—") == "" {
		return
	}
	p.rows, p.tableEnds = append(p.rows, row), append(p.tableEnds, row)
	for _, s := range p.sections {
		if s.item != nil {
			s.item.holds = true
		}
	}
}

func (t *table) layoutOf(cells []markdown.Cell, mayGuess bool) layout {
	statuses := 0
	for _, cell := range cells {
		if t.unknown && isStatus(cell.Text) {
			statuses++
		}
	}
	switch standard := defaultLayout(); {
	case t.header != nil:
		return t.header.fitted(cells)
	case !t.unknown:
		return guessLayout(cells, t.earlier)
	case isID(standard.text(cells, ID)) && isStatus(standard.text(cells, Status)):
		return standard
	// The header is in another language, or has its own words. With more statuses, the table compares things.
	case mayGuess && statuses == 1 && !t.blank && !slices.Contains(t.named, legend):
		return guessLayout(cells, nil)
	}
	return nil
}

func (r *Row) fill(group checkpoint.TaskStatus) {
	cell := func(column Column) string { return r.layout.text(r.cells, column) }
	r.ID, r.Title, r.Phase = strings.Trim(cell(ID), "`"), cell(Title), cmp.Or(cell(phase), r.Phase)
	r.Owner, r.Output, r.Notes = cell(Owner), cell(Output), cell(Notes)
	if r.Status, _ = ParseStatus(cell(Status)); !slices.Contains(r.layout, Status) {
		r.Status = group
	}
	r.Status = cmp.Or(r.Status, checkpoint.Pending)
}

// namedColumns reads a row as a header.
func namedColumns(cells []markdown.Cell) layout {
	const longest = 60
	l := make(layout, len(cells))
	for i, cell := range cells {
		if len(cell.Text) > longest {
			continue
		}
		first, _, _ := strings.Cut(cell.Text, "/") // "Task / feature".
		column, _ := columnNames.Is(phrase.Of(first))
		switch {
		case column == "" && strings.ContainsAny(cell.Text, "#№"):
			column = ID
		case column == Title && slices.Contains(l, Title):
			column = description
		}
		if column == other || !slices.Contains(l, column) {
			l[i] = column
		}
	}
	return l
}

// completed chooses a header's title column, and returns nil if the table lists no tasks. If sure, the
// row is known to be a header among the tasks. group is the status that the heading above gives.
func (l layout) completed(sure bool, group checkpoint.TaskStatus) layout {
	if slices.Contains(l, legend) && !slices.Contains(l, ID) && !slices.Contains(l, Title) || slices.Equal(l, layout{Status, description}) {
		return nil
	}
	l = slices.Clone(l)
	switch {
	case slices.Contains(l, Title):
		l.assign(description, Notes)
	case slices.Contains(l, description):
		l.assign(description, Title)
	case slices.Contains(l, ID), sure && slices.Contains(l, Status):
		l.assign("", Title)
	}
	if !slices.Contains(l, Title) || !slices.Contains(l, Status) && (!sure || group == "") {
		return nil
	}
	return l
}

func (l layout) assign(from, to Column) {
	if i := slices.Index(l, from); i >= 0 && !slices.Contains(l, to) {
		l[i] = to
	}
}

// fitted finds the ids that a header does not name: in an unknown first column, or in the Task cells of
// "| Task | Description | Status |".
func (l layout) fitted(cells []markdown.Cell) layout {
	if l[0] == "" && len(cells) > 0 && isID(cells[0].Text) && !slices.Contains(l, ID) {
		return append(layout{ID}, l[1:]...)
	}
	title := slices.Index(l, Title)
	if slices.Contains(l, ID) || title+1 >= len(l) || !isID(l.text(cells, Title)) ||
		l[title+1] != Notes && l[title+1] != description && l[title+1] != "" {
		return l
	}
	l = slices.Clone(l)
	l[title], l[title+1] = ID, Title
	return l
}

// guessLayout finds the columns of a row that has no header, or returns nil if it is no task.
// The earlier layout is that of the last header, which often serves for the tables after it.
func guessLayout(cells []markdown.Cell, earlier layout) layout {
	status := slices.IndexFunc(cells, func(c markdown.Cell) bool { return isStatus(c.Text) })
	standard := defaultLayout()
	_, known := ParseStatus(standard.text(cells, Status))
	switch {
	case len(earlier) == len(cells) && isStatus(earlier.text(cells, Status)):
		return earlier
	case isStatus(standard.text(cells, Status)), len(cells) > 2 && isID(cells[0].Text) && (known || status < 0):
		return standard
	case status < 0:
		return nil
	}
	l := make(layout, len(cells))
	l[status] = Status
	if id := slices.IndexFunc(cells, func(c markdown.Cell) bool { return isID(c.Text) }); id >= 0 && id != status {
		l[id] = ID
	}
	if l.assign("", Title); isStatus(l.text(cells, Title)) || !isTitle(l.text(cells, Title)) {
		return nil // A legend: "| ✅ | Done |".
	}
	return l
}

func isID(text string) bool {
	const longest = 16
	return len(text) <= longest && !strings.Contains(text, " ") && strings.ContainsAny(text, "0123456789")
}
