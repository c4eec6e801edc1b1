package brief

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

const (
	// A line that is trimmed keeps trimmedBytes, and an address in it is shortened past trimmedLinkBytes.
	trimmedBytes, trimmedLinkBytes = 320, 100
	// sharedPathBytes is the shortest run of folders that is worth leaving out.
	sharedPathBytes = 24
)

// trimmed shortens a long text at the end of a sentence, and a path by the folders that it shares.
func (l *line) trimmed() string {
	if l.Section != checkpoint.Files {
		return prose.Shorten(shortenLinks(l.whole), trimmedBytes)
	}
	if l.shared > 0 {
		return "…" + l.whole[l.shared:]
	}
	return l.whole
}

// shareFolders lets a file's line leave out a long run of folders that the best line with them shows.
func shareFolders(lines []line) {
	var files []*line
	for i := range lines {
		if lines[i].Section == checkpoint.Files {
			files = append(files, &lines[i])
		}
	}
	slices.SortStableFunc(files, func(a, b *line) int { return cmp.Or(a.tier-b.tier, cmp.Compare(b.Score, a.Score)) })
	var whole []string
	for _, l := range files {
		for _, other := range whole {
			if shared := sharedFolders(l.whole, other); shared >= sharedPathBytes {
				l.shared = max(l.shared, shared)
			}
		}
		if l.shared == 0 {
			whole = append(whole, l.whole)
		}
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

// oneLine puts text on one line and takes off any mark that would make it a heading, a bullet,
// a quotation or a fence, so that no text can forge a part of the brief.
func oneLine(text string) string {
	breaks := func(r rune) bool { return r != ' ' && (unicode.IsSpace(r) || unicode.IsControl(r)) }
	if strings.ContainsFunc(pastPrintableASCII(text), breaks) {
		text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || breaks(r) }), " ")
	}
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
