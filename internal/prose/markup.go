package prose

import (
	"strings"
)

// unmark takes the marks of a heading or a list item off a trimmed line.
func unmark(line string) (text string, form Cues, label string) {
	mark, rest, _ := strings.Cut(line, " ")
	switch {
	case rest == "":
	case strings.Trim(mark, "#") == "":
		return rest, Heading, ""
	case mark == "-" || mark == "*" || mark == "+" || mark == "•":
		return strings.TrimPrefix(strings.TrimSpace(rest), "[ ] "), Bullet, ""
	case isListLabel(mark):
		return strings.TrimSpace(rest), Bullet, strings.Trim(mark, "().")
	}
	if isBoldHeading(line) {
		return line, Heading, ""
	}
	return line, 0, ""
}

// isBoldHeading recognises a short line that is all bold but for a colon, and is no sentence.
func isBoldHeading(line string) bool {
	const headingBytes = 80
	inner, bold := strings.CutPrefix(line, "**")
	if !bold || len(inner) >= headingBytes || strings.Contains(inner, ".**") {
		return false
	}
	return strings.Index(inner, "**") >= len(strings.TrimRight(inner, ":："))-len("**")
}

// isBoldTitle recognises the text of a list item that is all bold, and is no sentence.
func isBoldTitle(text string) bool {
	inner, bold := strings.CutPrefix(text, "**")
	return bold && strings.Index(inner, "**") == len(inner)-len("**") && !strings.Contains(inner, ".")
}

// isListLabel recognises "1.", "12)", "(a)" and "B)".
func isListLabel(mark string) bool {
	label := strings.TrimPrefix(strings.TrimRight(mark, ".)"), "(")
	if label == "" || len(label) > 2 || !strings.HasSuffix(mark, ".") && !strings.HasSuffix(mark, ")") {
		return false
	}
	return strings.Trim(label, "0123456789") == "" || len(label) == 1 && 'a' <= label[0]|caseBit && label[0]|caseBit <= 'f'
}

// plain takes emphasis, link targets and leading pictographs out of a line.
func plain(line string) string {
	if line = strings.ReplaceAll(line, "**", ""); strings.Contains(line, "   ") {
		line = strings.Join(strings.Fields(line), " ")
	}
	for {
		middle := strings.Index(line, "](")
		if middle < 0 {
			break
		}
		start, end := strings.LastIndexByte(line[:middle], '['), strings.IndexByte(line[middle:], ')')
		if start < 0 || end < 0 {
			break
		}
		line = line[:start] + line[start+1:middle] + line[middle+end+1:]
	}
	return strings.TrimLeftFunc(line, func(r rune) bool { return r == ' ' || isPictograph(r) })
}

// plainSpaces turns the spaces that word processors and web pages use into plain ones, or into nothing.
func plainSpaces(line string) string {
	for _, odd := range [...][2]string{{"\u00a0", " "}, {"\u202f", " "}, {"\u200b", ""}, {"\ufeff", ""}} {
		line = strings.ReplaceAll(line, odd[0], odd[1])
	}
	return line
}

// fenceOf returns what closes the block that a line opens: a fence, triple quotes or a tag.
func fenceOf(line, rest string) string {
	for _, fence := range [...]string{"```", "~~~", `"""`} {
		if strings.HasPrefix(line, fence) && strings.Count(line, fence) == 1 {
			return fence
		}
	}
	if name, ok := strings.CutPrefix(line, "<"); ok && len(line) < maxLeadBytes {
		if closer := "</" + name[:max(strings.IndexAny(name, " >"), 0)] + ">"; strings.Contains(rest[:min(len(rest), tailBytes)], closer) {
			return closer
		}
	}
	return ""
}
