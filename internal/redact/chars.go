package redact

import "strings"

// charset is a set of character classes.
type charset uint16

const (
	digit charset = 1 << iota
	hexLower
	hexUpper
	otherLower
	otherUpper
	underscore
	hyphen
	dot
	slashPlus
	equals
	blank
	tilde
	percentColon

	lower    = hexLower | otherLower
	upper    = hexUpper | otherUpper
	letter   = lower | upper
	hex      = digit | hexLower | hexUpper
	alnum    = letter | digit
	word     = alnum | underscore
	urlSafe  = word | hyphen
	dotted   = urlSafe | dot
	base64   = alnum | slashPlus | equals
	anyToken = dotted | base64 | tilde
)

var classes = [256]charset{
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': hexUpper, hexUpper, hexUpper, hexUpper, hexUpper, hexUpper,
	otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper,
	otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper, otherUpper,
	'a': hexLower, hexLower, hexLower, hexLower, hexLower, hexLower,
	otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower,
	otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower, otherLower,
	'_': underscore, '-': hyphen, '.': dot, '/': slashPlus, '+': slashPlus, '=': equals,
	' ': blank, '\t': blank, '~': tilde, '%': percentColon, ':': percentColon,
}

func (c charset) has(b byte) bool { return classes[b]&c != 0 }

// skip returns the end of the run of c that starts at i.
func (c charset) skip(text string, i int) int {
	for i < len(text) && c.has(text[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of c that ends at i.
func (c charset) skipBack(text string, i int) int {
	for i > 0 && c.has(text[i-1]) {
		i--
	}
	return i
}

func (c charset) all(text string) bool { return c.skip(text, 0) == len(text) }

func (c charset) any(text string) bool {
	for i := range len(text) {
		if c.has(text[i]) {
			return true
		}
	}
	return false
}

func oneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// hasSuffixFold takes a suffix of lower-case letters.
func hasSuffixFold(text, suffix string) bool {
	if len(text) < len(suffix) {
		return false
	}
	for i := 1; i <= len(suffix); i++ {
		if text[len(text)-i]|0x20 != suffix[len(suffix)-i] {
			return false
		}
	}
	return true
}

// listed reports whether a list of lower-case words, with a space around each, has the word in any case.
func listed(list, name string) bool {
	return name != "" && strings.Contains(list, " "+strings.ToLower(name)+" ")
}

// random reports whether text changes between letters and digits, or between cases, more often
// than names do: "x9Kq2LmP" does, while "sha256Sum" and "NewServerV2" do not.
func random(text string) bool {
	var mixes, humps int
	for i := 1; i < len(text); i++ {
		switch a, b := text[i-1], text[i]; {
		case digit.has(a) && letter.has(b), letter.has(a) && digit.has(b):
			mixes++
		case lower.has(a) && upper.has(b):
			humps++
		}
	}
	often := func(changes int) bool { return changes >= 3 && changes*8 >= min(len(text), 80) }
	return often(mixes) || often(mixes+humps) && !hasWords(text)
}

// hasWords reports whether half of text is lower-case syllables, as it is in camelCaseNames.
func hasWords(text string) bool {
	inWords := 0
	for i := 0; i < len(text); i++ {
		end, vowels := lower.skip(text, i), 0
		for _, b := range []byte(text[max(0, i-1):end]) {
			if oneOf(b|0x20, "aeiouy") {
				vowels++
			}
		}
		if n := end - i; n >= 2 && vowels*6 >= n {
			inWords += n
		}
		i = end
	}
	return inWords*2 > len(text)
}
