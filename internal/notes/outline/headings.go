package outline

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/sys/markdown"
)

func isHeading(line markdown.Line) bool { return line.Kind == markdown.Heading }

// headingLabel reads a heading as a label, or as a label followed by a statement.
func headingLabel(text string) (l label, rest string, found bool) {
	if l, rest, found = cutLabel(text); found && l.section != "" && dateIn(rest) == "" {
		return l, rest, true
	}
	l, found = readLabel(text, headingWords)
	return l, "", found
}

// title reads the first heading if it names the whole file. Where the file has sections of its own, a title
// such as "Next steps" says nothing about the other headings.
func (r *reader) title(line markdown.Line, later []markdown.Line) bool {
	text := markdown.Unbold(line.Text)
	l, rest, _ := headingLabel(text)
	headings := slices.DeleteFunc(slices.Clone(later), func(other markdown.Line) bool { return !isHeading(other) })
	hasPeer := slices.ContainsFunc(headings, func(other markdown.Line) bool { return other.Level <= line.Level && !other.Tag })
	if l.role == handoffTitle && hasPeer && line.Level > 1 || l.role != handoffTitle && (hasPeer || len(headings) == 0 || line.Level > 1) {
		return false
	}
	s := scope{label: l, below: l, depth: headingDepth + line.Level, date: dateIn(text), first: len(r.entries)}
	if slices.ContainsFunc(headings, func(other markdown.Line) bool {
		own, _, _ := headingLabel(markdown.Unbold(other.Text))
		return own.section != "" && own.extra <= 1
	}) {
		s.below = label{}
	}
	if l.section == checkpoint.Next && len(headings) > 0 && (l.role == handoffTitle || l.extra > 0 || rest != "") {
		s.label = label{} // What comes before the first section is an introduction.
	}
	r.scopes = append(r.scopes, s)
	if rest != "" && l.section != checkpoint.Next && l.section != checkpoint.Done {
		r.add(l, rest)
	}
	return true
}

// tag reads a tag such as <work_remaining>, which holds the headings up to its end. HTML is passed over.
func (r *reader) tag(name string) {
	if name == "" {
		if last := len(r.tags) - 1; last >= 0 {
			if r.tags[last] {
				r.heading("", tagDepth)
			}
			r.tags = r.tags[:last]
		}
		return
	}
	_, known := readLabel(name, headingWords)
	known = known || strings.Contains(name, " ")
	if r.tags = append(r.tags, known); known {
		r.heading(name, tagDepth)
	}
}

func (r *reader) heading(text string, depth int) {
	kind, _ := explanations.Is(phrase.Of(text))
	if kind != 0 && r.problem >= 0 {
		r.explainingHeading(text, kind, depth)
		return
	}
	r.flushTopic()
	outer := r.enter(depth)
	s := scope{label: outer.below, depth: depth, date: cmp.Or(dateIn(text), outer.date), first: len(r.entries)}
	r.open, r.problem = false, -1
	marked := tracker.CutStatus(text)
	l, rest, found := headingLabel(marked.Text)
	// Inside a section, a heading is more often the name of one of its items.
	if inner := s.section != "" || s.role == guide; found && inner && (l.yields() || l.extra > 1 && rest == "" || l.section == "" && l.role != denial && s.section != checkpoint.Failing) {
		found, rest = false, ""
	}
	// People also put an emoji before a heading as an ornament.
	if marked.After == "" && (marked.Status != checkpoint.Completed || found && rest == "") && !tracker.IsBox(marked.Before) {
		marked.Status = ""
	}
	if found {
		s.label = l
	} else if dateIn(text) == "" || marked.Status != "" {
		s.subject = strings.TrimLeft(marked.Plain(), "0123456789. ")
	}
	s.label = s.withStatus(marked.Status)
	s.below = s.label
	r.scopes = append(r.scopes, s)
	r.openHeading(rest)
}

// openHeading adds what the present heading itself states.
func (r *reader) openHeading(statement string) {
	s := r.scope()
	if s.section == checkpoint.Failing {
		r.problem = len(r.entries)
	}
	switch {
	case statement != "" && !isFigure(statement):
		r.add(s.label, statement)
		s.field, s.lead, s.subject, s.named = "", "", statement, true
		s.below = s.label
	case s.section == checkpoint.Files:
		if len(paths(s.subject)) > 0 && strings.ContainsAny(s.subject, "./") {
			r.add(s.label, s.subject)
			s.label = label{} // What follows describes the file.
		}
	case s.section != "":
		r.topic, s.named = s.subject, true
	}
}

// explainingHeading reads a heading such as "Cause" or "Solution" after a problem.
func (r *reader) explainingHeading(text string, kind explanation, depth int) {
	s := *r.scope()
	if kind == solution {
		r.flushTopic()
		s.label = r.solve()
	}
	r.enter(depth)
	s.depth, s.below, r.topic = depth, s.label, cmp.Or(r.topic, text)
	r.scopes = append(r.scopes, s)
}

func (r *reader) flushTopic() {
	if topic := r.topic; topic != "" {
		r.topic = ""
		r.add(r.scope().label, topic)
	}
}
