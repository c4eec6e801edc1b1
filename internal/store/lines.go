package store

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ckpt/internal/checkpoint"
)

// A forgotten line of fewer words than this is cut only where it is a whole sentence or line.
const distinctiveWords = 4

// lineSet recognises lines by their hashes alone.
type lineSet struct {
	ids map[string]bool
	// fingerprints has, for each number of words, the hashes of the lines of that length.
	fingerprints map[int][]uint64
}

func newLineSet(stones []Tombstone) lineSet {
	lines := lineSet{ids: map[string]bool{}, fingerprints: map[int][]uint64{}}
	for _, t := range stones {
		lines.ids[t.ID] = true
		count, hash, _ := strings.Cut(t.Fingerprint, ":")
		length, _ := strconv.Atoi(count)
		if sum, err := strconv.ParseUint(hash, 16, 64); err == nil && length > 0 {
			lines.fingerprints[length] = append(lines.fingerprints[length], sum)
		}
	}
	return lines
}

// forgottenLines are a project's. Only its own, not those of an untrusted pull, reach the user's words.
type forgottenLines struct{ all, own lineSet }

func (l forgottenLines) reaching(usersWords bool) lineSet {
	if usersWords {
		return l.own
	}
	return l.all
}

// ForgottenLines returns the checkpoint.LineID of each line that the user forgot in a project.
func (s *Store) ForgottenLines(project string) (map[string]bool, error) {
	lines, err := get(s, func() (forgottenLines, error) { return s.forgottenLines(project) })
	return lines.own.ids, err
}

func (s *Store) forgottenLines(project string) (forgottenLines, error) {
	stones, err := s.lineTombstones(project)
	return newForgottenLines(stones), err
}

func newForgottenLines(stones []Tombstone) forgottenLines {
	stones = inForce(stones)
	all := newLineSet(stones)
	return forgottenLines{all, newLineSet(slices.DeleteFunc(stones, func(t Tombstone) bool { return t.Untrusted }))}
}

// without returns a checkpoint without the forgotten lines, and whether it had any. The given one is
// not changed, and nor is a context: its saver gets that back exactly.
func (l forgottenLines) without(cp *checkpoint.Checkpoint) (*checkpoint.Checkpoint, bool) {
	if len(l.all.ids) == 0 {
		return cp, false
	}
	changed := false
	emptied := func(text *string, usersWords bool) bool {
		kept := l.reaching(usersWords).cut(*text)
		if kept == *text {
			return false
		}
		*text, changed = kept, true
		return len(splitWords(kept)) == 0
	}
	clean := *cp
	clean.Items, clean.Tasks = nil, nil
	for _, item := range cp.Items {
		if !emptied(&item.Text, cp.PulledFrom == "" && (item.Origin == checkpoint.FromUser || item.Pinned)) {
			clean.Items = append(clean.Items, item)
		}
	}
	for _, task := range cp.Tasks {
		if !emptied(&task.Title, false) {
			clean.Tasks = append(clean.Tasks, task)
		}
	}
	if emptied(&clean.Summary, false) {
		clean.Summary = ""
	}
	return &clean, changed
}

// cut removes the forgotten lines from a text, whatever their letter case, spacing and markup there.
func (l lineSet) cut(text string) string {
	if len(l.ids) == 0 {
		return text
	}
	if l.ids[checkpoint.LineID(text)] {
		return ""
	}
	words := splitWords(text)
	var kept strings.Builder
	from := 0
	for _, span := range l.find(text, words) {
		if span.start >= from {
			kept.WriteString(text[from:span.start] + "…")
		}
		from = max(from, span.end)
	}
	if from == 0 {
		return text
	}
	return kept.String() + text[from:]
}

// find slides a window of each known length over the words.
func (l lineSet) find(text string, words []word) []word {
	var spans []word
	for length, sums := range l.fingerprints {
		var sum uint64
		leaving := uint64(1)
		for i, w := range words {
			sum = sum*hashBase + w.hash
			if i < length {
				leaving *= hashBase
			} else {
				sum -= leaving * words[i-length].hash
			}
			if i+1 < length || !slices.Contains(sums, sum) {
				continue
			}
			span := word{start: words[i+1-length].start, end: w.end}
			if length >= distinctiveWords || standsAlone(text[:span.start], text[span.end:]) {
				spans = append(spans, span)
			}
		}
	}
	slices.SortFunc(spans, func(a, b word) int { return a.start - b.start })
	return spans
}

func standsAlone(before, after string) bool {
	const markup, stops = " \t\r*_`\"'->#", "\n.!?:;。！？"
	last, size := utf8.DecodeLastRuneInString(strings.TrimRight(before, markup))
	next, nextSize := utf8.DecodeRuneInString(strings.TrimLeft(after, markup))
	return (size == 0 || strings.ContainsRune(stops, last)) && (nextSize == 0 || strings.ContainsRune(stops, next))
}

// fingerprint is the number of a line's words and their hash.
func fingerprint(line string) string {
	words := splitWords(line)
	var sum uint64
	for _, w := range words {
		sum = sum*hashBase + w.hash
	}
	return strconv.Itoa(len(words)) + ":" + strconv.FormatUint(sum, 16)
}
