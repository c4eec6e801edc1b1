package prose

import (
	"unicode"
	"unicode/utf8"
)

// Run is a run of letters and digits, or one character of a script that is written without spaces.
type Run struct {
	Start, End int
	// Hash is the FNV-1a of its lower-case characters. Tombstones store it, so it must never change.
	Hash uint64
}

// Runs splits a text as search and forgetting do.
func Runs(text string) []Run {
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
	var runs []Run
	open := false
	for at, r := range text {
		if !InRun(r) {
			open = false
			continue
		}
		if !open || RunsAlone(r) {
			runs = append(runs, Run{Start: at, Hash: fnvOffset})
		}
		last := &runs[len(runs)-1]
		last.End, last.Hash = at+utf8.RuneLen(r), (last.Hash^uint64(unicode.ToLower(r)))*fnvPrime
		open = !RunsAlone(r)
	}
	return runs
}

// InRun reports whether a character is a letter or a digit.
func InRun(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// RunsAlone reports whether a character belongs to a script in which spaces do not part the words.
// Korean is among them because its particles are written as part of the word.
func RunsAlone(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}
