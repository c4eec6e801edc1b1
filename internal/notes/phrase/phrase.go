// Package phrase looks up the short labels that people write, such as headings and statuses, whatever
// their letter case, accents, emoji and numbering.
package phrase

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Of returns the form in which a label is looked up: its words in lower case, with one space between them,
// without accents, and without the endings that only agree with a noun.
func Of(label string) string {
	var words []string
	for field := range strings.FieldsFuncSeq(strings.Map(fold, label), separates) {
		if word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) }); word != "" {
			words = append(words, stem(word))
		}
	}
	return strings.Join(words, " ")
}

// Length returns the number of words in a phrase. Where a script has no spaces, two characters count as one.
func Length(phrase string) int {
	length := 0
	for word := range strings.FieldsSeq(phrase) {
		if length++; isUnspaced(word) {
			length += (utf8.RuneCountInString(word) - 1) / 2
		}
	}
	return length
}

func separates(r rune) bool {
	return (r < 'a' || r > 'z') && (unicode.IsSpace(r) || strings.ContainsRune("_-/&,:()[]（）：—–・、【】", r))
}

func fold(r rune) rune {
	if r = unicode.ToLower(r); r < utf8.RuneSelf {
		return r
	}
	for _, alike := range [...]string{"aáàâãä", "eéèêë", "iíìîï", "oóòôõö", "uúùûü", "cç", "nñ", "её", "'’"} {
		if strings.ContainsRune(alike, r) {
			r, _ = utf8.DecodeRuneInString(alike)
			break
		}
	}
	return r
}

// stem gives one form to the genders and numbers of a Spanish, Portuguese or Russian participle.
func stem(word string) string {
	const shortest = 6 // In bytes.
	if len(word) < shortest {
		return word
	}
	if last, _ := utf8.DecodeLastRuneInString(word); !unicode.Is(unicode.Cyrillic, last) {
		for _, ending := range [...]string{"ados", "adas", "ada", "idos", "idas", "ida"} {
			if start, found := strings.CutSuffix(word, ending); found {
				return start + ending[:2] + "o"
			}
		}
		return word
	}
	for _, ending := range [...]string{"ые", "ый", "ых", "ая", "ое", "ов", "а", "я", "ы", "е", "и", "й", "о", "у"} {
		if start, found := strings.CutSuffix(word, ending); found {
			return strings.Replace(start, "нн", "н", 1)
		}
	}
	return word
}

// isUnspaced reports whether a text holds Chinese, Japanese or Korean, in which a phrase may be part of a word.
func isUnspaced(text string) bool {
	const firstKana = 0x3040
	return strings.ContainsFunc(text, func(r rune) bool { return r >= firstKana })
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
