// Package printable makes text safe to show in a terminal.
package printable

import (
	"strings"
	"unicode/utf8"
)

// maxControlString bounds an OSC, DCS or similar string, so that one that is never closed
// does not take the rest of the text with it.
const maxControlString = 4096

// Text removes what could steer a terminal or reorder its text: escape sequences, C0 and C1
// controls and bidirectional overrides. Newlines and tabs stay. A carriage return that ends no
// CRLF becomes a newline, and a byte that is not UTF-8 becomes U+FFFD.
func Text(text string) string {
	if printableLength(text) == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		decoded, size := Next(text)
		out.WriteString(decoded)
		text = text[size:]
	}
	return out.String()
}

// printableLength returns how much of the start of text stays as it is.
func printableLength(text string) int {
	for i := 0; i < len(text); {
		if b := text[i]; b-' ' <= '~'-' ' || b == '\n' || b == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < 0xa0 || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 || size == 1 {
			return i
		}
		i += size
	}
	return len(text)
}

// Next returns what Text makes of the first size bytes of a text: a run that stays as it is, or one sequence.
func Next(text string) (decoded string, size int) {
	if n := printableLength(text); n > 0 {
		return text[:n], n
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == utf8.RuneError:
		return string(utf8.RuneError), size
	case r == '\r' && !strings.HasPrefix(text, "\r\n"):
		return "\n", size
	case r == 0x1b && len(text) > 1:
		return "", 1 + escapeLength(text[1:])
	case r >= 0x80 && r < 0xa0: // a C1 control is ESC and a letter in one
		return "", size + parameterLength(byte(r-0x40), text[size:])
	}
	return "", size
}

// escapeLength measures what follows ESC (ECMA-48).
func escapeLength(text string) int {
	n := skipRange(text, 0, 0x20, 0x2f)
	switch {
	case n == len(text) || text[n] < 0x30 || text[n] > 0x7e:
		return 0
	case n > 0:
		return n + 1
	}
	return 1 + parameterLength(text[0], text[1:])
}

// parameterLength measures what belongs to the control that ESC and kind introduce.
func parameterLength(kind byte, text string) int {
	switch kind {
	case '[':
		n := skipRange(text, 0, 0x20, 0x3f)
		if n < len(text) && text[n] >= 0x40 && text[n] <= 0x7e {
			n++
		}
		return n
	case ']', 'P', 'X', '^', '_':
		// The terminator is a control of its own, and goes next.
		text = text[:min(len(text), maxControlString)]
		if n := strings.IndexAny(text, "\a\x1b\u009c\n"); n >= 0 && text[n] != '\n' {
			return n
		}
	}
	return 0
}

func skipRange(text string, i int, low, high byte) int {
	for i < len(text) && text[i] >= low && text[i] <= high {
		i++
	}
	return i
}
