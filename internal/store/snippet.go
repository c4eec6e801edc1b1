package store

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// snippetBytes is about how much of a document a hit shows.
const snippetBytes = 240

// snippet returns the part of a line in which the most different matches lie close together.
func snippet(marked string) string {
	best, bestAt, most := "", 0, -1
	for line := range strings.Lines(marked) {
		if at, count := densest(line); count > most && strings.TrimSpace(line) != "" {
			best, bestAt, most = line, at, count
		}
	}
	unmark := strings.NewReplacer(markStart, "", markEnd, "", wordBreak, "")
	return excerpt(unmark.Replace(best), len(unmark.Replace(best[:bestAt])))
}

// densest returns where the best window of a line starts, and how many different matches it has.
func densest(line string) (at, most int) {
	for start := 0; ; start++ {
		next := strings.Index(line[start:], markStart)
		if next < 0 {
			return at, most
		}
		start += next
		matches := strings.Split(strings.ToLower(line[start+1:min(len(line), start+snippetBytes*3/4)]), markStart)
		var words []string
		for _, match := range matches {
			match, _, _ = strings.Cut(match, markEnd)
			words = append(words, strings.Fields(match)...)
		}
		slices.Sort(words)
		if count := len(slices.Compact(words)); count > most {
			at, most = start, count
		}
	}
}

// excerpt returns the text around a position, on one line.
func excerpt(text string, at int) string {
	start := runeStart(text, max(0, min(at-snippetBytes/4, len(text)-snippetBytes)))
	end := runeStart(text, start+snippetBytes)
	part := text[start:end]
	const longestWord = 20
	if start > 0 {
		if space := strings.IndexByte(part, ' '); space < longestWord {
			part = part[space+1:]
		}
		part = "…" + part
	}
	if end < len(text) {
		if space := strings.LastIndexByte(part, ' '); space > len(part)-longestWord {
			part = part[:space]
		}
		part += "…"
	}
	return strings.Join(strings.Fields(part), " ")
}

// runeStart moves a position back to the start of its character.
func runeStart(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for back := 0; back < utf8.UTFMax-1 && at > 0 && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
