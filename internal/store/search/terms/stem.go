package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// lowered returns a word in lower case and one Unicode form, without the signs that join its parts.
func lowered(word string) string {
	plain := true
	for _, r := range word {
		plain = plain && ('a' <= r && r <= 'z' || '0' <= r && r <= '9' || isPlainCharacter(r))
	}
	if plain {
		return word
	}
	var out strings.Builder
	out.Grow(len(word))
	word = norm.NFKC.String(word)
	for at, r := range word {
		switch {
		case r == 'ς':
			out.WriteRune('σ')
		case isLetter(r) || unicode.IsMark(r):
			out.WriteRune(unicode.ToLower(r))
		case at > 0 && at+1 < len(word) && isDigit(word[at-1]) && isDigit(word[at+1]):
			out.WriteRune('·') // 1.2 is not 12, and the index would split the word at a full stop.
		}
	}
	return out.String()
}

// unaccented drops the accents that people often leave out. The marks of other scripts are their vowels, and stay.
func unaccented(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= 0xc0 && r < 0x2000 }) {
		return word
	}
	word = strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFD.String(word))
	return norm.NFC.String(strings.ReplaceAll(word, "ß", "ss"))
}

func stem(word string, with func(*snowballstem.Env) bool) string {
	env := snowballstem.NewEnv(word)
	with(env)
	if env.Current() == "" {
		return word
	}
	return env.Current()
}

// base returns the term of a lowered word. Its script chooses the stemmer, and for Latin letters that is the English one.
func base(word string) string {
	switch first, _ := utf8.DecodeRuneInString(word); {
	case first >= utf8.RuneSelf && unspaced(first):
		return word
	case first >= utf8.RuneSelf && unicode.Is(unicode.Cyrillic, first):
		return unaccented(stem(strings.ReplaceAll(word, "ё", "е"), russian.Stem))
	case first >= utf8.RuneSelf && unicode.Is(unicode.Arabic, first):
		return stem(word, arabic.Stem)
	case len(word) <= 2 || isDigit(word[len(word)-1]):
		return unaccented(word)
	}
	return stem(unaccented(word), english.Stem)
}

// Stemmer makes the terms of texts. It remembers the words that it has met. The zero value is ready to use.
type Stemmer struct{ known map[string]string }

// Terms returns the distinct terms of a text, with spaces between them.
func (s *Stemmer) Terms(text string, language Language) string {
	const maxKnown = 50_000
	if s.known == nil || len(s.known) > maxKnown {
		s.known = map[string]string{}
	}
	var out strings.Builder
	seen := map[string]bool{"": true}
	add := func(term string) {
		if !seen[term] {
			seen[term] = true
			out.WriteString(term)
			out.WriteByte(' ')
		}
	}
	for w := range words(text) {
		written := text[w.start:w.end]
		if w.shape >= character {
			add(lowered(written))
			continue
		}
		term, known := s.known[written]
		if !known {
			written = strings.Clone(written)
			if lower := lowered(written); w.shape == joined || !listed(commonEnglish, lower) {
				term = base(lower)
			}
			s.known[written] = term
		}
		if add(term); language != English && w.shape == single {
			add(language.term(lowered(written)))
		}
	}
	return out.String()
}
