package prose

import (
	"unicode"
	"unicode/utf8"
)

// word is a word of a spaced script, an identifier, or one character of a script without spaces.
type word struct {
	text string
	// hash ignores letter case.
	hash uint64
	// opens says that punctuation came before it, and quoted that it is in quotes or backticks.
	opens, quoted bool
	// code marks an identifier, a path or an option.
	code, unspaced bool
}

func (w *word) isNumber() bool { return isDigit(w.text[0]) }

// scanner yields the words of one sentence.
type scanner struct {
	text string
	at   int
	// closer ends the quotation that is open.
	closer rune
}

// next reads a word into w, and reports whether there was one.
func (s *scanner) next(w *word) bool {
	*w = word{hash: hashStart, opens: s.at == 0}
	for s.at < len(s.text) {
		if s.text[s.at] == ' ' {
			s.at++
			continue
		}
		r, size := s.peek(s.at)
		if isUnspaced(r) {
			w.text, w.hash, w.unspaced, w.quoted = s.text[s.at:s.at+size], mix(w.hash, r), true, s.closer != 0
			s.at += size
			return true
		}
		if isWordRune(r) {
			s.spell(w)
			return true
		}
		s.at += size
		w.opens = s.punctuate(r) || w.opens
	}
	return false
}

// punctuate follows quotations, and reports whether r ends a clause.
func (s *scanner) punctuate(r rune) bool {
	if s.closer != 0 {
		if r == s.closer {
			s.closer = 0
		}
		return false
	}
	switch r {
	case '`', '"':
		s.closer = r
	case '“', '「':
		s.closer = closerOf(r)
	case '-': // A dash has a space on each side.
		return s.at > 1 && s.text[s.at-2] == ' ' && s.at < len(s.text) && s.text[s.at] == ' '
	case ',', ';', ':', '.', '!', '(', '—', '，', '；', '：', '。':
		return true
	}
	return false
}

// spell reads a word of a spaced script. It is code if it is in backticks, follows "--", or has an
// underscore, or a capital, dot or slash after a small letter.
func (s *scanner) spell(w *word) {
	start, afterSmall := s.at, false
	w.quoted = s.closer != 0
	w.code = s.closer == '`' || start >= 2 && s.text[start-2:start] == "--"
	for s.at < len(s.text) {
		if c := s.text[s.at]; 'a' <= c && c <= 'z' {
			w.hash, afterSmall = mix(w.hash, rune(c)), true
			s.at++
			continue
		}
		r, size := s.peek(s.at)
		switch {
		case r == ' ':
			w.text = s.text[start:s.at]
			return
		case isWordRune(r) && !isUnspaced(r):
			w.code = w.code || r == '_' || afterSmall && unicode.IsUpper(r)
			r, afterSmall = unicode.ToLower(r), false
		case (r == '\'' || r == '’' || r == '.' || r == '/') && s.wordAt(s.at+size):
			if r == '’' {
				r = '\''
			}
			w.code, afterSmall = w.code || r != '\'' && afterSmall, false
		default:
			w.text = s.text[start:s.at]
			return
		}
		w.hash = mix(w.hash, r)
		s.at += size
	}
	w.text = s.text[start:]
}

func (s *scanner) peek(at int) (rune, int) {
	if b := s.text[at]; b < utf8.RuneSelf {
		return rune(b), 1
	}
	return utf8.DecodeRuneInString(s.text[at:])
}

func (s *scanner) wordAt(at int) bool {
	if at >= len(s.text) {
		return false
	}
	r, _ := s.peek(at)
	return isWordRune(r) && !isUnspaced(r)
}
