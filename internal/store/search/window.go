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
	sentences []*sentence
	// core is the part of them that has the matches.
	core  []*sentence
	terms termSet
	score float64
	// repeats counts the windows that it stands for.
	repeats int
}

// lead returns the passage that gives a hit its id and speaker.
func (w window) lead() *reading { return w.sentences[0].of }

// wholly returns the window that shows passages from their start.
func wholly(passages ...passage) window {
	var all []*sentence
	for _, p := range passages {
		r := sentencesOf(p)
		if len(r.sentences) == 0 {
			r.sentences = []sentence{{of: r, to: offsetOf(p.Text, sentenceLength), length: sentenceLength}}
		}
		for i := range r.sentences {
			all = append(all, &r.sentences[i])
		}
	}
	w := window{sentences: fill(all, 0, 1)}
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

// cost is the characters that a sentence adds after the one before it.
func cost(all []*sentence, i int) int {
	if all[i].sameMessage(all[i-1]) {
		return all[i].length
	}
	return all[i].length + len("\n"+all[i].of.Label()+": ")
}

// fill widens a run of sentences until there is no room. An answer mostly follows the words that find
// it, so most goes to what comes after, which may be the next messages.
func fill(all []*sentence, from, to int) []*sentence {
	length := all[from].length
	for i := from + 1; i < to; i++ {
		length += cost(all, i)
	}
	back := func(limit int) {
		for ; from > 0 && length+all[from-1].length <= limit && all[from].sameMessage(all[from-1]); from-- {
			length += all[from-1].length
		}
	}
	ahead := func(own bool) {
		for ; to < len(all) && length+cost(all, to) <= room && (!own || all[to].sameMessage(all[to-1])); to++ {
			length += cost(all, to)
		}
	}
	back(length + int(float64(room-length)*P.backShare))
	ahead(true)
	back(room)
	ahead(false)
	// Output says little without its command.
	if from > 0 && all[from].of.Kind == Output && all[from-1].startsMessage() && all[from-1].of.Kind == Command &&
		length+all[from-1].length+cost(all, from)-all[from].length <= room && P.cmdBefore > 0 {
		from--
	}
	return all[from:to]
}

// text returns the snippet.
func (w window) text() string {
	var text strings.Builder
	for i, s := range w.sentences {
		switch {
		case i == 0 && !s.startsMessage():
			text.WriteString(checkpoint.Gap + " ")
		case i == 0:
		case !s.sameMessage(w.sentences[i-1]):
			text.WriteString("\n\n" + s.of.Label() + ": ")
		default:
			text.WriteString(between(w.sentences[i-1], s))
		}
		text.WriteString(strings.Join(strings.Fields(s.text()), " "))
	}
	if last := w.sentences[len(w.sentences)-1]; last != &last.of.sentences[len(last.of.sentences)-1] || last.of.goesOn {
		text.WriteString(" " + checkpoint.Gap)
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
