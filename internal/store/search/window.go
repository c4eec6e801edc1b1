package search

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

// SnippetLength is the most characters that a hit shows.
const SnippetLength = 700

// window is the sentences that a hit shows, in their order. They are of one exchange, and may have gaps between them.
type window struct {
	// anchor is the passage of the likeliest match, which gives the hit its id and speaker.
	anchor    *reading
	sentences []*sentence
	terms     termSet
	// odds is the sum of its sentences'.
	odds float64
	// repeats counts the windows that it stands for.
	repeats int
}

// wholly returns the window that shows passages from their start.
func wholly(passages ...passage) (w window) {
	var last *reading
	room := SnippetLength
	for _, p := range passages {
		r := sentencesOf(p)
		if r.after(last); last == nil {
			w.anchor = r
		}
		for _, s := range r.all() {
			if room -= s.cost(s.offset > 0, s.offset > 0); room < 0 {
				return w
			}
			w.sentences = append(w.sentences, s)
		}
		last = r
	}
	return w
}

// Start returns as much of a text's start as a hit shows.
func Start(text string) string {
	if text = strings.Join(strings.Fields(text), " "); offsetOf(text, SnippetLength) == len(text) {
		return text
	}
	return wholly(passage{Message: Message{Text: text}}).text()
}

// laterOutput labels output that could be taken for that of the command above it.
const laterOutput = "Tool output of a later step"

// cost is the most characters that a sentence adds to a window, which may already show its message, or its neighbour there.
func (s *sentence) cost(messageShown, neighbourShown bool) int {
	const gapMarks, setOff = 4, len("\n\n: ")
	switch {
	case neighbourShown:
		return s.length
	case messageShown:
		return s.length + gapMarks
	case s.of.Kind == Output:
		return s.length + gapMarks + setOff + len(laterOutput)
	}
	return s.length + gapMarks + setOff + len(s.of.Label())
}

// text returns the snippet. Each message has its label, but for the anchor's at the start.
func (w window) text() string {
	var text strings.Builder
	for i, s := range w.sentences {
		switch {
		case i == 0 || s.of.message != w.sentences[i-1].of.message:
			text.WriteString(w.label(i))
			if s.offset > 0 || s.of.message.first.continues {
				text.WriteString(checkpoint.Gap + " ")
			}
		case s.follows(w.sentences[i-1]):
			text.WriteString(between(w.sentences[i-1], s))
		default:
			text.WriteString(" ")
		}
		text.WriteString(strings.Join(strings.Fields(s.text()), " "))
		if !s.endsMessage() && (i+1 == len(w.sentences) || !w.sentences[i+1].follows(s)) {
			text.WriteString(" " + checkpoint.Gap)
		}
	}
	return text.String()
}

// label introduces the message that starts at one of the sentences.
func (w window) label(i int) string {
	r := w.sentences[i].of
	if i == 0 {
		if r.message == w.anchor.message {
			return ""
		}
		return r.Label() + ": "
	}
	if above := w.sentences[i-1].of; r.Kind == Output && (above.Kind == Output || above.Kind == Command && r.message.before != above.message) {
		return "\n\n" + laterOutput + ": "
	}
	return "\n\n" + r.Label() + ": "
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
