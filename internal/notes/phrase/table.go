package phrase

import (
	"strings"
	"sync"
)

// longest is the most words in a phrase of a table.
const longest = 4

// Entry gives some phrases one meaning.
type Entry[T any] struct {
	Meaning T
	// Latin holds phrases as Of gives them, and Other phrases in other scripts as they are written. Commas
	// separate them. One that starts with "=" counts only as the whole of a label.
	Latin, Other string
}

// Table finds the meaning of a label. The hook links it, so it is indexed at its first use, and the other
// scripts only when a label needs them.
type Table[T any] struct {
	// Entries are in order: where a label holds several phrases, the first entry wins.
	Entries []Entry[T]

	latin, other index
}

type index struct {
	once     sync.Once
	spaced   map[string]term
	unspaced []term
}

type term struct {
	text  string
	entry int
	whole bool
}

// Match is a phrase that was found, and the words on each side of it.
type Match[T any] struct {
	Meaning       T
	Before, After string
}

// Is returns the meaning of a label that is one phrase and nothing else.
func (t *Table[T]) Is(label string) (T, bool) {
	return t.meaning(label, func(start, end int) bool { return start == 0 && end == len(label) })
}

// Has reports whether a label is one phrase and nothing else.
func (t *Table[T]) Has(label string) bool {
	_, found := t.Is(label)
	return found
}

// Starts returns the meaning of the phrase with which a label begins.
func (t *Table[T]) Starts(label string) (T, bool) {
	return t.meaning(label, func(start, _ int) bool { return start == 0 })
}

// In finds a phrase anywhere in a label.
func (t *Table[T]) In(label string) (Match[T], bool) {
	return t.find(label, func(int, int) bool { return true })
}

// Strip returns a label without any of the table's phrases.
func (t *Table[T]) Strip(label string) string {
	for m, found := t.In(label); found; m, found = t.In(label) {
		label = strings.TrimSpace(m.Before + " " + m.After)
	}
	return label
}

func (t *Table[T]) meaning(label string, wanted func(start, end int) bool) (T, bool) {
	m, found := t.find(label, wanted)
	return m.Meaning, found
}

func (t *Table[T]) find(label string, wanted func(start, end int) bool) (m Match[T], found bool) {
	best, length := len(t.Entries), 0
	offer := func(label string, hit term, start int) {
		end := start + len(hit.text)
		if (hit.entry < best || hit.entry == best && len(hit.text) > length) && (!hit.whole || hit.text == label) && wanted(start, end) {
			best, length, found = hit.entry, len(hit.text), true
			m = Match[T]{t.Entries[best].Meaning, strings.TrimSpace(label[:start]), strings.TrimSpace(label[end:])}
		}
	}
	t.latin.once.Do(func() { t.index(&t.latin, func(e Entry[T]) string { return e.Latin }) })
	t.latin.search(label, offer)
	if !isASCII(label) {
		t.other.once.Do(func() { t.index(&t.other, func(e Entry[T]) string { return e.Other }) })
		t.other.search(label, offer)
	}
	return m, found
}

func (t *Table[T]) index(x *index, phrases func(Entry[T]) string) {
	size := 0
	for _, entry := range t.Entries {
		size += strings.Count(phrases(entry), ",") + 1
	}
	x.spaced = make(map[string]term, size)
	for i, entry := range t.Entries {
		for text := range strings.SplitSeq(phrases(entry), ",") {
			text, whole := strings.CutPrefix(strings.TrimSpace(text), "=")
			if x == &t.other {
				text = Of(text)
			}
			if _, known := x.spaced[text]; isUnspaced(text) {
				x.unspaced = append(x.unspaced, term{text, i, whole})
			} else if !known && text != "" {
				x.spaced[text] = term{text, i, whole}
			}
		}
	}
}

// search offers each of its phrases that a label holds.
func (x *index) search(label string, offer func(label string, hit term, start int)) {
	for start := 0; start < len(label); start = wordEnd(label, start) + 1 {
		for end, words := start-1, 0; end < len(label) && words < longest; words++ {
			end = wordEnd(label, end+1)
			if hit, found := x.spaced[label[start:end]]; found {
				offer(label, hit, start)
			}
		}
	}
	for _, hit := range x.unspaced {
		if start := strings.Index(label, hit.text); start >= 0 {
			offer(label, hit, start)
		}
	}
}

func wordEnd(label string, start int) int {
	if length := strings.IndexByte(label[start:], ' '); length >= 0 {
		return start + length
	}
	return len(label)
}
