package store

import (
	"strings"

	"ckpt/internal/session/prose"
)

// Control characters that indexed text is given, and never has of its own.
const (
	markStart = "\x01"
	markEnd   = "\x02"
	wordBreak = "\x1f"
)

// spaced makes each character of a script without spaces a word, so that a phrase finds any run of them.
func spaced(text string) string {
	special := func(r rune) bool { return r <= 2 || r == 0x1f || prose.RunsAlone(r) }
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var out strings.Builder
	apart := false
	for _, r := range text {
		alone := prose.RunsAlone(r)
		if special(r) && !alone {
			r = ' '
		}
		if alone || apart {
			out.WriteString(wordBreak)
		}
		out.WriteRune(r)
		apart = alone
	}
	return out.String()
}

func unspace(text string) string { return strings.ReplaceAll(text, wordBreak, "") }
