// Package outline turns free-form Markdown notes into the items of a checkpoint. Headings, prefixes
// and checkboxes choose the section; nothing that it reads becomes a rule.
package outline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/sys/markdown"
)

// scope is a heading, or a line that introduces a list, and what it says of the text under it.
type scope struct {
	label
	// depth is a heading's level, or listDepth plus an indent.
	depth int
	date  string
}

const listDepth = 10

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
}

// Items returns a document's statements, oldest first, without origin, source or score. Those that a
// heading, prefix or checkbox marks are Stated; the rest go under Decisions in the useful layer.
func Items(text string) []checkpoint.Item {
	r := reader{scopes: []scope{{}}}
	for _, block := range blocks(text) {
		block.Text = markdown.OneLine(block.Text)
		switch block.Kind {
		case markdown.Heading:
			r.heading(markdown.Unbold(block.Text), block.Level)
		case markdown.Row:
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
	l, found := readLabel(heading, headingWords)
	return l.section, l.field, found
}

// enter leaves every scope at this depth or deeper, and returns the one that is left.
func (r *reader) enter(depth int) scope {
	r.scopes = slices.DeleteFunc(r.scopes, func(s scope) bool { return s.depth >= depth })
	return r.scopes[len(r.scopes)-1]
}

func (r *reader) heading(text string, level int) {
	r.flushTopic()
	s := r.enter(level)
	s.depth, r.open = level, false
	date := dateIn(text)
	if date != "" {
		s.date = date
	}
	if l, rest, found := cutLabel(text); found && rest != "" && dateIn(rest) == "" {
		r.scopes = append(r.scopes, scope{label{section: l.section}, level, s.date})
		r.add(l, rest)
		return
	}
	l, found := readLabel(text, headingWords)
	switch {
	case found && level == 1 && l.section == checkpoint.Next && strings.Contains(strings.ToLower(text), "what"):
		// "What's next" is the title of a whole handoff.
	case found:
		s.label = l
	case s.section != "" && s.section != checkpoint.Files && date == "":
		r.topic = strings.TrimLeft(text, "0123456789. ")
	}
	r.scopes = append(r.scopes, s)
}

func (r *reader) flushTopic() {
	if topic := r.topic; topic != "" {
		r.topic = ""
		r.add(r.scopes[len(r.scopes)-1].label, topic)
	}
}

func (r *reader) statement(block markdown.Line) {
	// A paragraph such as "Next:" holds the list that follows it at the same indent.
	depth := listDepth + 2*block.Indent
	if block.Kind == markdown.Bullet {
		depth++
	}
	s := r.enter(depth)
	status, text := cutMark(markdown.Unbold(cutTime(block.Text)), s.section)
	if r.open && explains(text) && len(r.entries[len(r.entries)-1].Text) < longestBlock {
		r.extend(text)
		return
	}
	l, rest, labelled := cutLabel(text)
	if !labelled && isBoldLine(block.Text) {
		l, labelled = readLabel(text, headingWords)
		if labelled {
			rest = ""
		}
	}
	if !labelled {
		l = s.label
	}
	if l = l.withStatus(status); status != checkpoint.Cancelled {
		r.add(l, rest)
	}
	if block.Kind == markdown.Bullet || rest == "" {
		if rest != "" && l.section == checkpoint.Goal {
			l = label{}
		}
		r.scopes = append(r.scopes, scope{l, depth, s.date})
	}
}

func isBoldLine(text string) bool {
	return strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
}

// cutMark takes off a checkbox or status emoji. Among decisions an emoji is a verdict, and stays.
func cutMark(text string, under checkpoint.Section) (checkpoint.TaskStatus, string) {
	status, rest, _ := tracker.CutSymbol(text)
	if under == checkpoint.Decisions && !strings.HasPrefix(text, "[") {
		status, rest = "", text
	}
	if strings.HasPrefix(rest, "~~") && strings.HasSuffix(rest, "~~") {
		return checkpoint.Cancelled, rest
	}
	return status, rest
}

func (l label) withStatus(status checkpoint.TaskStatus) label {
	switch {
	case status == "", l.section == checkpoint.Files:
		return l
	case status == checkpoint.Completed && l.section == checkpoint.Decisions:
		return l
	case status == checkpoint.Completed:
		return label{section: checkpoint.Done}
	case status == checkpoint.Failed, status == checkpoint.Blocked, l.section == checkpoint.Failing:
		return label{section: checkpoint.Failing}
	}
	return label{section: checkpoint.Next}
}

func (r *reader) row(block markdown.Line) {
	l := r.enter(listDepth + 1).label
	var parts []string
	for _, cell := range markdown.Cells(block.Text) {
		status, rest := cutMark(cell.Text, l.section)
		if l = l.withStatus(status); !isPlaceholder(rest) {
			parts = append(parts, markdown.Unbold(rest))
		}
	}
	r.add(l, strings.Join(parts, " — "))
}

func (r *reader) extend(text string) {
	last := &r.entries[len(r.entries)-1]
	if !strings.HasSuffix(last.Text, ".") && !strings.HasSuffix(last.Text, "。") {
		last.Text += "."
	}
	last.Text += " " + text
}

func (r *reader) add(l label, text string) {
	if r.open = !isPlaceholder(text) && (l.section != "" || !isMetadata(text)); !r.open {
		return
	}
	if r.topic != "" {
		text, r.topic = r.topic+": "+text, ""
	}
	item := checkpoint.Item{Section: l.section, Text: l.lead + text, Field: l.field, Layer: checkpoint.Important, Stated: true}
	date := r.scopes[len(r.scopes)-1].date
	if date == "" && len(r.entries) > 0 {
		date = r.entries[len(r.entries)-1].date
	}
	if l.section == checkpoint.Files {
		if found := paths(text); len(found) > 0 {
			for _, item.Text = range found {
				r.entries = append(r.entries, entry{item, date})
			}
			r.open = false
			return
		}
	}
	if l.section == "" || l.section == checkpoint.Files {
		item.Section, item.Layer, item.Stated = checkpoint.Decisions, checkpoint.Useful, false
	}
	r.entries = append(r.entries, entry{item, date})
}

// paths returns the files that a line names: the first word of each of its comma-separated parts,
// for as long as those look like paths.
func paths(text string) []string {
	var found []string
	if _, rest, ok := cutPrefix(text); ok && !strings.ContainsAny(text[:len(text)-len(rest)], "./`") {
		text = rest // "Modified: a.go".
	}
	for part := range strings.SplitSeq(text, ", ") {
		name, _, described := strings.Cut(part, " ")
		name = strings.TrimRight(name, ":;.")
		if span, ok := strings.CutPrefix(part, "`"); ok {
			name, _, _ = strings.Cut(span, "`")
		} else if described && !strings.ContainsAny(name, "./\\") {
			break
		}
		if name == "" {
			break
		}
		if found = append(found, name); described && !strings.HasSuffix(part, "`") {
			break
		}
	}
	return found
}

// cutTime takes off a leading time stamp in brackets, which would hide a prefix behind it.
func cutTime(text string) string {
	stamp, rest, found := strings.Cut(text, "] ")
	if found && strings.HasPrefix(stamp, "[") && len(stamp) > len("[0:0") && strings.Trim(stamp, "[0123456789:-TZ+. ") == "" {
		return rest
	}
	return text
}

// dateIn returns the first date in a heading, with its time if it has one, in a form that sorts.
func dateIn(text string) string {
	for i := 0; i+len(time.DateOnly) <= len(text); i++ {
		if text[i+4] != '-' {
			continue
		}
		if _, err := time.Parse(time.DateOnly, text[i:i+len(time.DateOnly)]); err == nil {
			rest := strings.Replace(text[i:], "T", " ", 1)
			return strings.TrimSpace(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789-: "))])
		}
	}
	return ""
}
