package prose

import (
	"strings"
	"unicode/utf8"
)

// Unmark takes the marks of layout off a trimmed line. A list's numbers stay, since a reply may pick by them.
func Unmark(line string) (text string, form Form) {
	if strings.HasPrefix(line, ">") {
		line, form = strings.TrimLeft(line, "> "), Quoted
	}
	mark, rest, _ := strings.Cut(line, " ")
	switch {
	case rest == "":
	case len(mark) <= len("######") && strings.Trim(mark, "#") == "":
		line, form = rest, form|Heading
	case mark == "-" || mark == "*" || mark == "+" || mark == "•":
		line, form = rest, form|Listed
	case isListLabel(mark):
		form |= Listed
	case line[0] == '|' && line[len(line)-1] == '|':
		line, form = strings.Join(strings.Fields(strings.Trim(line, "|")), " "), form|Row
	}
	text, strong := plain(strings.TrimSpace(line))
	if strong {
		form |= Strong
	}
	if !form.Any(Listed|Row) && isBoldHeading(line) {
		form |= Heading
	}
	return text, form
}

// isRuler recognises a horizontal rule, and the line under a table's head.
func isRuler(line string) bool { return len(line) > 2 && strings.Trim(line, "-=─_|:` ") == "" }

// isBoldHeading recognises a short line that is all bold, and is no sentence.
func isBoldHeading(line string) bool {
	const headingBytes = 80
	inner, bold := strings.CutPrefix(line, "**")
	return bold && len(inner) < headingBytes && strings.Index(inner, "**") == len(inner)-len("**") && !strings.HasSuffix(inner, ".**")
}

// isListLabel recognises "1.", "12)", "(a)" and "B)".
func isListLabel(mark string) bool {
	label := strings.TrimPrefix(strings.TrimRight(mark, ".)"), "(")
	if label == "" || len(label) > 2 || !strings.HasSuffix(mark, ".") && !strings.HasSuffix(mark, ")") {
		return false
	}
	return strings.Trim(label, "0123456789") == "" || len(label) == 1 && 'a' <= label[0]|caseBit && label[0]|caseBit <= 'f'
}

// plain takes out bold marks and the targets of links to files, and reports whether anything was bold.
// Code, and stars that may be a pattern or a power, stay exactly as they are.
func plain(line string) (text string, strong bool) {
	if !strings.Contains(line, "**") && !strings.Contains(line, "](") {
		return line, false
	}
	var out strings.Builder
	out.Grow(len(line))
	closesAt := -1
	for i := 0; i < len(line); {
		size := 1
		switch {
		case i == closesAt:
			i += len("**")
			continue
		case line[i] == '`':
			size += strings.IndexByte(line[i+1:], '`') + 1
		case line[i] == '*' && i > closesAt:
			if closesAt = boldEnd(line, i); closesAt > 0 {
				i, strong = i+len("**"), true
				continue
			}
		case line[i] == '[' && i > closesAt:
			if label, length := fileLink(line[i:]); length > 0 {
				out.WriteString(label)
				i += length
				continue
			}
		}
		out.WriteString(line[i : i+size])
		i += size
	}
	return strings.TrimSpace(out.String()), strong
}

// boldEnd returns where the bold text that opens at start closes, or -1 if none opens there.
func boldEnd(line string, start int) int {
	const inPatterns = " /.*"
	inner, opens := strings.CutPrefix(line[start:], "**")
	if !opens || inner == "" || strings.IndexByte(inPatterns, inner[0]) >= 0 ||
		start > 0 && line[start-1] < utf8.RuneSelf && line[start-1] != ' ' && line[start-1] != '(' {
		return -1
	}
	length := strings.Index(inner, "**")
	if length < 0 || strings.IndexByte(" /(", inner[length-1]) >= 0 || strings.Count(inner[:length], "`")%2 == 1 {
		return -1
	}
	return start + len("**") + length
}

// fileLink returns the label and the length of a link to an absolute path or a numbered ticket at the start of a text.
func fileLink(text string) (label string, length int) {
	label, target, _ := strings.Cut(text[1:min(len(text), maxSentenceBytes)], "]")
	if end := strings.IndexByte(target, ')'); end > 0 && (strings.HasPrefix(target, "(/") || strings.HasPrefix(label, "#")) {
		return label, len("[]") + len(label) + end + 1
	}
	return "", 0
}

// plainSpaces turns the spaces that word processors and web pages use into plain ones, or into nothing.
func plainSpaces(line string) string {
	for _, odd := range [...][2]string{{"\u00a0", " "}, {"\u202f", " "}, {"\u200b", ""}, {"\ufeff", ""}} {
		line = strings.ReplaceAll(line, odd[0], odd[1])
	}
	return line
}
