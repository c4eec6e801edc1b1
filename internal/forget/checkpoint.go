package forget

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
)

// Checkpoint returns a checkpoint without what is forgotten, and whether it had any. The given one is not changed.
func (s Set) Checkpoint(cp *checkpoint.Checkpoint) (*checkpoint.Checkpoint, bool) {
	if s.Empty() {
		return cp, false
	}
	clean := *cp
	var left []checkpoint.Item
	for _, item := range cp.Items {
		if item, stays := s.Item(item); stays {
			left = append(left, item)
		}
	}
	clean.KeepItems(left)
	clean.Tasks, clean.CriticalKeys = slices.DeleteFunc(slices.Clone(cp.Tasks), s.Task), slices.DeleteFunc(slices.Clone(cp.CriticalKeys), s.Holds)
	clean.Summary, clean.Workflow = s.Cut(clean.Summary), s.Cut(cp.Workflow)
	clean.Context, clean.Carried = JSON(cp.Context, s.Cut), JSON(cp.Carried, s.Cut)
	if s.Check(cp.Check) {
		clean.Check = nil
	}
	// A model's lines may tell of what is forgotten in other words.
	if !reflect.DeepEqual(&clean, cp) || !cp.Created.After(s.Last) {
		clean.KeepItems(slices.DeleteFunc(slices.Clone(left), func(item checkpoint.Item) bool { return item.Kind == checkpoint.KindHandoff }))
	}
	return &clean, !reflect.DeepEqual(&clean, cp)
}

// Task reports whether a task is forgotten.
func (s Set) Task(t checkpoint.Task) bool {
	return s.Provenances.Has(t.Provenance) || s.Part(t.Title) || s.HasLines() && s.Holds(t.ID+" "+t.Title) || s.Holds(t.Phase)
}

// Check reports whether a check is forgotten.
func (s Set) Check(c *checkpoint.Check) bool {
	return c != nil && (s.Provenances.Has(c.Provenance) || s.Part(c.Command))
}

// Item returns an item without its forgotten sentences, and whether any of it stays.
func (s Set) Item(item checkpoint.Item) (checkpoint.Item, bool) {
	if s.Provenances.Has(item.Provenance) {
		return item, false
	}
	if s.Surveys() {
		if s.survey.lines[item.ID()] = item.Text; fromEvents(item) {
			s.survey.add(s.place, item.Text).fromEvents = true
			return item, true
		}
	}
	if item.Spans == nil {
		text := s.Cut(item.Text)
		// What is left of a line from events would claim something else.
		stays := text == item.Text || !fromEvents(item) && len(prose.Runs(text)) > 0
		item.Text = text
		return item, stays
	}
	var found []prose.Run // A line can lie across two sentences.
	if s.HasLines() {
		found = s.find(item.Text)
	}
	old := item.Sentences()
	var text strings.Builder
	var spans []checkpoint.Span
	place := map[int]int{} // Of each old span that stays, among the new.
	for i, span := range old {
		if overlaps(found, span.From, span.To) || s.Holds(item.Text[span.From:span.To]) {
			continue
		}
		if _, follows := place[i-1]; follows {
			text.WriteString(item.Text[old[i-1].To:span.From])
		} else if len(spans) > 0 {
			text.WriteString(" " + checkpoint.Gap + " ")
		} else if i > 0 || span.From > 0 {
			text.WriteString(checkpoint.Gap + " ")
		}
		sentence := item.Text[span.From:span.To]
		lead, leadStays := place[i-span.Lead]
		if span.Lead = 0; leadStays {
			span.Lead = len(spans) - lead
		}
		span.From, span.To = text.Len(), text.Len()+len(sentence)
		text.WriteString(sentence)
		place[i], spans = len(spans), append(spans, span)
	}
	if len(spans) == len(old) {
		return item, true
	}
	if _, lastStays := place[len(old)-1]; !lastStays || old[len(old)-1].To < len(item.Text) {
		text.WriteString(" " + checkpoint.Gap)
	}
	item.Text, item.Spans = text.String(), spans
	return item, len(spans) > 0
}

// fromEvents reports whether an item is ckpt's own wording around a command, a task or the like.
func fromEvents(item checkpoint.Item) bool {
	return item.Kind == checkpoint.KindTask || item.Kind == checkpoint.KindTasks || item.Origin == checkpoint.FromTool && item.Spans == nil
}

// JSON rewrites the strings of a JSON text, keys too, and its numbers, which then become strings. All else stays byte for byte.
func JSON(data []byte, rewrite func(string) string) []byte {
	var out []byte
	tokens, done := json.NewDecoder(bytes.NewReader(data)), 0
	tokens.UseNumber()
	for {
		start := int(tokens.InputOffset())
		token, err := tokens.Token()
		if err != nil {
			break
		}
		text, _ := token.(string)
		if number, is := token.(json.Number); is {
			text = string(number)
		}
		if rewritten := rewrite(text); rewritten != text {
			quoted, _ := json.Marshal(rewritten) // A string never fails.
			out, done = append(append(out, data[done:start+bytes.IndexAny(data[start:], `"-0123456789`)]...), quoted...), int(tokens.InputOffset())
		}
	}
	if done == 0 {
		return data
	}
	return append(out, data[done:]...)
}
