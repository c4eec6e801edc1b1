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
	message   *message
	// repeats counts the other candidates with the same text.
	repeats int
}

// message is as much of one as has been read.
type message struct {
	first        *reading
	before, next *message
	length       int
	terms        termSet
	// goesOn says that it has more passages than were read.
	goesOn bool
}

// sentence is the unit of which a snippet is made. A long one is cut into several.
type sentence struct {
	of *reading
	// from and to are its place in the passage. length is its characters when shown, and offset those before it in the message.
	from, to, length, offset int
	matches                  []terms.Match
	terms                    termSet
	// odds is how likely it is to hold the answer, against other sentences.
	odds float64
	// taken says that a window has it.
	taken bool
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
	r := sentencesOf(p)
	matches := f.matcher.Find(p.Text, p.language)
	for i := range r.sentences {
		s := &r.sentences[i]
		for len(matches) > 0 && matches[0].End <= s.to {
			if matches[0].Start >= s.from {
				s.matches, s.terms = append(s.matches, matches[0]), s.terms|1<<matches[0].Term
			}
			matches = matches[1:]
		}
	}
	return r
}

// after puts a passage into its message, given the passage just before it if that has been read.
func (r *reading) after(last *reading) {
	r.message = &message{first: r}
	if last != nil && r.continues {
		r.message = last.message
	} else if last != nil {
		r.message.before, last.message.next = last.message, r.message
	}
	for _, s := range r.all() {
		s.offset = r.message.length
		r.message.length, r.message.terms = s.offset+s.length, r.message.terms|s.terms
	}
}

func (r *reading) all() []*sentence {
	all := make([]*sentence, len(r.sentences))
	for i := range all {
		all[i] = &r.sentences[i]
	}
	return all
}

func (s *sentence) text() string { return s.of.Text[s.from:s.to] }

// follows reports whether a sentence is the next of another's message.
func (s *sentence) follows(before *sentence) bool {
	return s.of.message == before.of.message && s.offset == before.offset+before.length
}

func (s *sentence) endsMessage() bool {
	return s.offset+s.length == s.of.message.length && !s.of.message.goesOn
}
