package store

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The constants of FNV-1a, and the base of the rolling hash over words.
const (
	fnvOffset = 14695981039346656037
	fnvPrime  = 1099511628211
	hashBase  = 0x9e3779b97f4a7c15
)

// word is a run of letters and digits, or one character of a script that is written without spaces.
type word struct {
	start, end int
	hash       uint64
}

func splitWords(text string) []word {
	var words []word
	open := false
	for at, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsNumber(r) {
			open = false
			continue
		}
		if !open || unspaced(r) {
			words = append(words, word{start: at, hash: fnvOffset})
		}
		last := &words[len(words)-1]
		last.end, last.hash = at+utf8.RuneLen(r), (last.hash^uint64(unicode.ToLower(r)))*fnvPrime
		open = !unspaced(r)
	}
	return words
}

// unspaced reports whether a character belongs to a script in which spaces do not part the words.
// Korean is among them because its particles are written as part of the word.
func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// Control characters that indexed text is given, and never has of its own.
const (
	markStart = "\x01"
	markEnd   = "\x02"
	wordBreak = "\x1f"
)

// spaced makes each character of a script without spaces a word, so that a phrase finds any run of them.
func spaced(text string) string {
	special := func(r rune) bool { return r <= 2 || r == 0x1f || unspaced(r) }
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var out strings.Builder
	apart := false
	for _, r := range text {
		alone := unspaced(r)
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
