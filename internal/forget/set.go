// Package forget finds the sentences that hold some text, and takes them out of whatever can hold them.
// A Survey finds them by their text. A Set knows them by hashes alone, so it can be kept.
//
// Whatever holds text has one function that applies a Set to it. A Survey's Set runs through the same functions
// and only collects, so what can be found and what can be removed are the same.
package forget

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
)

const (
	// distinctiveWords is the length from which a line is not in another sentence by chance.
	distinctiveWords = 4
	// anywhere ends the fingerprint of a shorter line that is forgotten inside sentences too.
	anywhere = "*"
	hashBase = 0x9e3779b97f4a7c15
)

// Line names a forgotten line without holding it.
type Line struct {
	ID string
	// Fingerprint is the number of its words and their hash. It is stored, so it must never change.
	Fingerprint string
}

// LineOf names a text whatever its letter case, spacing and markup. Unless inside is set, a short one
// is forgotten only where it is a whole sentence.
func LineOf(text string, inside bool) Line {
	words := prose.Runs(text)
	fingerprint := strconv.Itoa(len(words)) + ":" + strconv.FormatUint(sumOf(words), 16)
	if inside && len(words) < distinctiveWords {
		return Line{checkpoint.LineID(text + anywhere), fingerprint + anywhere}
	}
	return Line{checkpoint.LineID(text), fingerprint}
}

// Short reports whether the line has so few words that its hash would give it away.
func (l Line) Short() bool { return l.phrase().words < distinctiveWords }

type phrase struct {
	words int
	sum   uint64
	// alone says that it counts only as a whole sentence.
	alone bool
}

func (l Line) phrase() (p phrase) {
	count, hash, _ := strings.Cut(l.Fingerprint, ":")
	hash, inside := strings.CutSuffix(hash, anywhere)
	p.words, _ = strconv.Atoi(count) // A damaged fingerprint matches nothing.
	p.sum, _ = strconv.ParseUint(hash, 16, 64)
	p.alone = !inside && p.words < distinctiveWords
	return p
}

func sumOf(words []prose.Run) (sum uint64) {
	for _, w := range words {
		sum = sum*hashBase + w.Hash
	}
	return sum
}

// Set is what has been forgotten. The zero value has nothing.
type Set struct {
	// Provenances are the forgotten checkpoints and sessions.
	Provenances checkpoint.ProvenanceSet
	// Last is the time of the latest forgetting.
	Last time.Time

	phrases map[phrase]time.Time
	lengths []int
	since   time.Time
	// retyped has, by their timestamps, the messages that came later than those say, and when they came.
	retyped map[int64]time.Time

	survey *Survey
	place  string
	roots  []string
}

// Add puts in a line that was forgotten at a time.
func (s *Set) Add(line Line, at time.Time) {
	p := line.phrase()
	if s.phrases == nil {
		s.phrases = map[phrase]time.Time{}
	}
	if before, known := s.phrases[p]; !known || at.After(before) {
		s.phrases[p] = at
	}
	if at.After(s.Last) {
		s.Last = at
	}
	if p.words > 0 && !slices.Contains(s.lengths, p.words) {
		s.lengths = append(s.lengths, p.words)
	}
}

// AddRetyped records that the message with a timestamp was typed after a forgetting.
func (s *Set) AddRetyped(stamp int64, after time.Time) {
	if s.retyped == nil {
		s.retyped = map[int64]time.Time{}
	}
	s.retyped[stamp] = after.Add(time.Nanosecond)
}

// In tells a survey where the next texts are, and which folders a brief leaves off their paths.
func (s Set) In(place string, roots ...string) Set {
	s.place, s.roots = place, roots
	return s
}

// Surveys reports whether the set only collects.
func (s Set) Surveys() bool { return s.survey != nil }

// HasLines reports whether any line is forgotten.
func (s Set) HasLines() bool { return len(s.lengths) > 0 && !s.since.After(s.Last) }

// Empty reports whether nothing is.
func (s Set) Empty() bool { return !s.HasLines() && len(s.Provenances) == 0 && !s.Surveys() }

