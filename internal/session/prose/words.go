package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// caseBit turns an ASCII capital into its small letter.
const caseBit = 0x20

// Word is a word of a spaced script, one character of a script without spaces, or a punctuation mark.
type Word struct {
	// Hash ignores letter case. Stem is that of its first letters, which the forms of a word mostly share.
	Hash, Stem uint32
	Class      Class
	// Quarters is about four times the number of its tokens.
	Quarters uint8
}

// Class is the kind of a word.
type Class uint8

// The classes.
const (
	Spelled Class = iota
	Unspaced
	Number
	Mark
)

// Words are hashed by FNV-1a, a rune at a time as they are scanned. hash/fnv takes only bytes, and
// would need each word copied into lower case first. Fitted weights depend on these hashes.
const hashStart, hashPrime = 2166136261, 16777619

// Mix returns a hash with one more value in it.
func Mix(hash, value uint32) uint32 { return (hash ^ value) * hashPrime }

// AppendWords appends the words of a text.
func AppendWords(words []Word, text string) []Word {
	for at := 0; at < len(text); {
		r, size := decode(text, at)
		switch hash := Mix(hashStart, uint32(r)); {
		case r == ' ':
		case isUnspaced(r):
			words = append(words, Word{hash, hash, Unspaced, 3})
		case isWordRune(r):
			var word Word
			word, size = spell(text[at:])
			words = append(words, word)
		case r != '\'' && r != '’':
			words = append(words, Word{hash, hash, Mark, 2})
		}
		at += size
	}
	return words
}

// spell reads the word that a text starts with. An apostrophe inside it is passed over, as many leave it out.
func spell(text string) (word Word, size int) {
	const stemLetters, syllableLetters, firstHangul = 5, 3, 0xac00
	word.Hash = hashStart
	for letters := 0; size < len(text); {
		r, length := decode(text, size)
		if r != '\'' && r != '’' {
			if !isWordRune(r) || isUnspaced(r) {
				break
			}
			if word.Hash = Mix(word.Hash, uint32(unicode.ToLower(r))); letters < stemLetters {
				word.Stem = word.Hash
			}
			if letters++; r >= firstHangul {
				letters += syllableLetters - 1
			}
		}
		size += length
	}
	if word.Quarters = uint8(min(max(size*2/3, 4), 200)); isDigit(text[0]) {
		word.Class, word.Quarters = Number, uint8(min(4+2*size, 200))
	}
	return word, size
}

func decode(text string, at int) (rune, int) {
	if b := text[at]; b < utf8.RuneSelf {
		return rune(b), 1
	}
	return utf8.DecodeRuneInString(text[at:])
}

func isDigit(b byte) bool       { return '0' <= b && b <= '9' }
func isASCIILetter(b byte) bool { return 'a' <= b|caseBit && b|caseBit <= 'z' }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(byte(r)) || isDigit(byte(r))
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// isUnspaced reports whether r is Thai, kana or Han, which are written without spaces.
func isUnspaced(r rune) bool {
	const firstThai, lastThai, firstKana, lastKana, firstHan, lastHan = 0xe01, 0xe4e, 0x3041, 0x30fc, 0x3400, 0x9fff
	return r >= firstThai && (r <= lastThai || firstKana <= r && r <= lastKana || firstHan <= r && r <= lastHan)
}

// Contains reports whether a text has the words of another in a row, whatever their case and punctuation.
func Contains(text, part string) bool { return containsAny(text, slices.Values([]string{part})) }

// ContainsAny is Contains for several parts, with "|" between them.
func ContainsAny(text, parts string) bool { return containsAny(text, strings.SplitSeq(parts, "|")) }

func containsAny(text string, parts iter.Seq[string]) bool {
	words := func(into []Word, text string) []Word {
		return slices.DeleteFunc(AppendWords(into[:0], text), func(w Word) bool { return w.Class == Mark })
	}
	all := words(nil, text)
	var wanted []Word
	for part := range parts {
		wanted = words(wanted, part)
		for rest := all; len(rest) >= len(wanted) && len(wanted) > 0; rest = rest[1:] {
			if rest[0] == wanted[0] && slices.Equal(rest[:len(wanted)], wanted) {
				return true
			}
		}
	}
	return false
}
