// Package outline turns free-form Markdown notes into the items of a checkpoint. Headings, prefixes
// and statuses choose the section; nothing that it reads becomes a rule.
package outline

import (
	"cmp"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
	"ckpt/internal/sys/markdown"
)

// scope is a heading, or a line that introduces a list, and what it says of the text under it.
type scope struct {
	label
	// below is what the headings under it inherit.
	below label
	// depth is tagDepth, headingDepth plus a level, or listDepth plus an indent.
	depth int
	date  string
	// first is the place of its first entry.
	first int
	// subject is the text of a heading that is no label, or of a list item.
	subject string
	// named is set once the subject is part of an entry.
	named bool
}

const tagDepth, headingDepth, listDepth = 1, 1, 10

type entry struct {
	checkpoint.Item
	date string
}

type reader struct {
	scopes  []scope
	entries []entry
	// topic is a subheading that waits to go before the first statement under it.
	topic string
	// open says that a reason would belong to the last entry.
	open bool
	// problem is the place of the first entry of the latest problem, or -1 if something else has come since.
	problem int
	// tags says of each open tag whether it began a scope.
	tags []bool
}

// Items returns a document's statements, oldest first, without origin, source or score. Those that a
// heading, prefix or status marks are Explicit; the rest go under Decisions in the useful layer.
func Items(text string) []checkpoint.Item {
	r := reader{scopes: []scope{{}}, problem: -1}
	all := blocks(text)
	first := slices.IndexFunc(all, isHeading)
	for i, block := range all {
		switch {
		case block.Tag:
			r.tag(block.Text)
		case i == first && r.title(block, all[i+1:]):
		case block.Kind == markdown.Heading:
			r.heading(markdown.Unbold(block.Text), headingDepth+block.Level)
		case block.Kind == markdown.Row:
			r.row(block)
		default:
			r.statement(block)
		}
	}
	r.flushTopic()
	// Some logs put the newest entry on top; their dated headings say so.
	slices.SortStableFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.date, b.date) })
	items := make([]checkpoint.Item, len(r.entries))
	for i, e := range r.entries {
		items[i] = e.Item
	}
	return items
}

// Section returns the section and field that a heading stands for.
func Section(heading string) (section checkpoint.Section, field string, found bool) {
	l, _ := readLabel(heading, headingWords)
	return l.section, l.field, l.section != ""
}

func (r *reader) scope() *scope { return &r.scopes[len(r.scopes)-1] }

// enter leaves every scope at this depth or deeper, and returns the one that is left.
func (r *reader) enter(depth int) scope {
	r.scopes = slices.DeleteFunc(r.scopes, func(s scope) bool { return s.depth >= depth })
	return *r.scope()
}

func (r *reader) add(l label, text string) {
	if r.open = !phrase.SaysNone(text) && (l.section != "" || !isMetadata(text)); !r.open {
		if text != "" && l.section == checkpoint.Failing {
			r.topic = "" // "Critical: none".
		}
		return
	}
	if l.section == checkpoint.Failing && deniesFailure(text) {
		l, r.topic = label{}, ""
	}
	if r.topic != "" {
		text, r.topic = r.topic+": "+text, ""
	}
	e := entry{checkpoint.Item{Text: l.lead + text}, r.scope().date}
	if e.date == "" && len(r.entries) > 0 {
		e.date = r.entries[len(r.entries)-1].date
	}
	if l.section == checkpoint.Files {
		if found := paths(text); len(found) > 0 {
			e.place(l)
			for _, e.Text = range found {
				r.entries = append(r.entries, e)
			}
			r.open = false
			return
		}
		l = label{}
	}
	e.place(l)
	r.entries = append(r.entries, e)
}

// place puts an entry in a label's section.
func (e *entry) place(l label) {
	e.Section, e.Field, e.Layer, e.Explicit = l.section, l.field, checkpoint.Important, true
	if l.section == "" {
		e.Section, e.Layer, e.Explicit = checkpoint.Decisions, checkpoint.Useful, false
	}
}

// withStatus returns the label of something that has a status of its own.
func (l label) withStatus(status checkpoint.TaskStatus) label {
	switch {
	case status == "", l.section == checkpoint.Files, l.field == FieldDeadEnds:
		return l
	case status == checkpoint.Completed && l.section == checkpoint.Decisions:
		return l
	case status == checkpoint.Completed:
		return label{section: checkpoint.Done}
	case status == checkpoint.Cancelled:
		return label{}
	case status == checkpoint.Failed, status == checkpoint.Blocked, l.section == checkpoint.Failing:
		return label{section: checkpoint.Failing, role: blocker}
	}
	return label{section: checkpoint.Next}
}
