package markdown

import (
	"strings"
	"unicode"
)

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

// PlainSpaces replaces the no-break spaces of text that was copied from a web page.
func PlainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

// OneLine joins the lines of a text and evens out its spacing.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Unbold removes paired ** marks outside code spans. Those of a glob such as src/**/*.go stay.
func Unbold(text string) string {
	var out strings.Builder
	ticks := 0
	for {
		before, after, opened := strings.Cut(text, "**")
		inner, rest, closed := strings.Cut(after, "**")
		if !opened || !closed {
			return out.String() + text
		}
		out.WriteString(before)
		ticks += strings.Count(before, "`")
		if ticks%2 == 0 && inner != "" && inner == strings.Trim(inner, " /") && !strings.HasSuffix(before, "/") {
			out.WriteString(inner)
			ticks += strings.Count(inner, "`")
			text = rest
		} else {
			out.WriteString("**")
			text = after
		}
	}
}

// Words returns the lower-case words of a label, without numbers, emoji and marks around them.
func Words(label string) []string {
	var words []string
	for field := range strings.FieldsFuncSeq(strings.ToLower(label), separates) {
		if word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) }); word != "" {
			words = append(words, word)
		}
	}
	return words
}

func separates(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("_-/&,:()（）：", r)
}
