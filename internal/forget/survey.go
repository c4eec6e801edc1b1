package forget

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ckpt/internal/session/prose"
)

// partialBytes is the length from which text is found inside longer words too.
const partialBytes = 6

// Survey is the distinct sentences of all that a project has stored.
type Survey struct {
	sentences map[string]*sentence
	// lines has the text of each line of a brief by its id.
	lines map[string]string
	// parts are the commands, titles and the like that the lines from events are made of, each with its wording there.
	parts map[string]string
}

type sentence struct {
	text, place string
	// words is its lower-case words, each between spaces, and shown the same without markup.
	words, shown string
	fromEvents   bool
}

// reads reports whether either form of the sentence passes a test against some words.
func (s *sentence) reads(test func(text, words string) bool, words string) bool {
	return test(s.words, words) || test(s.shown, words)
}

func (s *sentence) is(words string) bool { return s.words == words || s.shown == words }

// NewSurvey returns an empty survey, and the set that fills it.
func NewSurvey() (*Survey, Set) {
	v := &Survey{map[string]*sentence{}, map[string]string{}, map[string]string{}}
	return v, Set{survey: v}
}

// wordsOf gives an accent one form, since a copy of a text may have the other.
func wordsOf(text string) string {
	var words strings.Builder
	text = norm.NFC.String(text)
	for _, run := range prose.Runs(text) {
		words.WriteString(" " + strings.ToLower(text[run.Start:run.End]))
	}
	return words.String() + " "
}

func (v *Survey) add(place, text string) *sentence {
	if v.sentences[text] == nil {
		shown, _ := prose.Unmark(text)
		text = strings.Clone(text)
		v.sentences[text] = &sentence{text: text, place: place, words: wordsOf(text), shown: wordsOf(shown)}
	}
	return v.sentences[text]
}

// Line returns the text of the line with this id, or "".
func (v *Survey) Line(id string) string { return v.lines[id] }

// Holding lists the sentences that hold a forgotten line.
func (v *Survey) Holding(forgotten Set) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v.sentences)), func(text string) bool { return !forgotten.Holds(text) })
}

// Places lists where a forgotten line still is.
func (v *Survey) Places(forgotten Set) []string {
	places := map[string]bool{}
	for _, s := range v.sentences {
		if !places[s.place] && forgotten.Holds(s.text) {
			places[s.place] = true
		}
	}
	return slices.Sorted(maps.Keys(places))
}

// holding returns the sentences that have these words, in whatever form.
func holding(sentences []*sentence, words string) (holders []*sentence) {
	for _, s := range sentences {
		if s.reads(strings.Contains, words) {
			holders = append(holders, s)
		}
	}
	return holders
}
