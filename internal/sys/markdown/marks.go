package markdown

import "strings"

// Marks is what the start of a line says about it.
type Marks struct {
	// Level is a heading's level, or 0.
	Level int
	// Quoted follows ">", Listed is an item of a list, and Row stands between pipes.
	Quoted, Listed, Row bool
	// Number is the label of an item in a numbered list, such as "2." or "(a)".
	Number string
}

// CutMarks takes the marks of a quotation, heading or bullet off a trimmed line. A list's number
// and a row's pipes stay in the text.
func CutMarks(line string) (marks Marks, text string) {
	if marks.Quoted = strings.HasPrefix(line, ">"); marks.Quoted {
		line = strings.TrimLeft(line, "> ")
	}
	switch mark, rest, _ := strings.Cut(line, " "); {
	case rest == "":
	case len(mark) <= len("######") && strings.Trim(mark, "#") == "":
		line, marks.Level = rest, len(mark)
	case mark == "-" || mark == "*" || mark == "+" || mark == "•":
		line, marks.Listed = rest, true
	case IsListNumber(mark):
		marks.Listed, marks.Number = true, mark
	default:
		marks.Row = line[0] == '|' && line[len(line)-1] == '|'
	}
	return marks, line
}

// IsListNumber recognises "1.", "12)", "(a)" and "B)".
func IsListNumber(mark string) bool {
	label := strings.TrimPrefix(strings.TrimRight(mark, ".)"), "(")
	if label == "" || len(label) > 2 || !strings.HasSuffix(mark, ".") && !strings.HasSuffix(mark, ")") {
		return false
	}
	return strings.Trim(label, digits) == "" || len(label) == 1 && strings.ContainsAny(label, "abcdefABCDEF")
}

const digits = "0123456789"

// Fence returns the backticks or tildes with which a trimmed line opens a block of code, or "".
func Fence(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	// The code may end on this line, and compilers underline with a long run of tildes.
	if strings.Contains(info, line[:len("```")]) || strings.HasPrefix(line, "~~~~~~") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// IsRule recognises a horizontal rule, and the line under a table's header.
func IsRule(line string) bool { return len(line) > 2 && strings.Trim(line, "-=─━═_|:` ") == "" }

// IsBoldHeading recognises a short line that is all bold, and is no sentence.
func IsBoldHeading(line string) bool {
	const headingBytes = 80
	inner, bold := strings.CutPrefix(line, "**")
	return bold && len(inner) < headingBytes && strings.Index(inner, "**") == len(inner)-len("**") && !strings.HasSuffix(inner, ".**")
}
