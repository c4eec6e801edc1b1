package brief

import (
	"path"
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
)

const (
	// A line that is trimmed keeps at least trimmedBytes, and an address in it is shortened past trimmedLinkBytes.
	trimmedBytes, trimmedLinkBytes = 320, 100
	// sharedPathBytes is the shortest run of folders that is worth leaving out.
	sharedPathBytes = 16
	// In a brief of under smallBudget tokens, a path of over longPathBytes keeps only its last folder.
	longPathBytes, smallBudget = 40, 1000
)

// trim shortens a long text at the end of a sentence, and a path by the folders that a chosen line shows.
func (p *packer) trim(l *line, limit size) {
	if l.section != checkpoint.Files {
		if l.Spans == nil {
			l.wording = prose.Shorten(shortenLinks(l.wording), max(trimmedBytes, min(limit.tokens, limit.bytes)/2))
		}
		return
	}
	folder, name := path.Split(l.wording)
	shared := 0
	for _, other := range p.files {
		if otherFolder, _ := path.Split(other.Text); otherFolder == folder && other.label == l.label && len(folder) >= sharedPathBytes {
			l.wording, l.beside = name, other
			return
		}
		shared = max(shared, sharedFolders(l.wording, other.Text))
	}
	if len(l.wording) > longPathBytes && limit.tokens < smallBudget {
		shared = sharedFolders(l.wording, l.wording)
	}
	if shared >= sharedPathBytes {
		l.wording = checkpoint.Gap + l.wording[shared:]
	}
}

// sharedFolders returns the length of the folders that two paths start with, but for the first one's last folder.
func sharedFolders(name, other string) int {
	name = name[:max(strings.LastIndexByte(name, '/'), 0)]
	same := 0
	for same < min(len(name), len(other)) && name[same] == other[same] {
		same++
	}
	return max(strings.LastIndexByte(name[:same], '/'), 0)
}

// shortenLinks leaves the host and the last part of each very long address.
func shortenLinks(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	const hostParts = 3 // "https:", "" and the host. At least two more must go for it to be worth it.
	words := strings.Split(text, " ")
	for i, word := range words {
		if parts := strings.Split(word, "/"); len(word) > trimmedLinkBytes && len(parts) > hostParts+2 && parts[1] == "" {
			words[i] = strings.Join(parts[:hostParts], "/") + "/…/" + parts[len(parts)-1]
		}
	}
	return strings.Join(words, " ")
}

// bare takes the backticks off each name in a text. Those around several words stay.
func bare(text string) string {
	if !strings.Contains(text, "`") || strings.Contains(text, "``") {
		return text
	}
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed {
			return out.String() + text
		}
		if strings.Contains(code, " ") || !strings.ContainsAny(code, "._/-(ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") {
			code = "`" + code + "`"
		}
		out.WriteString(before)
		out.WriteString(code)
		text = after
	}
}

// flat puts a text on one line.
func flat(text string) string {
	breaks := func(r rune) bool { return r != ' ' && (unicode.IsSpace(r) || unicode.IsControl(r)) }
	if strings.ContainsFunc(pastPrintableASCII(text), breaks) {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || breaks(r) }), " ")
	}
	return text
}

// oneLine puts text on one line and takes off any mark that would make it a heading, a bullet,
// a quotation or a fence, so that no text can forge a part of the brief.
func oneLine(text string) string {
	text = flat(text)
	for {
		text = strings.Trim(text, " ")
		mark, rest, _ := strings.Cut(text, " ")
		switch {
		case strings.HasPrefix(mark, "```"), strings.HasPrefix(mark, "~~~"):
			text = strings.TrimLeft(text, "`~")
		case mark != "" && strings.Trim(mark, "#>-*+=") == "":
			text = rest
		default:
			return text
		}
	}
}

// pastPrintableASCII skips the start of a text that needs no decoding, which is mostly all of it.
func pastPrintableASCII(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return text[i:]
		}
	}
	return ""
}
