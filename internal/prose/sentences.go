package prose

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// In a sentence of over longSentence bytes, the first semicolon after shortestPart ends one too.
const longSentence, shortestPart = 400, longSentence / 3

// sentences splits one line. It never splits inside backticks, quotes or brackets that close.
func sentences(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line != "" {
			end := sentenceEnd(line)
			if !yield(strings.TrimRight(line[:end], " ;\\")) {
				return
			}
			line = strings.TrimSpace(line[end:])
		}
	}
}

func sentenceEnd(line string) int {
	for i := 0; i < len(line); i++ {
		switch c := line[i]; c {
		case '`', '"':
			i += enclosed(line[i+1:], line[i:i+1])
		case '(':
			i += enclosed(line[i+1:], ")")
		case '.', '!', '?':
			if i+1 < len(line) && line[i+1] == ' ' && (c != '.' || !abbreviates(line[:i])) {
				return i + 1
			}
		case "。"[0], "！"[0], "“"[0]: // The first bytes of the marks below.
			switch r, size := utf8.DecodeRuneInString(line[i:]); r {
			case '。', '！', '？':
				return i + size
			case '“', '「':
				i += enclosed(line[i+1:], string(closerOf(r)))
			}
		}
	}
	if len(line) > longSentence {
		if at := strings.Index(line[shortestPart:], "; "); at >= 0 {
			return shortestPart + at + 1
		}
	}
	return len(line)
}

// enclosed returns the length of text up to and with closer, or 0 if that is not near.
func enclosed(text, closer string) int {
	const near = 240
	if i := strings.Index(text[:min(len(text), near)], closer); i >= 0 {
		return i + len(closer)
	}
	return 0
}

// abbreviates reports whether a dot after this text ends an abbreviation or an ellipsis.
func abbreviates(before string) bool {
	switch before[strings.LastIndexAny(before, " (")+1:] {
	case "e.g", "i.e", "E.g", "eg", "vs", "cf", "approx", "Mr", "Mrs", "Ms", "Dr", "incl", "z.B":
		return true
	}
	return strings.HasSuffix(before, ".")
}

// partRule takes apart "Add a greeting, and never add a co-author line": a request, then a rule.
func partRule(sentence string) (request, rule string) {
	for _, joint := range [...]string{", and ", ", but ", "; ", " but ", " and ", " - ", " — ", ", ", "，"} {
		for from := 0; ; {
			at := strings.Index(sentence[from:], joint)
			if at < 0 {
				break
			}
			request, from = sentence[:from+at], from+at+len(joint)
			if tail := Read(sentence[from:]); tail.Lead.Any(Binds) && tail.Size >= SubjectTerms {
				if head := Read(request); head.Cues.Any(Requests|Chore) && !head.Cues.Any(Instructs) {
					return request, sentence[from:]
				}
			}
		}
	}
	return sentence, ""
}

// FileIn returns the first file that a sentence names, without its folder, or "".
func FileIn(sentence string) string {
	s := scanner{text: sentence}
	for w := (word{}); s.next(&w); {
		if name := lastPart(w.text); isFileName(name) && !strings.HasPrefix(sentence[s.at:], "(") { // "db.close(" is a call.
			return name
		}
	}
	return ""
}

// isFileName recognises "main.go", but not "e.g", "v1.2" or "os.Exit".
func isFileName(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	ending := name[dot+1:]
	return dot > 1 && len(ending) <= len("swift") && !isDigit(ending[0]) && ending == strings.ToLower(ending)
}

// Dangles reports whether a sentence means nothing alone: it is bare code or a bare address, or
// it breaks off before the block that it introduced.
func Dangles(sentence string) bool {
	bareCode := strings.HasPrefix(sentence, "`") && strings.HasSuffix(sentence, "`") && strings.Count(sentence, "`") == 2
	if bareCode || strings.HasPrefix(sentence, "http") && !strings.Contains(sentence, " ") {
		return true
	}
	switch sentence[strings.LastIndexByte(sentence, ' ')+1:] {
	case "like", "by", "with", "as", "to", "is", "are", "in", "and", "or", "of", "follows", "including", "run", "use":
		return true
	}
	return false
}
