package view

import (
	"strings"

	"ckpt/internal/sys/printable"
)

// Hit draws a result of a search, with the words that matched in bold. Nothing is cut.
func (t Terminal) Hit(heading, text string, matches []string) string {
	t.Width = 0
	var out strings.Builder
	out.WriteString(t.line(phrase{{faint, printable.Text(heading)}}))
	for line := range strings.Lines(printable.Text(text)) {
		out.WriteString(t.line(highlighted(strings.TrimSuffix(line, "\n"), matches)))
	}
	return out.String()
}

func highlighted(line string, words []string) (p phrase) {
	done := 0
	for at := 0; at < len(line); at++ {
		longest := 0
		for _, word := range words {
			if len(word) > longest && strings.HasPrefix(line[at:], word) && !midWord(line, at) && !midWord(line, at+len(word)) {
				longest = len(word)
			}
		}
		if longest > 0 {
			p = append(p, span{plain, line[done:at]}, span{bold + ";" + yellow, line[at : at+longest]})
			done, at = at+longest, at+longest-1
		}
	}
	return append(p, span{plain, line[done:]})
}

// midWord reports whether a place lies between two Latin letters, other than at the hump of a name.
func midWord(line string, at int) bool {
	return at > 0 && at < len(line) && 'a' <= line[at] && line[at] <= 'z' && 'a' <= line[at-1]|0x20 && line[at-1]|0x20 <= 'z'
}
