package search

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

// SnippetLength is the most characters that a hit shows.
const SnippetLength = 700

// room leaves some of them for the marks of a cut at each end.
const room = SnippetLength - 4

// window is the sentences that a hit shows.
type window struct {
	// anchor is the passage that was found, which gives the hit its id and speaker.
	anchor    *reading
	sentences []*sentence
	// core is the part of them that has the matches.
	core []*sentence
	tally
	score float64
	// repeats counts the windows that it stands for.
	repeats int
}

// wholly returns the window that shows passages from their start.
func wholly(passages ...passage) window {
	var all []*sentence
	for _, p := range passages {
		r := sentencesOf(p)
		for i := range r.sentences {
			all = append(all, &r.sentences[i])
		}
	}
	w := window{anchor: all[0].of, sentences: fill(all, 0, 1, all[0].of, room)}
	w.core = w.sentences
	return w
}

// Start returns as much of a text's start as a hit shows.
func Start(text string) string {
	if text = strings.Join(strings.Fields(text), " "); offsetOf(text, SnippetLength) == len(text) {
		return text
	}
	return wholly(passage{Message: Message{Text: text}}).text()
}

// cut ends a message that is not shown to its end.
const cut = " " + checkpoint.Gap

// laterOutput introduces output that could be taken for that of the command above it.
const laterOutput = "\n\nTool output of a later step: "

// introduction sets a message off from the one that is shown before it.
func (r *reading) introduction(before *reading) string {
	if r.Kind == Output && (before.Kind == Output || before.Kind == Command && !r.comesFrom(before.passage)) {
		return laterOutput
	}
	return "\n\n" + r.Label() + ": "
}

// label returns what introduces a sentence in a window that starts at another. The anchor's message needs nothing at the start.
func label(all []*sentence, from, i int, anchor *reading) string {
	switch {
	case i > from && !all[i].sameMessage(all[i-1]):
		if !all[i-1].endsMessage() {
			return cut + all[i].of.introduction(all[i-1].of)
		}
		return all[i].of.introduction(all[i-1].of)
	case i == from && all[i].of != anchor && !anchor.follows(all[i].of):
		return all[i].of.Label() + ": "
	}
	return ""
}

// cost is the characters that a sentence adds to such a window.
func cost(all []*sentence, from, i int, anchor *reading) int {
	return all[i].length + len(label(all, from, i, anchor))
}

func lengthOf(run []*sentence, anchor *reading) (length int) {
	for i := range run {
		length += cost(run, 0, i, anchor)
	}
	return length
}

// fill widens a run of sentences until there is no room. An answer mostly follows the words that find
// it, so most goes to what comes after, which may be the next messages.
func fill(all []*sentence, from, to int, anchor *reading, room int) []*sentence {
	length := lengthOf(all[from:to], anchor)
	back := func(limit int, ownMessage bool) {
		for ; from > 0 && (!ownMessage || all[from].sameMessage(all[from-1])); from-- {
			more := cost(all, from-1, from-1, anchor) + cost(all, from-1, from, anchor) - cost(all, from, from, anchor)
			if length+more > limit {
				break
			}
			length += more
		}
	}
	ahead := func(ownMessage bool) {
		for ; to < len(all) && length+cost(all, from, to, anchor) <= room && (!ownMessage || all[to].sameMessage(all[to-1])); to++ {
			length += cost(all, from, to, anchor)
		}
	}
	back(length+(room-length)/3, true)
	ahead(true)
	back(room, anchor.Kind != Output) // Output says little without its command.
	ahead(false)
	back(room, false)
	return all[from:to]
}

// text returns the snippet.
func (w window) text() string {
	var text strings.Builder
	for i, s := range w.sentences {
		text.WriteString(label(w.sentences, 0, i, w.anchor))
		if i > 0 && s.sameMessage(w.sentences[i-1]) {
			text.WriteString(between(w.sentences[i-1], s))
		} else if i == 0 && !s.startsMessage() {
			text.WriteString(checkpoint.Gap + " ")
		}
		text.WriteString(strings.Join(strings.Fields(s.text()), " "))
	}
	if !w.sentences[len(w.sentences)-1].endsMessage() {
		text.WriteString(cut)
	}
	return text.String()
}

// between returns what parts two sentences of a message: a new line, a space or nothing.
func between(a, b *sentence) string {
	end := a.from + len(strings.TrimRight(a.text(), " \t"))
	gap := a.of.Text[end:] + b.of.Text[:b.from]
	if a.of == b.of {
		gap = a.of.Text[end:b.from]
	}
	switch {
	case strings.Contains(gap, "\n"):
		return "\n"
	case gap != "":
		return " "
	}
	return ""
}

// matches returns the distinct words that the query found. Those that overlap are joined.
func (w window) matches() (words []string) {
	for _, s := range w.sentences {
		for i := len(s.matches) - 1; i >= 0; {
			start, end := s.matches[i].Start, s.matches[i].End
			for ; i >= 0 && s.matches[i].End > start; i-- {
				start = min(start, s.matches[i].Start)
			}
			words = append(words, s.of.Text[start:end])
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
