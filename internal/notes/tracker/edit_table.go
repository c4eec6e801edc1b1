package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
)

func (d *document) newRow(above Row, given Fields) (string, error) {
	fields := Fields{Status: string(checkpoint.Pending)}
	if slices.Contains(above.layout, ID) {
		fields[ID] = d.nextID(above)
	}
	if slices.Contains(above.layout, phase) {
		fields[phase] = above.Phase
	}
	maps.Copy(fields, given)
	aboveText := d.lines[above.Line-1]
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
