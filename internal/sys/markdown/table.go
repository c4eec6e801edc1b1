package markdown

import "strings"

// Cell is a cell of a table row: its text, and the bytes of the row between its two pipes.
type Cell struct {
	Text       string
	Start, End int
}

// maxCells is far more columns than any table has. The rest of a longer row is its last cell.
const maxCells = 200

// loneTick stands for a backtick without a partner, which would open a span that ends in another cell.
const loneTick = "&#96;"

// Cells splits a table row. A pipe that is escaped or inside a code span is text.
func Cells(row string) []Cell {
	var cells []Cell
	start := len(row) - len(strings.TrimLeft(row, " \t>"))
	if strings.HasPrefix(row[start:], "|") {
		start++
	}
	add := func(end int) {
		text := strings.ReplaceAll(strings.TrimSpace(PlainSpaces(row[start:end])), `\|`, "|")
		text = strings.ReplaceAll(text, loneTick, "`")
		cells = append(cells, Cell{Text: text, Start: start, End: end})
		start = end + 1
	}
	spans := strings.Count(row, "`")%2 == 0
	inSpan := false
	for i := start; i < len(row) && len(cells) < maxCells; i++ {
		switch {
		case row[i] == '`':
			inSpan = spans && !inSpan
		case row[i] == '|' && !inSpan && (i == 0 || row[i-1] != '\\'):
			add(i)
		}
	}
	if strings.TrimSpace(row[start:]) != "" {
		add(len(row))
	}
	return cells
}

// CellText makes any text fit one cell.
func CellText(text string) string {
	if last := strings.LastIndexByte(text, '`'); strings.Count(text, "`")%2 == 1 {
		text = text[:last] + loneTick + text[last+1:]
	}
	return strings.ReplaceAll(OneLine(text), "|", `\|`)
}
