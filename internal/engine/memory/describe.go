package memory

import (
	"fmt"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/store/search"
	"ckpt/internal/sys/printable"
	"ckpt/internal/sys/wording"
)

// DescribeNote confirms a note to whoever stored it.
func DescribeNote(note checkpoint.Note) string {
	facts := []string{note.Category}
	if note.Critical {
		facts = append(facts, "pinned into every brief")
	}
	if note.Project == "" {
		facts = append(facts, "global")
	}
	if note.Uses > 1 {
		facts = append(facts, fmt.Sprintf("used %d times", note.Uses))
	}
	return fmt.Sprintf("Remembered %s (%s)", note.ID, strings.Join(facts, ", "))
}

// DescribeWholeNote gives all that is kept of a note.
func DescribeWholeNote(note checkpoint.Note) string {
	heading := Hit{Hit: store.Hit{Hit: search.Hit{Kind: search.Note, ID: note.ID, At: note.Updated, Route: note.Route}, Category: note.Category, Tags: note.Tags, From: note.From}}
	text := heading.Heading(ThisProject) + "\n" + Indented(note.Text)
	if note.Example != "" {
		text += Indented("Example: " + note.Example)
	}
	return text
}

// NothingFound is the reply to a search without a hit.
const NothingFound = "Nothing found. Try fewer or other words, or \"recent\".\n"

// Heading gives a hit's date, id, source and task on one line.
func (h Hit) Heading(reach Reach) string {
	facts := []string{string(h.Kind) + " " + h.ID}
	switch h.Kind {
	case search.Note:
		facts[0] += " (" + strings.Join(append([]string{h.Category}, h.Tags...), ", #") + ")"
	case search.Checkpoint:
	default:
		facts[0] = fmt.Sprintf("%s  %s in %s session %.8s", h.ID, h.source(), h.Agent, h.Session)
	}
	add := func(wanted bool, fact string) {
		if wanted {
			facts = append(facts, fact)
		}
	}
	add(h.Repeats > 0, fmt.Sprintf("%d more like it", h.Repeats))
	add(h.Route != "" && h.Route != checkpoint.DefaultRoute, "route "+h.Route)
	add(h.From != "", "from "+h.From)
	add(reach == AllProjects && h.Project != "", "project "+h.Project)
	add(h.Title != "", "task: "+shortTitle(h.Title))
	return h.At.Local().Format(time.DateOnly) + "  " + strings.NewReplacer("\n", " ", "\r", " ").Replace(strings.Join(facts, ", "))
}

func (h Hit) source() string {
	switch h.Kind {
	case search.Command:
		if h.Outcome == search.Failed || h.Outcome == search.Interrupted {
			return string(h.Outcome) + " command"
		}
		return "command"
	case search.Output:
		return "tool output"
	case search.Edit, search.Summary:
		return string(h.Kind)
	}
	return h.Speaker
}

func shortTitle(title string) string { return wording.OneLine(title, 80) }

// Indented sets stored text off from the lines around it, so that none of it can pass for a heading.
func Indented(text string) string {
	var out strings.Builder
	for line := range strings.Lines(printable.Text(strings.TrimSpace(text))) {
		out.WriteString(strings.TrimRight("    "+line, " \t\n") + "\n")
	}
	return out.String()
}

// Describe gives a conversation message by message, and how to go on from it. open is the call that takes an id.
func (c *Conversation) Describe(open string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s  %s session %s", c.At.Local().Format(time.DateOnly), c.Agent, c.Session)
	if c.Title != "" {
		text.WriteString(", task: " + shortTitle(c.Title))
	}
	text.WriteString("\n\n")
	write := func(entry search.Entry) {
		fmt.Fprintf(&text, "%s %s:", entry.At.Local().Format("15:04"), entry.Label())
		if entry.Opened {
			text.WriteString("  ← the hit")
		}
		text.WriteString("\n" + Indented(entry.Text))
	}
	if c.Request != nil {
		write(*c.Request)
		text.WriteString(checkpoint.Gap + "\n")
	}
	for _, entry := range c.Messages {
		write(entry)
	}
	text.WriteString("\n")
	link := func(label, call, id string) {
		if id != "" {
			text.WriteString(label + ": " + call + " " + id + "\n")
		}
	}
	link("Earlier", open, c.Earlier)
	link("Later", open, c.Later)
	return text.String() + howToResume(c.Work, c.Project, c.elsewhere)
}

// HowToResume returns the line that leads from a checkpoint on to its work.
func HowToResume(ws *workspace.Workspace, saved *checkpoint.Checkpoint) string {
	return howToResume(saved.WorkID(), saved.Project, saved.Project != ws.Place.Project)
}

func howToResume(work, project string, elsewhere bool) string {
	switch {
	case work == "":
		return ""
	case elsewhere:
		return "To continue this work, in " + project + ": ckpt resume " + work + "\n"
	}
	return "To continue this work: ckpt resume " + work + "\n"
}
