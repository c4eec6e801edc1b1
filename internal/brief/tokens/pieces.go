package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// pieceLength returns the length of the first word, number, run of signs or run of blanks,
// by the rules with which o200k cuts text before it merges.
func pieceLength(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	second, _ := utf8.DecodeRuneInString(text[size:])
	switch {
	case isLetter(first):
		return wordLength(text)
	case unicode.IsNumber(first):
		digits := 0
		return span(text, func(r rune) bool { digits++; return digits <= 3 && unicode.IsNumber(r) })
	case !isNewline(first) && isLetter(second):
		return size + wordLength(text[size:])
	case isSign(first) || first == ' ' && size < len(text) && isSign(second):
		size += span(text[size:], isSign)
		return size + span(text[size:], func(r rune) bool { return isNewline(r) || r == '/' })
	}
	blanks := text[:span(text, unicode.IsSpace)]
	if last := strings.LastIndexAny(blanks, "\r\n"); last >= 0 {
		return last + 1
	}
	_, last := utf8.DecodeLastRuneInString(blanks)
	return max(len(blanks)-last, size) // The last blank belongs to what follows.
}

// wordLength ends a word where a capital follows a small letter, or after a contraction.
func wordLength(text string) int {
	size := span(text, func(r rune) bool { return isLetter(r) && !unicode.IsLower(r) })
	size += span(text[size:], func(r rune) bool { return isLetter(r) && !unicode.IsUpper(r) })
	if rest := text[size:]; strings.HasPrefix(rest, "'") {
		for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if len(rest) >= len(ending) && strings.EqualFold(rest[:len(ending)], ending) {
				return size + len(ending)
			}
		}
	}
	return size
}

func span(text string, in func(rune) bool) int {
	for i, r := range text {
		if !in(r) {
			return i
		}
	}
	return len(text)
}

func isLetter(r rune) bool  { return unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r) }
func isNewline(r rune) bool { return r == '\n' || r == '\r' }
func isSign(r rune) bool    { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsSpace(r) }
