package tracker

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
)

// Fields are the cells that an edit sets. A status is any text that ParseStatus reads.
type Fields map[Column]string

// Update sets cells of the task with this id, or failing that this title, and returns the file and
// the row as they then are. If phase is not empty, only the tasks of that phase are considered.
// Every other byte stays as it was.
func Update(data []byte, task, phase string, fields Fields) ([]byte, Row, error) {
	return edit(data, func(text string, d *document) (string, int, error) {
		row, err := d.find(task, phase)
		if err != nil {
			return "", 0, err
		}
		if id, ok := fields[ID]; ok && !strings.EqualFold(id, row.ID) && d.hasID(id) {
			return "", 0, fmt.Errorf("the id %s is taken; choose another", id)
		}
		line, err := d.setCells(text[row.start:row.end], row, fields)
		return text[:row.start] + line + text[row.end:], row.start, err
	})
}

// Add appends a task to the table of a phase, by default the last, and returns the file and the new
// row. The id follows the one above it unless given. A phase that is not there gets a new table.
func Add(data []byte, phase string, fields Fields) ([]byte, Row, error) {
	return edit(data, func(text string, d *document) (string, int, error) {
		if d.hasID(fields[ID]) {
			return "", 0, fmt.Errorf("task %s exists; update it, or choose another id", fields[ID])
		}
		newline := lineEnding(text)
		above, found, err := d.slot(phase)
		if err != nil {
			return "", 0, err
		}
		if !found {
			text += newTable(text, phase, newline)
			if slots := parse(text).slots; len(slots) > len(d.slots) {
				above = slots[len(slots)-1]
			} else {
				return "", 0, errors.New("the file ends inside a code block or comment; close that first")
			}
		}
		line, err := d.newRow(text[above.start:above.end], above, fields)
		return text[:above.end] + newline + line + text[above.end:], above.end + len(newline), err
	})
}

// edit runs a change on the file's own bytes, which only UTF-16 needs to have converted. The change
// returns the new text and the offset of the row that it wrote.
func edit(data []byte, change func(text string, d *document) (string, int, error)) ([]byte, Row, error) {
	text, encode, err := editable(data)
	if err != nil {
		return nil, Row{}, err
	}
	text, start, err := change(text, parse(text))
	if err != nil {
		return nil, Row{}, err
	}
	rows := Parse(text)
	i := slices.IndexFunc(rows, func(r Row) bool { return r.start == start })
	if i < 0 {
		return nil, Row{}, errors.New("the row would not read back as a task; give it a title, or the table a header")
	}
	data, err = encode([]byte(text))
	return data, rows[i], err
}

func newTable(text, phase, newline string) string {
	table := "| ID | Task | Status | Owner | Output | Notes |\n|---|---|---|---|---|---|\n"
	if phase != "" && strings.Trim(phase, "0123456789.") == "" {
		phase = "Phase " + phase
	}
	if phase != "" {
		table = "## " + markdown.OneLine(phase) + "\n\n" + table
	}
	switch {
	case strings.TrimPrefix(text, "\uFEFF") == "":
		table = "# Task tracker\n\n" + table
	case !strings.HasSuffix(text, newline):
		table = "\n\n" + table
	case !strings.HasSuffix(text, newline+newline):
		table = "\n" + table
	}
	return strings.ReplaceAll(table, "\n", newline)
}

func (d *document) newRow(aboveText string, above Row, given Fields) (string, error) {
	fields := Fields{Status: string(checkpoint.Pending)}
	if slices.Contains(above.layout, ID) {
		fields[ID] = d.nextID(above)
	}
	if slices.Contains(above.layout, phase) {
		fields[phase] = above.Phase
	}
	maps.Copy(fields, given)
	indent := aboveText[:len(aboveText)-len(strings.TrimLeft(aboveText, " \t>"))]
	line := indent + "|" + strings.Repeat(" |", len(above.cells))
	return d.setCells(line, above, fields)
}

// setCells writes fields into a line that has the layout of row, in the manner of its status.
func (d *document) setCells(line string, row Row, fields Fields) (string, error) {
	for _, column := range append(defaultLayout(), phase) {
		text, set := fields[column]
		if !set {
			continue
		}
		index := slices.Index(row.layout, column)
		if index < 0 {
			return "", fmt.Errorf("the table at line %d has no %s column; add one, or leave it out", row.Line, column)
		}
		if column == Status {
			status, err := StatusNamed(text)
			if err != nil {
				return "", err
			}
			text = d.spelling(status, row)
		}
		line = setCell(line, index, markdown.CellText(text))
	}
	return line, nil
}

// spelling writes a status as the nearest rows do.
func (d *document) spelling(status checkpoint.TaskStatus, near Row) string {
	like := near.layout.text(near.cells, Status)
	if near.Title == "" && len(d.rows) > 0 {
		like = d.rows[0].layout.text(d.rows[0].cells, Status)
	} else if near.Title == "" {
		like = ""
	}
	_, _, symbol := CutSymbol(like)
	for _, row := range append([]Row{near}, d.rows...) {
		text := row.layout.text(row.cells, Status)
		_, _, alike := CutSymbol(text)
		if row.Status == status && alike == symbol && isStatus(text) && !strings.ContainsAny(text, "0123456789") {
			return text
		}
	}
	return spell(status, like)
}

// setCell replaces one cell's text. It keeps the padding, and the width of a padded cell if it can.
func setCell(line string, index int, text string) string {
	cells := markdown.Cells(line)
	for closers := 0; len(cells) <= index && closers <= index+1; closers++ {
		line += " |"
		cells = markdown.Cells(line)
	}
	cell := cells[index]
	old := line[cell.Start:cell.End]
	inner := strings.TrimSpace(old)
	lead, trail, _ := strings.Cut(old, inner)
	if inner == "" {
		lead, trail = old[:min(1, len(old))], old
	}
	if len(trail) > 1 {
		spare := len([]rune(old)) - len([]rune(lead+text))
		trail = strings.Repeat(" ", max(1, spare))
	}
	if strings.HasSuffix(text, `\`) {
		trail = cmp.Or(trail, " ") // Or it would escape the next pipe.
	}
	return line[:cell.Start] + lead + text + trail + line[cell.End:]
}

// nextID counts on from the id above: 3.2.1 gives 3.2.2, and T-009 gives T-010.
func (d *document) nextID(above Row) string {
	stem := strings.TrimRight(above.ID, "0123456789")
	digits := above.ID[len(stem):]
	number, err := strconv.Atoi(digits)
	if err != nil {
		stem, digits, number = "", "", len(d.rows)
	}
	for {
		number++
		if id := fmt.Sprintf("%s%0*d", stem, len(digits), number); !d.hasID(id) {
			return id
		}
	}
}
