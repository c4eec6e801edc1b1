package redact

import (
	"iter"
	"strings"
)

// nearby finds the values around a noun that look too much like a secret to be anything else, whatever the
// words between: "enter Blue7Falcon! when it asks for the password", "I made a new API key. It is ...".
func (s *scanner) nearby(kind nameKind, start, end int) {
	from, to := max(0, start-maxGapBytes), min(len(s.text), end+maxGapBytes)
	from += strings.LastIndexByte(s.text[from:start], '\n') + 1
	if length := strings.IndexByte(s.text[end:to], '\n'); length >= 0 {
		to = end + length
	}
	if strings.ContainsAny(s.text[from:to], "{}\t") {
		return // Code and data have rules of their own.
	}
	for v := range s.values(from, to) {
		typed := s.follows(v.start, " enter type ") && rareWord(v.text, rare)
		if name, rest, found := strings.Cut(v.text, ":"); found && dotted.all(name) { // An account's name comes first.
			v.text, v.start = rest, v.start+len(name)+1
		}
		if (v.start >= end || kind >= secretName) && looksLikeKey(v.text) || kind == passwordName && (looksLikePassword(v.text) || typed) {
			s.addValue(kind.rule(), v.start, v.text)
		}
	}
}

// values yields the whole words that start in a part of the text, without the quotes and stops around them.
func (s *scanner) values(from, to int) iter.Seq[spokenValue] {
	return func(yield func(spokenValue) bool) {
		for i := from; i < to; i++ {
			// A byte of a longer character ends a word too, in scripts without spaces.
			if before := s.byteAt(i - 1); s.text[i] > ' ' && s.text[i] < 0x80 && (before <= ' ' || before >= 0x80 || before == '(') {
				v := s.spokenValue(i)
				if !yield(v) {
					return
				}
				i = max(i, v.start+len(v.text)-1)
			}
		}
	}
}

// looksLikeKey accepts a long random value that is not the id of a commit or the like.
func looksLikeKey(value string) bool {
	isDigest := hex.all(value) && (len(value) == 40 || len(value) == 64)
	return len(value) >= 20 && (urlSafe | base64).all(value) && !strings.Contains(strings.TrimRight(value, "="), "=") &&
		longestRun(value) >= 20 && random(value) && !hasWords(value) && !isDigest && !isPath(value)
}

// looksLikePassword accepts what people make to satisfy a rule for passwords: letters with a number, and
// a symbol or nothing else.
func looksLikePassword(value string) bool {
	if len(value) < 7 || len(value) > 40 || !lower.any(value) || !digit.any(value) || strings.ContainsAny(value, "/\\()[]<>=:.,_ '\"") ||
		hex.all(value) || technical(value) || placeholder(value) || mentionsSecret(value) && !strings.ContainsAny(value, "!@#") {
		return false
	}
	letters := letter.skip(value, 0)
	return letters > 0 && (strings.ContainsAny(value, "!#$%^&*+@") || alnum.all(value) && (random(value) || letters >= 4 && digit.skip(value, letters) >= letters+2))
}
