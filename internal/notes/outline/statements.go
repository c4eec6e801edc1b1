package outline

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/sys/markdown"
)

func (r *reader) statement(block markdown.Line) {
	// A paragraph such as "Next:" holds the list that follows it at the same indent.
	depth, listed := listDepth+2*block.Indent, block.Kind == markdown.Bullet
	if listed {
		depth++
	}
	s := r.enter(depth)
	text := markdown.Unbold(cutTime(block.Text))
	if r.takesStatus(text) || r.explains(text, depth, listed) {
		return
	}
	status, text := cutMark(text, s.section)
	l, rest, own := labelOf(text, block, s)
	if status == "" && (l.section == "" || tellsOfWork(l.section)) {
		status = tracker.CutStatus(rest).Status
	}
	if own || listed && s.depth < listDepth && s.subject == "" {
		r.problem = -1
	}
	first := len(r.entries)
	if l = l.withStatus(status); l.section == checkpoint.Failing && r.problem < 0 {
		r.problem = first
	}
	if status != checkpoint.Cancelled && (!own || !isFigure(rest)) {
		r.add(l, rest)
	}
	if l.section == checkpoint.Failing && r.problem >= 0 && holdsSolution(rest) {
		l = r.solve()
	}
	if rest != "" && l.section == checkpoint.Goal {
		l = label{}
	}
	if listed || rest == "" {
		r.scopes = append(r.scopes, scope{label: l, depth: depth, date: s.date, first: first, subject: rest, named: true})
	}
}

func tellsOfWork(section checkpoint.Section) bool {
	return section == checkpoint.Done || section == checkpoint.Next || section == checkpoint.Failing
}

// labelOf returns the label of a statement, which is its own or its scope's, and its text without that label.
func labelOf(text string, block markdown.Line, s scope) (l label, rest string, own bool) {
	l, rest, labelled := cutLabel(text)
	if !labelled && markdown.IsBoldHeading(block.Text) {
		l, labelled = readLabel(text, headingWords)
		if rest = ""; !labelled || s.section != "" && l.extra > 1 {
			labelled = false
		}
	}
	listed := block.Kind == markdown.Bullet
	// Among finished work and attempts, a problem says what the work was about.
	inPast := l.role == problem && (s.section == checkpoint.Done || s.field == FieldDeadEnds)
	switch {
	case l.role == problem && s.role == guide, l.section == checkpoint.Goal && s.section == checkpoint.Next && s.subject != "":
		// The problem may never arise, and the goal is that of one step.
	case labelled && !inPast && (!l.yields() || !listed || s.section == "" || s.section == l.section || s.role == handoffTitle):
		return l, rest, true
	case s.role == handoffTitle && s.depth == headingDepth+1 && !listed:
		return label{}, text, false // Under the title "What's next", only a list holds steps.
	}
	return s.label, text, false
}

// cutMark takes off a checkbox or status emoji. Among decisions an emoji is a verdict, and stays.
func cutMark(text string, under checkpoint.Section) (checkpoint.TaskStatus, string) {
	status, rest, _ := tracker.CutSymbol(text)
	if under == checkpoint.Decisions && !tracker.IsBox(text) {
		status, rest = "", text
	}
	// Other words after a struck text take its place.
	if struck, found := strings.CutPrefix(rest, "~~"); found {
		_, after, closed := strings.Cut(struck, "~~")
		verdict, _ := tracker.ParseStatus(strings.Trim(after, " -–—:()"))
		if strings.HasSuffix(struck, "~~") || closed && (verdict == checkpoint.Completed || verdict == checkpoint.Cancelled) {
			return checkpoint.Cancelled, rest
		}
	}
	return status, rest
}

// takesStatus applies a line such as "Status: fixed" to the heading, the list item or the problem above it.
func (r *reader) takesStatus(text string) bool {
	column, value := tracker.CutField(text)
	if column != tracker.Status || !isStatusLabel(text) {
		return false
	}
	status, known := tracker.ParseStatus(value)
	s := r.scope()
	first := s.first
	if r.problem >= 0 && s.subject == "" {
		first = r.problem
	} else if s.subject == "" {
		return false
	}
	if !known || s.section != "" && !tellsOfWork(s.section) {
		return false
	}
	l := s.withStatus(status)
	if r.problem >= 0 && status != checkpoint.Completed && status != checkpoint.Cancelled {
		l = label{section: checkpoint.Failing, role: blocker}
	}
	for i := first; i < len(r.entries); i++ {
		if e := &r.entries[i]; e.Section == s.section || e.Section == checkpoint.Failing {
			e.place(l)
		}
	}
	if s.subject != "" && !s.named {
		r.add(l, s.subject)
	} else if s.subject != "" {
		s.label = l
	}
	return true
}

// isStatusLabel tells "Status:" from "Done:", which names the column of statuses in a table.
func isStatusLabel(text string) bool {
	l, _, labelled := cutLabel(text)
	return !labelled || l.section == ""
}

// explains adds a line such as "Reason: ..." or "Solution: ..." to the statement before it.
func (r *reader) explains(text string, depth int, listed bool) bool {
	words, rest := prefixOf(text)
	kind, _ := explanations.Is(words)
	if kind == 0 || kind == solution && r.problem < 0 || kind == detail && r.topic != "" {
		return false
	}
	r.flushTopic()
	if !r.open || len(r.entries[len(r.entries)-1].Text) >= longestBlock {
		return false
	}
	last := &r.entries[len(r.entries)-1]
	if !strings.HasSuffix(last.Text, ".") && !strings.HasSuffix(last.Text, "。") {
		last.Text += "."
	}
	last.Text += " " + text
	if kind == solution {
		s := *r.scope()
		if s.label, s.depth = r.solve(), depth; listed || rest == "" {
			r.scopes = append(r.scopes, s)
		}
	}
	return true
}

// solve moves the latest problem, now that it has a solution, and returns its new label. Among next steps
// and blockers the solution is only proposed.
func (r *reader) solve() label {
	l := label{section: checkpoint.Done}
	for _, s := range slices.Backward(r.scopes) {
		if s.section == checkpoint.Next || s.role == blocker {
			l = s.label
			break
		}
		if s.role == knownProblem {
			l = label{section: checkpoint.Decisions}
			break
		}
	}
	for i := r.problem; i < len(r.entries); i++ {
		if e := &r.entries[i]; e.Section == checkpoint.Failing {
			e.place(l)
		}
	}
	// What else stands under the problem's own heading or list item goes with it.
	if s := r.scope(); s.subject != "" && s.section == checkpoint.Failing {
		s.label = l
	}
	r.problem = -1
	return l
}

func (r *reader) row(block markdown.Line) {
	l := r.enter(listDepth + 1).label
	var parts []string
	for _, cell := range markdown.Cells(block.Text) {
		text := markdown.Unbold(cell.Text)
		status, rest := cutMark(text, l.section)
		start, remark, _ := strings.Cut(text, " (")
		if word, found := tracker.ClearStatus(start); found && l.section != checkpoint.Decisions {
			status, rest = word, strings.TrimSuffix(remark, ")")
		}
		if status == checkpoint.Cancelled {
			return
		}
		if l = l.withStatus(status); !phrase.SaysNone(rest) {
			parts = append(parts, rest)
		}
	}
	r.problem = -1
	r.add(l, strings.Join(parts, " — "))
}
