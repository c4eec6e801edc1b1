package forget

import (
	"maps"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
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
	files map[string]string
}

type sentence struct {
	text, place string
	// words is its lower-case words, each between spaces, and shown the same without markup.
	words, shown string
	fromEvents   bool
}

// NewSurvey returns an empty survey.
func NewSurvey() *Survey {
	return &Survey{map[string]*sentence{}, map[string]string{}, map[string]string{}, map[string]string{}}
}

func wordsOf(text string) string {
	var words strings.Builder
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

// Text adds a text. Its place is what the user is told if it cannot be forgotten.
func (v *Survey) Text(place, text string) {
	for from, to := range prose.Bounds(text) {
		v.add(place, text[from:to])
	}
}

// Part adds something from which a line is made, and the wording that it has there.
func (v *Survey) Part(place, text, shown string) {
	v.Text(place, text)
	v.parts[text] = shown
}

// File adds a file that is made from the rest. Only Places looks at it.
func (v *Survey) File(path, text string) { v.files[path] = text }

// Items adds the lines of a brief.
func (v *Survey) Items(place string, items []checkpoint.Item) {
	for _, item := range items {
		if v.lines[item.ID()] = item.Text; fromEvents(item) {
			v.add(place, item.Text).fromEvents = true
			continue
		}
		for _, span := range item.Sentences() {
			v.Text(place, item.Text[span.From:span.To])
		}
	}
}

// Checkpoint adds all the text that Set.Checkpoint can take out.
func (v *Survey) Checkpoint(cp *checkpoint.Checkpoint) {
	place := "checkpoint " + cp.ID
	v.Items(place, cp.Items)
	v.Text(place, strings.Join(append([]string{cp.Summary, cp.Workflow}, cp.CriticalKeys...), "\n"))
	for _, task := range cp.Tasks {
		v.Part(place, task.Title, task.Title)
		v.Text(place, task.Phase)
	}
	if cp.Check != nil {
		v.Part(place, cp.Check.Command, cp.Check.Command)
	}
	JSON(slices.Concat(cp.Context, cp.Carried), func(text string) string {
		v.Text(place, text)
		return text
	})
}

// Line returns the text of the line with this id, or "".
func (v *Survey) Line(id string) string { return v.lines[id] }

// Places lists where a forgotten line still is.
func (v *Survey) Places(forgotten Set) []string {
	places := map[string]bool{}
	for _, s := range v.sentences {
		if !places[s.place] && forgotten.Holds(s.text) {
			places[s.place] = true
		}
	}
	for path, text := range v.files {
		if forgotten.Holds(text) {
			places[path] = true
		}
	}
	return slices.Sorted(maps.Keys(places))
}

// holding returns the sentences that have these words, in whatever form.
func holding(sentences []*sentence, words string) (holders []*sentence) {
	for _, s := range sentences {
		if strings.Contains(s.words, words) || strings.Contains(s.shown, words) {
			holders = append(holders, s)
		}
	}
	return holders
}
