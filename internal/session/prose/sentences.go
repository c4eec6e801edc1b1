package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ckpt/internal/sys/markdown"
)

// In a sentence of over longSentence bytes, the first semicolon or dash after shortestPart ends one too.
const longSentence, shortestPart = 240, 80

// sentenceEnd returns the length of a line's first sentence. None ends inside backticks, quotes or brackets that close.
func sentenceEnd(line string) int {
	pause, space := 0, 0
	for i := 0; i < len(line); i++ {
		if i > longSentence && pause > 0 {
			return pause
		}
		if i >= maxSentenceBytes && space > 0 {
			return space
		}
		switch c := line[i]; c {
		case ' ':
			if space = i; pause == 0 && i >= shortestPart && (line[i-1] == ';' || strings.HasPrefix(line[i:], " — ")) {
				pause = i
			}
		case '`', '"':
			i += enclosed(line[i+1:], line[i:i+1])
		case '(':
			i += enclosed(line[i+1:], ")")
		case '.', '!', '?':
			if i+1 < len(line) && line[i+1] == ' ' && (c != '.' || !abbreviates(line[:i], line[i+2:])) {
				return i + 1
			}
		case "。"[0], "！"[0], "“"[0]: // The first bytes of the marks below.
			switch r, size := utf8.DecodeRuneInString(line[i:]); r {
			case '。', '！', '？':
				return i + size
			case '“', '「':
				i += enclosed(line[i+1:], string(r+1)) // In Unicode, the mark that closes each is the next.
			}
		}
	}
	return len(line)
}

// enclosed returns the length of text up to and with closer, or 0 if that is not near.
func enclosed(text, closer string) int {
	if i := strings.Index(text[:min(len(text), longSentence)], closer); i >= 0 {
		return i + len(closer)
	}
	return 0
}

// abbreviates reports whether a dot ends an ellipsis, a list's label or an abbreviation, such as "e.g" or "vs".
func abbreviates(before, after string) bool {
	word := before[strings.LastIndexAny(before, " (")+1:]
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case len(word) == len("e.g") && word[1] == '.':
		return !isDigit(word[0])
	case len(word) <= len("vs") && (word == before || unicode.IsLower(next) && word != ""):
		return word != before || markdown.IsListNumber(word+".")
	}
	return strings.HasSuffix(before, ".")
}

func endsInStop(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".!?:;…。！？：；", last)
}