// Since returns the set for text that was said at a time: a line that was forgotten before has been said anew.
func (s Set) Since(said time.Time) Set {
	s.since = cmp.Or(s.retyped[said.UnixNano()], said)
	return s
}

// Holds reports whether a text has a forgotten line in it.
func (s Set) Holds(text string) bool { return len(s.find(text)) > 0 }

// Part is Holds for a command, a path or the like, from which a line about events is made.
func (s Set) Part(text string) bool {
	if s.Surveys() {
		shown := strings.TrimPrefix(text, "https://")
		for _, root := range s.roots {
			shown = strings.ReplaceAll(shown, root+"/", "")
		}
		s.survey.parts[text] = shown
	}
	return s.Holds(text)
}

// Cut puts a gap in place of each sentence that has a forgotten line, or a part of one, in it.
func (s Set) Cut(text string) string { return s.Replace(text, checkpoint.Gap) }

// Replace is Cut with another mark.
func (s Set) Replace(text, mark string) string {
	found := s.find(text)
	if len(found) == 0 {
		return text
	}
	var kept strings.Builder
	done := 0
	for from, to := range prose.Bounds(text) {
		if overlaps(found, from, to) {
			kept.WriteString(text[done:from] + mark)
			done = to
		}
	}
	return kept.String() + text[done:]
}

func overlaps(found []prose.Run, from, to int) bool {
	return slices.ContainsFunc(found, func(run prose.Run) bool { return run.Start < to && from < run.End })
}

// find slides a window of each known length over the words.
func (s Set) find(text string) (found []prose.Run) {
	if s.Surveys() {
		for from, to := range prose.Bounds(text) {
			s.survey.add(s.place, text[from:to])
		}
	}
	if !s.HasLines() || text == "" {
		return nil
	}
	words := prose.Runs(text)
	for _, length := range s.lengths {
		sum, leaving := uint64(0), uint64(1)
		for i, w := range words {
			if sum = sum*hashBase + w.Hash; i < length {
				leaving *= hashBase
			} else {
				sum -= leaving * words[i-length].Hash
			}
			if i+1 < length {
				continue
			}
			start := words[i+1-length].Start
			if s.has(phrase{length, sum, false}) || length < distinctiveWords && s.has(phrase{length, sum, true}) && standsAlone(text[:start], text[w.End:]) {
				found = append(found, prose.Run{Start: start, End: w.End})
			}
		}
	}
	for from, to := range prose.Bounds(text) {
		if s.hasAsShown(text[from:to]) {
			found = append(found, prose.Run{Start: from, End: to})
		}
	}
	return found
}

func (s Set) has(p phrase) bool {
	at, known := s.phrases[p]
	return known && !s.since.After(at)
}

// oldLabels went before a quoted prompt in release 0.1.0, whose tombstones hash the two together.
var oldLabels = [...]string{"Asked earlier", "Agreed", "Began with", "Plan", "Wider aim", "Following up on", "The user pasted", "Pasted with it"}

// hasAsShown reports whether a sentence was forgotten in the words in which a brief had it.
func (s Set) hasAsShown(sentence string) bool {
	if strings.Contains(sentence, "](") {
		if shown, _ := prose.Unmark(sentence); len(shown) < len(sentence) && s.Holds(shown) {
			return true
		}
	}
	words := prose.Runs(sentence)
	return s.has(phrase{len(words), sumOf(words), true}) || len(words) > 1 && slices.ContainsFunc(oldLabels[:], func(label string) bool {
		all := append(prose.Runs(label), words...)
		return s.has(phrase{len(all), sumOf(all), len(all) < distinctiveWords})
	})
}

func standsAlone(before, after string) bool {
	const stops = "\n.!?:;。！？…"
	isMarkup := func(r rune) bool { return !prose.InRun(r) && !strings.ContainsRune(stops, r) }
	last, size := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isMarkup))
	next, nextSize := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, isMarkup))
	return (size == 0 || !prose.InRun(last)) && (nextSize == 0 || !prose.InRun(next))
}
