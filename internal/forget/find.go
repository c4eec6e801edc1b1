package forget

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/sys/markdown"
)

// Found is what must go for some text to be forgotten.
type Found struct {
	Lines []Line
	// Sentences are those that the Lines take away, and Missing the pieces of the text that are nowhere.
	Sentences, Missing []string
}

// finder is one search of a survey.
type finder struct {
	*Survey
	all   []*sentence
	found map[*sentence]bool
	lines map[Line]bool
}

// Find looks for a word, or for any part of a brief as it was copied.
func (v *Survey) Find(copied string) (result Found) {
	f := finder{v, slices.Collect(maps.Values(v.sentences)), map[*sentence]bool{}, map[Line]bool{}}
	pieces, quoted := piecesOf(copied)
	for _, piece := range pieces {
		if f.take(piece, quoted || len(pieces) > 1) || f.takeJoined(piece) {
			f.takeListed(piece)
			continue
		}
		for _, row := range rowsOf(piece) {
			if len(prose.Runs(row)) > 0 && (row == piece || !f.take(row, true) && !f.takeJoined(row)) {
				result.Missing = append(result.Missing, row)
			}
		}
	}
	f.takeClipped()
	f.takeParts()
	f.takeClipped() // The parts have clipped copies too.
	var general, all Set
	for line := range f.lines {
		if all.Add(line, all.Last); !line.Short() {
			general.Add(line, all.Last)
		}
	}
	// The shortest go first, so that a sentence does not take along those that it is joined with somewhere.
	for _, s := range slices.SortedFunc(maps.Keys(f.found), func(a, b *sentence) int { return len(a.words) - len(b.words) }) {
		if line := LineOf(s.text, false); !general.Holds(s.text) {
			f.lines[line] = true
			general.Add(line, all.Last)
			all.Add(line, all.Last)
		}
	}
	result.Sentences = append(result.Sentences, v.Holding(all)...)
	result.Lines = slices.Collect(maps.Keys(f.lines))
	return result
}

// InFile returns a test for the files that hold a text. It is quick on those that do not.
func InFile(copied string) func(content []byte) bool {
	pieces, quoted := piecesOf(copied)
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return (quoted || len(pieces) > 1) && LineOf(piece, false).Short() })
	return func(content []byte) bool {
		lower := strings.ToLower(norm.NFC.String(string(content)))
		return slices.ContainsFunc(pieces, func(piece string) bool {
			words := wordsOf(piece)
			if len(words) >= partialBytes+2 {
				words = strings.TrimSpace(words)
			}
			return !slices.ContainsFunc(strings.Fields(words), func(word string) bool { return !strings.Contains(lower, word) }) && strings.Contains(wordsOf(lower), words)
		})
	}
}

