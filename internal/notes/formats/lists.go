package formats

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
)

// list is one of the lists that a checkpoint's items fall into. Each form has fields for some of
// them, and keeps the rest under a key of its own.
type list struct {
	key, heading string
	section      checkpoint.Section
	field        string
}

var (
	goal      = list{"goal", "Goal", checkpoint.Goal, ""}
	rules     = list{"rules", "Rules", checkpoint.Decisions, outline.FieldRules}
	pinned    = list{"pinned", "Pinned", checkpoint.Decisions, outline.FieldPinned}
	critical  = list{"critical_context", "Critical context", checkpoint.Decisions, outline.FieldCritical}
	decisions = list{"decisions", "Decisions", checkpoint.Decisions, ""}
	deadEnds  = list{"dead_ends", "Dead ends", checkpoint.Decisions, outline.FieldDeadEnds}
	done      = list{"done", "Done", checkpoint.Done, ""}
	failing   = list{"failing", "Blockers", checkpoint.Failing, ""}
	next      = list{"next", "Next steps", checkpoint.Next, ""}
	files     = list{"files", "Files", checkpoint.Files, ""}
	said      = list{"conversation", "Conversation", checkpoint.Conversation, ""}
)

func allLists() []list {
	return []list{goal, rules, pinned, critical, decisions, deadEnds, done, failing, next, files, said}
}

// fieldJSON marks an item whose text is an element of a JSON array that was no string.
const fieldJSON = "json"

func listOf(item checkpoint.Item) list {
	field := item.Field
	switch {
	case item.Pinned:
		return pinned
	case field == outline.FieldRules && item.Origin == checkpoint.FromFile:
		return decisions // An export must not turn a stranger's THOUGHTS.md into rules.
	case item.Section == checkpoint.Rules && field == "":
		return rules
	}
	lists := allLists()
	if i := slices.IndexFunc(lists, func(l list) bool { return field != "" && l.field == field }); i >= 0 {
		return lists[i]
	}
	if i := slices.IndexFunc(lists, func(l list) bool { return l.section == item.Section && l.field == "" }); i >= 0 {
		return lists[i]
	}
	return decisions
}

// Binding reports whether an imported item is a rule, a pin or critical context in its file.
func Binding(item checkpoint.Item) bool {
	return item.Field == rules.field || item.Field == pinned.field || item.Field == critical.field
}

func (l list) item(text string) checkpoint.Item {
	if l == said {
		kind, text := checkpoint.CutSpeaker(text)
		return checkpoint.Item{Section: l.section, Kind: kind, Text: text}
	}
	return checkpoint.Item{Section: l.section, Field: l.field, Text: text, Layer: checkpoint.Important, Explicit: true}
}

// pile holds the items that an export has not placed yet.
type pile []checkpoint.Item

func newPile(items []checkpoint.Item) pile {
	seen := map[string]bool{}
	items = slices.Clone(items)
	for i := range items {
		if item := &items[i]; item.Section == checkpoint.Conversation {
			item.Text = item.Kind.Speaker() + item.Quote(nil)
		} else if item.Spans != nil {
			item.Text = item.Quote(nil)
		}
	}
	return slices.DeleteFunc(items, func(item checkpoint.Item) bool {
		repeat := seen[item.Text]
		seen[item.Text] = true
		return repeat || strings.TrimSpace(item.Text) == "" || endsTurn(item)
	})
}

// endsTurn recognises the line that says that a turn is over, which is neither a step nor a result.
// Release 0.1.0 stored it with no kind.
func endsTurn(item checkpoint.Item) bool {
	return item.Kind == checkpoint.KindTurn && item.Section == checkpoint.Done || item.Kind == "" && item.Text == "The last turn ran to its end."
}

// take removes and returns the items of some lists.
func (p *pile) take(lists ...list) texts {
	taken := texts{}
	*p = slices.DeleteFunc(*p, func(item checkpoint.Item) bool {
		wanted := slices.Contains(lists, listOf(item))
		if wanted {
			taken = append(taken, element{item.Text, item.Field == fieldJSON})
		}
		return wanted
	})
	return taken
}

// extension is the key "ckpt" of the JSON and YAML forms: what they have no field of their own for.
type extension struct {
	Lists map[string]texts `json:"lists,omitempty" yaml:"lists,omitempty"`
	Tasks []task           `json:"tasks,omitempty" yaml:"tasks,omitempty"`
	Stamp string           `json:"stamp,omitempty" yaml:"-"`
}

type task struct {
	ID     prose `json:"id,omitempty" yaml:"id,omitempty"`
	Title  prose `json:"title" yaml:"title"`
	Status prose `json:"status" yaml:"status"`
	Phase  prose `json:"phase,omitempty" yaml:"phase,omitempty"`
}

func (p *pile) rest(tasks []checkpoint.Task) extension {
	e := extension{Lists: map[string]texts{}}
	for _, t := range tasks {
		e.Tasks = append(e.Tasks, task{prose(t.ID), prose(t.Title), prose(t.Status), prose(t.Phase)})
	}
	for _, l := range allLists() {
		if taken := p.take(l); len(taken) > 0 {
			e.Lists[l.key] = taken
		}
	}
	return e
}

func (d *Document) addExtension(e extension) {
	for _, l := range allLists() {
		d.add(l, e.Lists[l.key]...)
	}
	for _, t := range e.Tasks {
		d.Tasks = append(d.Tasks, checkpoint.Task{
			ID: string(t.ID), Title: string(t.Title), Status: checkpoint.TaskStatus(t.Status), Phase: string(t.Phase),
		})
	}
}

func (d *Document) add(l list, elements ...element) {
	for _, e := range elements {
		item := l.item(e.text)
		if e.raw && l.field == "" {
			item.Field = fieldJSON
		}
		d.Items = append(d.Items, item)
	}
}

// addGoal reads the one string in which a form holds the goal, a line for each item.
func (d *Document) addGoal(text scalar) {
	for line := range strings.Lines(string(text)) {
		d.add(goal, element{text: line})
	}
}
