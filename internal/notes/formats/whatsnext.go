package formats

import (
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/sys/markdown"
)

// importMark follows an untrusted rule, as it does in a brief.
const importMark = " (from import)"

func exportWhatsNext(saved *checkpoint.Checkpoint) (string, error) {
	type section struct {
		Heading string
		Lines   []string
	}
	page := struct {
		*checkpoint.Checkpoint
		Lists []section
	}{Checkpoint: saved}
	p := newPile(saved.Items)
	for i, item := range p {
		// An agent may read this file, and must not take a stranger's rule for the user's.
		if item.Origin == checkpoint.FromImport && (Binding(item) || item.Section == checkpoint.Rules || item.Kind.ByUser()) {
			p[i].Text += importMark
		}
	}
	for _, l := range allLists() {
		if taken := p.take(l); len(taken) > 0 {
			page.Lists = append(page.Lists, section{l.heading, taken.strings()})
		}
	}
	return execute("whats-next", page)
}

// exported reports whether ckpt wrote a file, or printed it as a brief.
func exported(text string) bool {
	return stamp.Check(text) != stamp.Foreign || strings.HasPrefix(strings.TrimSpace(text), "# Checkpoint cp-")
}

// readCheckpoint reads a brief or a handoff in Markdown.
func (d *Document) readCheckpoint(text string) {
	if !exported(text) {
		d.Items = outline.Items(text)
		return
	}
	edited := stamp.Check(text) != stamp.Intact
	for _, part := range split(text, func(l markdown.Line) bool { return l.Level == 2 }) {
		switch strings.ToLower(part.heading) {
		case "", "code state":
			// The title, the notices and the state of another work tree are no part of the work.
			for _, item := range outline.Items(withoutFrame(part.text)) {
				if item.Explicit {
					d.Items = append(d.Items, item)
				}
			}
		case "task list":
			for _, row := range tracker.Parse(withoutHeading(part.text)) {
				d.Tasks = append(d.Tasks, row.Task())
			}
		default:
			d.readOwnSection(part, edited)
		}
	}
}

// withoutFrame drops the lines that ckpt writes around the items, some of which look like notes.
func withoutFrame(text string) string {
	var out strings.Builder
	for l := range strings.Lines(text) {
		if !strings.HasPrefix(l, "- Last check ") && !strings.HasPrefix(l, "Left out: ") {
			out.WriteString(l)
		}
	}
	return out.String()
}

// readOwnSection takes the bullets that ckpt wrote word for word, whatever they start with. What
// a person added in another manner is read as their notes are.
func (d *Document) readOwnSection(part part, edited bool) {
	section, field, known := outline.Section(part.heading)
	if strings.EqualFold(part.heading, said.heading) {
		section, field, known = said.section, "", true
	}
	under := list{section: section, field: field}
	var rest strings.Builder
	text := withoutFrame(part.text)
	for l := range markdown.Lines(text) {
		known = known && (l.Kind != markdown.Heading || l.Level == 2)
		_, _, ticked := tracker.CutSymbol(l.Text)
		if !known || l.Kind != markdown.Bullet || edited && ticked && strings.HasPrefix(l.Text, "[") {
			rest.WriteString(text[l.Start:l.End] + "\n")
		} else if statement, marked := strings.CutSuffix(unescape(l.Text), importMark); section == checkpoint.Conversation {
			d.add(said, element{text: statement})
		} else if marked && section == checkpoint.Decisions && field == "" {
			d.add(rules, element{text: statement})
		} else {
			d.add(under, element{text: statement})
		}
	}
	d.Items = append(d.Items, outline.Items(rest.String())...)
}
