package tracker

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/sys/markdown"
)

// Fields are the parts of a task that an edit sets. A status is any text that ParseStatus reads.
type Fields map[Column]string

// Update sets fields of the task with this id, or failing that this title, and returns the file and
// the row as they then are. If phase is not empty, only the tasks of that phase are considered.
// Every other line stays as it was.
func Update(data []byte, task, phase string, fields Fields) ([]byte, Row, error) {
	return edit(data, func(text string, d *document) (string, int, error) {
		row, err := d.find(task, phase)
		if err != nil {
			return "", 0, err
		}
		if id, ok := fields[ID]; ok && !strings.EqualFold(id, row.ID) && d.hasID(id) {
			return "", 0, fmt.Errorf("the id %s is taken; choose another", id)
		}
		if row.item != nil {
			text, err = updateItem(text, row.Line, fields)
			return text, row.Line, err
		}
		line, err := d.setCells(d.lines[row.Line-1], row, fields)
		return replaceLine(text, row.Line, line), row.Line, err
	})
}

// Add appends a task to the table or list of a phase, by default the last, and returns the file and the new
// row. The id follows the one above it unless given. A phase that is not there is added.
func Add(data []byte, phase string, fields Fields) ([]byte, Row, error) {
	return edit(data, func(text string, d *document) (string, int, error) {
		if d.hasID(fields[ID]) {
			return "", 0, fmt.Errorf("task %s exists; update it, or choose another id", fields[ID])
		}
		above, found, err := d.lastOfPhase(phase)
		switch {
		case err != nil:
			return "", 0, err
		case above.item != nil, !found && len(d.tableEnds) == 0 && len(d.rows) > 0:
			return d.addItem(text, above, phase, fields)
		case !found:
			tables := len(d.tableEnds)
			text = appendBlock(text, phase, "| ID | Task | Status | Owner | Output | Notes |\n|---|---|---|---|---|---|\n")
			if d = parse(text); len(d.tableEnds) == tables {
				return "", 0, errors.New("the file ends inside a code block, a comment or a legend; close that first, or name a new phase")
			}
			above = d.tableEnds[len(d.tableEnds)-1]
		}
		line, err := d.newRow(above, fields)
		return insertAfter(text, above.last, line), above.last + 1, err
	})
}

// edit runs a change on the file's own bytes, which only UTF-16 needs to have converted. The change
// returns the new text and the line of the task that it wrote.
func edit(data []byte, change func(text string, d *document) (string, int, error)) ([]byte, Row, error) {
	text, encode, err := editable(data)
	if err != nil {
		return nil, Row{}, err
	}
	text, line, err := change(text, parse(text))
	if err != nil {
		return nil, Row{}, err
	}
	row, err := parse(text).at(line)
	if err != nil {
		return nil, Row{}, err
	}
	data, err = encode([]byte(text))
	return data, row, err
}

func (d *document) at(line int) (Row, error) {
	i := slices.IndexFunc(d.rows, func(r Row) bool { return r.Line == line })
	if i < 0 {
		return Row{}, errors.New("the line would not read back as a task; give it a title, or the table a header")
	}
	return d.rows[i], nil
}

func replaceLine(text string, number int, with string) string {
	return rewrite(text, func(n int, line string) string {
		if n == number {
			return with
		}
		return line
	})
}

func insertAfter(text string, number int, lines ...string) string {
	return rewrite(text, func(n int, line string) string {
		if n == number {
			return strings.Join(append([]string{line}, lines...), lineEnding(text))
		}
		return line
	})
}

// appendBlock adds some lines at the end of a tracker, under the heading of a phase if one is named.
func appendBlock(text, phase, block string) string {
	newline := lineEnding(text)
	if phase != "" && strings.Trim(phase, "0123456789.") == "" {
		phase = "Phase " + phase
	}
	if phase != "" {
		block = "## " + markdown.OneLine(phase) + "\n\n" + block
	}
	switch {
	case strings.TrimPrefix(text, "\uFEFF") == "":
		block = "# Task tracker\n\n" + block
	case !strings.HasSuffix(text, newline):
		block = "\n\n" + block
	case !strings.HasSuffix(text, newline+newline):
		block = "\n" + block
	}
	return text + strings.ReplaceAll(block, "\n", newline)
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
