package tracker

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
	"ckpt/internal/sys/markdown"
)

// boldLevel is the level of a line in bold that serves as a heading.
const boldLevel = 7

// section is a heading, and what it says of the lines under it.
type section struct {
	level int
	name  string
	// topic and group are inherited from the headings above, unless this one has its own.
	topic topic
	// group is the status of the plain items under a heading such as "In progress".
	group checkpoint.TaskStatus
	// isPhase is set if the heading calls itself a phase.
	isPhase bool
	// item is the heading as a task, if it could be one.
	item *item
}

// item is a heading or a list item that may be a task.
type item struct {
	Row
	marked Marked
	source markdown.Line
	// under is the section that holds it, and parent the list item.
	under  section
	parent *item
	// titleEnd is the last line of its title, which may be wrapped.
	titleEnd int
	// fields are the lines under it, such as "Status: done".
	fields map[Column]field
	// isPhase is as for a section. holds says that there are tasks under the heading.
	isPhase, holds bool
	// headings are the items of the headings above it.
	headings []*item
}

type field struct {
	line  int
	value string
}

func (p *parser) section() *section { return p.sections[len(p.sections)-1] }

// phase is the innermost heading that calls itself one, or else the innermost below the title.
func (p *parser) phase() string {
	name := ""
	for _, s := range slices.Backward(p.sections) {
		if s.isPhase && s.level < boldLevel {
			return s.name
		}
		if name == "" && s.level > 1 && s.level < boldLevel {
			name = s.name
		}
	}
	return name
}

func (p *parser) leave(level int) {
	p.sections, p.items = slices.DeleteFunc(p.sections, func(s *section) bool { return s.level >= level }), nil
}

func (p *parser) heading(line markdown.Line) {
	const topicWords = 5
	p.leave(line.Level)
	marked, outer := CutStatus(line.Text), p.section()
	s := &section{level: line.Level, name: cmp.Or(marked.Plain(), line.Text), topic: outer.topic, group: outer.group}
	words := phrase.Of(s.name)
	about, _ := topics.In(words)
	id, _ := cutID(s.name)
	switch group := groupStatus(line.Text); {
	case group != "":
		s.group, s.name = group, markdown.Unbold(line.Text)
	case about.Meaning > aboutPhase && line.Level > 1 && id == "" && phrase.Length(words) <= topicWords:
		s.topic, s.group = max(about.Meaning, s.topic), ""
	default:
		s.isPhase = about.Meaning == aboutPhase && id == ""
		if line.Level > 1 && s.topic == 0 {
			s.item = p.newItem(line, marked)
			s.item.isPhase = s.isPhase
		}
	}
	p.sections = append(p.sections, s)
}

func (p *parser) newItem(line markdown.Line, marked Marked) *item {
	it := &item{Row: Row{Phase: p.phase(), Line: line.Number, last: line.Number}, marked: marked, source: line, titleEnd: line.Number, under: *p.section()}
	it.ID, it.Title = cutID(marked.Plain())
	for _, s := range p.sections {
		if s.item != nil {
			it.headings = append(it.headings, s.item)
		}
	}
	p.candidates = append(p.candidates, it)
	return it
}

// statement reads a list item or a line of text.
func (p *parser) statement(line markdown.Line) {
	p.items = slices.DeleteFunc(p.items, func(it *item) bool { return it.source.Indent >= line.Indent })
	for _, it := range p.items {
		it.last = line.Number
	}
	marked := CutStatus(line.Text)
	column, value := CutField(line.Text)
	switch {
	case line.Kind == markdown.Text && len(p.items) == 0 && p.boldHeading(line, marked):
	case column != "" && column != Title && (marked.Before == "" || column == Status):
		p.field(column, field{line.Number, value})
	case line.Kind == markdown.Bullet || marked.Before != "":
		it := p.newItem(line, marked)
		if len(p.items) > 0 {
			it.parent = p.items[len(p.items)-1]
		}
		p.items = append(p.items, it)
	case len(p.items) > 0:
		p.unwrap(p.items[len(p.items)-1], line)
	case p.section().item == nil:
		p.leave(boldLevel)
	}
}

// unwrap adds a line to an item's title if the title was broken there to fit a width.
func (p *parser) unwrap(it *item, line markdown.Line) {
	const narrowest, longest = 55, 600
	above := strings.TrimSpace(p.lines[line.Number-2])
	if it.titleEnd == line.Number-1 && len(above) >= narrowest && len(it.Title) < longest && !strings.ContainsAny(above[len(above)-1:], ".!?:") {
		it.Title, it.titleEnd = it.Title+" "+markdown.Unbold(line.Text), line.Number
	}
}

