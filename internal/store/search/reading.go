package search

import (
	"strings"
	"unicode/utf8"

	"ckpt/internal/session/prose"
	"ckpt/internal/store/search/terms"
)

// reading is a passage in sentences, with what the query matches in each.
type reading struct {
	passage
	sentences []sentence
	terms     termSet
}

// sentence is the unit of which a snippet is made. A long one is cut into several.
type sentence struct {
	of *reading
	// from and to are its place in the passage, and length its characters when shown.
	from, to, length int
	matches          []terms.Match
	terms            termSet
	// phrases has the terms that stand beside their neighbour in the query.
	phrases termSet
}

// sentenceLength is the most characters of one.
const sentenceLength = 160

func sentencesOf(p passage) *reading {
	r := &reading{passage: p}
	for from, to := range prose.Bounds(p.Text) {
		for from < to {
			end := offsetOf(p.Text[from:to], sentenceLength)
			if from+end < to {
				end = wordEnd(p.Text[from:to], end)
			}
			// A table's rule or a code fence would only take room.
			if text := p.Text[from : from+end]; strings.Trim(text, "|-:`= ─━═") != "" {
				r.sentences = append(r.sentences, sentence{of: r, from: from, to: from + end, length: shownLength(text)})
			}
			from += end
		}
	}
	if len(r.sentences) == 0 {
		r.sentences = []sentence{{of: r, to: offsetOf(p.Text, sentenceLength), length: sentenceLength}}
	}
	return r
}

// shownLength counts the characters of a text once its runs of spaces are single, and one to part it from the next.
func shownLength(text string) int {
	length := 1
	for i := range len(text) {
		if utf8.RuneStart(text[i]) && (text[i] != ' ' || i == 0 || text[i-1] != ' ') {
			length++
		}
	}
	return length
}

// reading returns a passage with its matches.
func (f *finder) reading(p passage) *reading {
	if r := f.read[p.id]; r != nil {
		if r.goesOn = r.goesOn || p.goesOn; r.command == 0 || p.command != 0 && p.command < r.command {
			r.command = p.command
		}
		return r
	}
	r := sentencesOf(p)
	f.read[p.id] = r
	matches := f.matcher.Find(p.Text, p.language)
	for i := range r.sentences {
		s := &r.sentences[i]
		for len(matches) > 0 && matches[0].End <= s.to {
			if matches[0].Start >= s.from {
				s.matches, s.terms = append(s.matches, matches[0]), s.terms|1<<matches[0].Term
			}
			matches = matches[1:]
		}
		s.phrases, r.terms = f.phrases(s.matches), r.terms|s.terms
	}
	return r
}

// phrases finds the terms that follow each other as they do in the query, with at most a short word between.
func (f *finder) phrases(matches []terms.Match) (set termSet) {
	const shortWord = len(" the ")
	var last *terms.Match
	for i, m := range matches {
		if place := f.terms[m.Term].Place; place >= 0 {
			if last != nil && f.terms[last.Term].Place == place-1 && m.Start-last.End <= shortWord {
				set |= 1<<last.Term | 1<<m.Term
			}
			last = &matches[i]
		}
	}
	return set
}

// follows reports whether a passage is the next of another's message.
func (r *reading) follows(before *reading) bool { return r.continues && r.id == before.id+1 }

// sameMessage reports whether a sentence goes on with the message of the one before it.
func (s *sentence) sameMessage(before *sentence) bool {
	return s.of == before.of || s.of.follows(before.of)
}

func (s *sentence) text() string { return s.of.Text[s.from:s.to] }

func (s *sentence) startsMessage() bool { return !s.of.continues && s == &s.of.sentences[0] }

func (s *sentence) endsMessage() bool {
	return !s.of.goesOn && s == &s.of.sentences[len(s.of.sentences)-1]
}
