package markdown

import (
	"strings"
	"unicode/utf8"
)

// Plain takes out bold marks and the targets of links to files, and reports whether anything was bold.
// Code, and stars that may be a pattern or a power, stay exactly as they are.
func Plain(line string) (text string, strong bool) {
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

// Unbold is the text that Plain gives.
func Unbold(line string) string {
	text, _ := Plain(line)
	return text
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
	const longest = 600
	label, target, _ := strings.Cut(text[1:min(len(text), longest)], "]")
	if end := strings.IndexByte(target, ')'); end > 0 && (strings.HasPrefix(target, "(/") || strings.HasPrefix(label, "#")) {
		return label, len("[]") + len(label) + end + 1
	}
	return "", 0
}

// PlainSpaces turns the spaces that word processors and web pages use into plain ones, or into nothing.
func PlainSpaces(line string) string {
	for _, odd := range [...][2]string{{"\u00a0", " "}, {"\u202f", " "}, {"\u200b", ""}, {"\ufeff", ""}} {
		line = strings.ReplaceAll(line, odd[0], odd[1])
	}
	return line
}

// OneLine joins the lines of a text and evens out its spacing.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