// piecesOf takes out what a brief puts around sentences, and reports whether there was any.
func piecesOf(copied string) (pieces []string, quoted bool) {
	marks := []string{"(earlier session) ", "(relayed) ", "(see Goal)", "(see Goal, earlier)", "[pasted: ", checkpoint.Gap}
	for line := range strings.Lines(copied) {
		line = strings.TrimSpace(line)
		_, text := checkpoint.CutSpeaker(strings.TrimPrefix(line, "- "))
		text = strings.TrimPrefix(strings.TrimPrefix(text, "Earlier: "), "Now: ")
		if before, from, found := strings.Cut(text, "(from "); found {
			if name, after, _ := strings.Cut(from, ")"); !strings.Contains(name, " ") && (before == "" || after == "") {
				text = before + after
			}
		}
		for _, mark := range marks {
			text = strings.ReplaceAll(text, mark, "\n")
		}
		quoted = quoted || text != line
		for from, to := range prose.Bounds(text) {
			piece := text[from:to]
			if number, item, _ := strings.Cut(piece, " "); markdown.IsListNumber(number) && !LineOf(item, false).Short() {
				piece = item // It may have another number in another list.
			}
			if len(prose.Runs(piece)) > 0 {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces, quoted
}

// rowsOf splits a piece where a brief may have joined the items of a list, or lines of code.
func rowsOf(piece string) []string { return strings.Split(strings.ReplaceAll(piece, `\n`, "; "), "; ") }

// take finds the sentences that hold a piece. A short one that was quoted as a sentence, such as "Done.", stands only for itself.
func (f finder) take(piece string, quoted bool) bool {
	words := wordsOf(piece)
	holders := holding(f.all, words)
	isWhole := func(s *sentence) bool { return s.is(words) }
	switch short := LineOf(piece, false).Short(); {
	case short && quoted && slices.ContainsFunc(holders, isWhole):
		holders = slices.DeleteFunc(holders, func(s *sentence) bool { return !isWhole(s) })
	case short && quoted && len(holders) > 1 && len(words) < 2*partialBytes:
		return false // It is the edge of a sentence, and too little to tell of which.
	default:
		if inner := strings.TrimSpace(words); len(inner) >= partialBytes {
			holders = holding(f.all, inner)
			for _, s := range holders { // A hash finds only whole words.
				if before, after, found := strings.Cut(s.words, inner); found {
					rest, _, _ := strings.Cut(after, " ")
					f.lines[LineOf(before[strings.LastIndexByte(before, ' ')+1:]+inner+rest, true)] = true
				}
			}
		}
		if len(holders) > 0 {
			f.lines[LineOf(strings.TrimSpace(words), true)] = true
		}
	}
	for _, s := range holders {
		f.found[s] = true
	}
	return len(holders) > 0
}

// takeJoined finds a piece that is several sentences with no stop between them, as a list or a row of files is.
// All of it must be accounted for, so that a mistyped line takes nothing away.
func (f finder) takeJoined(piece string) bool {
	var runs []string
	for words := strings.Fields(wordsOf(piece)); len(words) > 0; {
		length, holders := 0, f.all
		for n := 1; n <= len(words) && len(holders) > 0; n++ {
			run := " " + strings.Join(words[:n], " ") + " "
			holders = holding(holders, run)
			if slices.ContainsFunc(holders, func(s *sentence) bool {
				ends := s.reads(strings.HasSuffix, run) && (len(runs) == 0 || s.fromEvents)
				return ends || s.is(run) || n == len(words) && s.reads(strings.HasPrefix, run)
			}) {
				length = n
			}
		}
		if length == 0 {
			return false
		}
		runs, words = append(runs, strings.Join(words[:length], " ")), words[length:]
	}
	for _, run := range runs {
		f.take(run, true)
	}
	return true
}

// takeListed finds the items of a list that a piece has on one line.
func (f finder) takeListed(piece string) {
	for _, item := range rowsOf(strings.ReplaceAll(piece, ": ", "; ")) {
		words := wordsOf(item)
		for _, s := range holding(f.all, words) {
			if words != " " && s.is(words) {
				f.found[s] = true
			}
		}
	}
}

// takeParts finds what a line from events was made of, or it would be made again. If the text was in one
// of those parts, that one is enough.
func (f finder) takeParts() {
	for _, line := range slices.Collect(maps.Keys(f.found)) {
		if !line.fromEvents {
			continue
		}
		var parts []string
		start := clippedStart(line.text)
		for part, shown := range f.parts {
			if words := wordsOf(shown); words != " " && strings.Contains(line.words, words) || start != "" && strings.HasPrefix(words, start) {
				parts = append(parts, part)
			}
		}
		if slices.ContainsFunc(parts, func(part string) bool { return f.found[f.sentences[part]] }) {
			continue
		}
		for _, part := range parts {
			if slices.ContainsFunc(parts, func(other string) bool {
				return f.parts[other] != f.parts[part] && strings.Contains(f.parts[other], f.parts[part])
			}) {
				continue // It is in the line only as the start of a longer command, say.
			}
			for step := range strings.SplitSeq(part, " && ") {
				if count := len(prose.Runs(step)); count > 0 {
					f.take(step, count == 1)
				}
			}
		}
	}
}

// takeClipped finds the copies of found sentences that were cut off before the text that was looked for.
func (f finder) takeClipped() {
	whole := slices.Collect(maps.Keys(f.found))
	for _, s := range f.all {
		start := clippedStart(s.text)
		if start != "" && slices.ContainsFunc(whole, func(w *sentence) bool { return strings.HasPrefix(w.shown, start) }) {
			f.found[s] = true
		}
	}
}

// clippedStart returns the words of a sentence, or of a command in it, up to where it was cut off. They are "" if it was not, or they are few.
func clippedStart(text string) string {
	start, _, clipped := strings.Cut(text, checkpoint.Gap)
	if !clipped || strings.HasSuffix(start, " ") {
		return ""
	}
	if strings.Count(start, "`")%2 == 1 {
		start = start[strings.LastIndexByte(start, '`'):]
	}
	if words := strings.TrimRight(wordsOf(start), " "); len(words) >= 2*partialBytes {
		return words
	}
	return ""
}
