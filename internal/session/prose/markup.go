package prose

import (
	"strings"

	"ckpt/internal/sys/markdown"
)

// Unmark takes the marks of layout off a trimmed line. A list's numbers stay, since a reply may pick by them.
func Unmark(line string) (text string, form Form) {
	marks, line := markdown.CutMarks(line)
	switch {
	case marks.Listed:
		form = Listed
	case marks.Row:
		line, form = markdown.OneLine(strings.Trim(line, "|")), Row
	case marks.Level > 0, markdown.IsBoldHeading(line):
		form = Heading
	}
	if marks.Quoted {
		form |= Quoted
	}
	text, strong := markdown.Plain(strings.TrimSpace(line))
	if strong {
		form |= Strong
	}
	return text, form
}
