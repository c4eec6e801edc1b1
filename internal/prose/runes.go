package prose

import (
	"unicode"
	"unicode/utf8"
)

// caseBit turns an ASCII capital into its small letter.
const caseBit = 0x20

func isASCII(b byte) bool       { return b < utf8.RuneSelf }
func isDigit(b byte) bool       { return '0' <= b && b <= '9' }
func isASCIILetter(b byte) bool { return 'a' <= b|caseBit && b|caseBit <= 'z' }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(byte(r)) || isDigit(byte(r)) || r == '_'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r)
}

// isUnspaced reports whether r is Thai, kana or Han, which are written without spaces.
func isUnspaced(r rune) bool {
	const firstThai, lastThai, firstKana, lastKana, firstHan, lastHan = 0xe01, 0xe4e, 0x3041, 0x30fa, 0x3400, 0x9fff
	return r >= firstThai && (r <= lastThai || firstKana <= r && r <= lastKana || firstHan <= r && r <= lastHan)
}

// isPictograph reports whether r is an emoji, an arrow or the like, or modifies one.
func isPictograph(r rune) bool {
	const lastOfAlphabets = 0x2000
	return r > lastOfAlphabets && (unicode.IsSymbol(r) || unicode.IsMark(r))
}

// closerOf returns the mark that closes “ or 「, which in Unicode is the next.
func closerOf(opener rune) rune { return opener + 1 }