// boldHeading reads a line such as "**Completed:**" or "**T-4: Export**" as a heading.
func (p *parser) boldHeading(line markdown.Line, marked Marked) bool {
	id, _ := cutID(marked.Plain())
	leadsIn := strings.HasSuffix(strings.TrimRight(line.Text, "*"), ":")
	isGroup := (leadsIn || markdown.IsBoldHeading(line.Text)) && groupStatus(line.Text) != ""
	if !isGroup && (id == "" || !strings.HasPrefix(marked.Text, "**")) {
		return false
	}
	line.Level = boldLevel
	p.heading(line)
	return true
}

// field gives a line such as "Owner: ci" to the item or the heading above it.
func (p *parser) field(column Column, f field) {
	var owner *item
	for _, s := range p.sections {
		if s.item != nil || s.level < boldLevel {
			owner = s.item
		}
	}
	if len(p.items) > 0 {
		owner = p.items[len(p.items)-1]
	}
	if owner == nil || f.value == "" {
		return
	}
	if owner.fields == nil {
		owner.fields = map[Column]field{}
	}
	if _, repeated := owner.fields[column]; !repeated {
		owner.fields[column] = f
	}
}

// addItems adds the candidates that are tasks. The last comes first, since a heading depends on what it holds.
func (p *parser) addItems() {
	uses := map[[2]string]int{}
	for _, it := range p.candidates {
		uses[[2]string{it.Phase, it.ID}]++
	}
	for _, it := range slices.Backward(p.candidates) {
		if it.Status = it.status(); it.Status == "" || !isTitle(it.Title) {
			continue
		}
		for _, heading := range it.headings {
			heading.holds = true
		}
		row := it.Row
		if it.ID != "" && uses[[2]string{it.Phase, it.ID}] > 1 {
			row.ID, row.Title = "", it.marked.Plain() // It was a name, such as "UTF-8".
		}
		value := func(column Column) string { return markdown.Unbold(it.fields[column].value) }
		row.Owner, row.Output, row.Notes, row.item = value(Owner), value(Output), value(Notes), it
		p.rows = append(p.rows, row)
	}
}

// written returns the status that the item gives itself, if any.
func (it *item) written() checkpoint.TaskStatus {
	status, _ := ParseStatus(it.fields[Status].value)
	if it.hasBox() && it.marked.Status != checkpoint.Pending {
		return it.marked.Status
	}
	return cmp.Or(status, it.marked.Status)
}

func (it *item) hasBox() bool { return IsBox(it.marked.Before) }

// status returns "" if the item is no task.
func (it *item) status() checkpoint.TaskStatus {
	written, group := it.written(), it.under.group
	switch {
	case it.source.Level > 0:
		return it.headingStatus()
	case it.under.topic == aboutProject && !it.hasBox():
		return ""
	case written == checkpoint.Pending && it.fields[Status].value == "" && group != checkpoint.Completed:
		return cmp.Or(group, written) // An empty box says only that the task is not done.
	case written != "":
		return written
	case it.parent != nil, slices.ContainsFunc(it.headings, (*item).namesTask):
		return "" // It tells more of the task above it.
	}
	return group
}

// namesTask reports whether a heading is plainly one task, so that plain items under it are its details.
func (it *item) namesTask() bool { return it.ID != "" || it.written() != "" || len(it.fields) > 0 }

func (it *item) headingStatus() checkpoint.TaskStatus {
	written := it.written()
	_, hasField := it.fields[Status]
	switch {
	case it.holds && (it.ID == "" || written == ""):
		return "" // It is a phase.
	case hasField:
		return cmp.Or(written, checkpoint.Pending)
	case it.ID != "", it.isPhase, it.marked.After != "":
		return cmp.Or(written, it.under.group)
	// People also put an emoji before a heading as an ornament.
	case it.source.Level == 2, it.marked.Before == "📋", it.marked.Before == "🔴":
		return ""
	}
	return cmp.Or(written, it.under.group)
}

// isTitle refuses what fills an empty list, and the lines of a legend, such as "✅ Done".
func isTitle(text string) bool {
	_, isLegend := ClearStatus(text)
	return strings.ContainsFunc(text, unicode.IsLetter) && !isLegend && !phrase.SaysNone(text)
}
