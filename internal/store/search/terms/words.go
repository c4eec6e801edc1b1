// Package terms turns text and queries into the terms by which a search finds one from the other. It does no I/O.
//
// The search index stores terms, so a change to how they are made needs a schema step that indexes its text again.
package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ckpt/internal/session/prose"
)

// shape says how a word was found.
type shape uint8

const (
	// single is a word, or a part of a name such as retryPolicy.
	single shape = iota
	// joined is two parts that are written together, as in retry_policy or a.go, or a whole name of more.
	joined
	// character and pair are from a script without spaces, in which nothing says where a word ends.
	character
	pair
)

// word is a place in a text that gives a term. Words overlap.
type word struct {
	start, end int
	shape      shape
}

// maxWordBytes is the length past which a run of letters is data, and is neither split nor kept whole.
const maxWordBytes = 64

// words yields the words of a text in the order of their ends.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		last := word{start: -1}
		for at, more := 0, true; more && at < len(text); {
			r, size := runeAt(text, at)
			switch {
			case !isLetter(r):
				at += size
			case unspaced(r):
				at, more = characters(text, at, yield)
			default:
				end := runEnd(text, at)
				last, more = parts(text, at, end, last, yield)
				at = end
			}
		}
	}
}

func runeAt(text string, at int) (rune, int) {
	if c := text[at]; c < utf8.RuneSelf {
		return rune(c), 1
	}
	return utf8.DecodeRuneInString(text[at:])
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || isDigit(byte(r))
	}
	return prose.InRun(r)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func unspaced(r rune) bool {
	return r >= utf8.RuneSelf && (isPlainCharacter(r) || r == 'ｰ' || prose.RunsAlone(r))
}

// isPlainCharacter recognises the usual characters of Chinese, Japanese and Korean, which normalising leaves alone.
func isPlainCharacter(r rune) bool {
	return 0x4e00 <= r && r <= 0x9fff || 0x3041 <= r && r <= 0x3096 || 0x30a1 <= r && r <= 0x30fa || 0xac00 <= r && r <= 0xd7a3
}

// runEnd returns the end of a run of letters, digits and their accents.
func runEnd(text string, at int) int {
	for at < len(text) {
		r, size := runeAt(text, at)
		if unspaced(r) || !isLetter(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
			break
		}
		at += size
	}
	return at
}

// characters yields a run of a script without spaces, and returns its end.
func characters(text string, at int, yield func(word) bool) (end int, more bool) {
	for before := -1; at < len(text); before, at = at, end {
		if r, _ := runeAt(text, at); !unspaced(r) || !isLetter(r) {
			break
		}
		end = at + norm.NFKC.NextBoundaryInString(text[at:], true)
		for end < len(text) {
			r, size := runeAt(text, end)
			if isPlainCharacter(r) || !unicode.IsMark(r) {
				break
			}
			end += size
		}
		if !yield(word{at, end, character}) || before >= 0 && !yield(word{before, end, pair}) {
			return end, false
		}
	}
	return at, true
}

// parts yields the parts of a run, each joined to the one before, and returns the last.
func parts(text string, start, end int, last word, yield func(word) bool) (word, bool) {
	if end-start > maxWordBytes {
		end = start + len(strings.ToValidUTF8(text[start:start+maxWordBytes], ""))
		return word{start: -1}, yield(word{start, end, single})
	}
	count := 0
	for at := start; at < end; count++ {
		part := word{at, at + partLength(text[at:end], at == start), single}
		if !yield(part) || last.start >= 0 && joins(text[last.end:at]) && !yield(word{last.start, part.end, joined}) {
			return last, false
		}
		last, at = part, part.end
	}
	return last, count < 3 || yield(word{start, end, joined})
}

// partLength finds the first hump of a name such as retryPolicy or HTTPServer, or the unit of 30ms.
func partLength(run string, first bool) int {
	const longestUnit = 3
	lower := func(i int) bool { return i < len(run) && 'a' <= run[i] && run[i] <= 'z' }
	upper := func(i int) bool { return 'A' <= run[i] && run[i] <= 'Z' }
	if first && isDigit(run[0]) {
		unit := strings.TrimLeft(run, "0123456789")
		if len(unit) <= longestUnit && !strings.ContainsAny(unit, "0123456789") {
			return len(run) - len(unit)
		}
	}
	for i := 1; i < len(run); i++ {
		// The s of URLs starts no part.
		if upper(i) && (lower(i-1) || lower(i+1) && lower(i+2)) {
			return i
		}
	}
	return len(run)
}

// joins reports whether the text between two parts makes one name of them.
func joins(between string) bool {
	switch between {
	case "", "_", "-", ".", "/", `\`, ":", "::", "=", "__":
		return true
	}
	return false
}
