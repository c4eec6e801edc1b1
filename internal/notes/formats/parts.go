package formats

import (
	"strings"

	"ckpt/internal/sys/markdown"
)

// part is a heading and all the text from its line to the next part.
type part struct{ heading, text string }

// split cuts a document at the headings that starts accepts. The first part has no heading.
func split(text string, starts func(markdown.Line) bool) []part {
	var parts []part
	heading, start := "", 0
	for l := range markdown.Lines(text) {
		if l.Kind == markdown.Heading && l.Text != "" && starts(l) {
			parts = append(parts, part{heading, text[start:l.Start]})
			heading, start = l.Text, l.Start
		}
	}
	return append(parts, part{heading, text[start:]})
}

func withoutHeading(text string) string {
	_, rest, _ := strings.Cut(text, "\n")
	return rest
}
