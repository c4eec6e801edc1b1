package view

import "strings"

const columnGap = "  "

// Table aligns rows in columns, each row on one line.
func (t Terminal) Table(rows [][]string) string {
	var widths []int
	cleaned := make([][]string, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			if cleaned[r] = append(cleaned[r], oneLine(cell)); i == len(widths) {
				widths = append(widths, 0)
			}
			// The last cell is not padded, and is usually most of the text.
			if i < len(row)-1 {
				widths[i] = max(widths[i], columns().StringWidth(cleaned[r][i]))
			}
		}
	}
	var out strings.Builder
	for _, row := range cleaned {
		for i := range len(row) - 1 {
			row[i] = columns().FillRight(row[i], widths[i])
		}
		out.WriteString(t.line(say(strings.Join(row, columnGap))))
	}
	return out.String()
}
