package formats

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
	"ckpt/internal/notes/phrase"
	"ckpt/internal/sys/markdown"
)

// traits are what tells the Markdown forms apart.
type traits struct {
	// title is the words of the first heading, with a space at each end.
	title string
	// plans is set by a heading for the goal or the next steps, which notes do not have.
	plans bool
	// sessions and notes count the labels of those entries under dated headings.
	sessions, notes int
}

func traitsOf(text string) (t traits) {
	dated := false
	for l := range markdown.Lines(text) {
		if l.Kind == markdown.Heading {
			t.title = cmp.Or(t.title, " "+phrase.Of(l.Text)+" ")
			when, _ := cutTime(l.Text)
			dated = !when.IsZero() || dated && l.Level > 2
			section, _, _ := outline.Section(l.Text)
			t.plans = t.plans || l.Level <= 2 && when.IsZero() && (section == checkpoint.Goal || section == checkpoint.Next)
		} else if dated {
			switch label, _ := cutField(l); label {
			case "session":
				t.sessions++
			case "category", "uses":
				t.notes++
			}
		}
	}
	return t
}

func (t traits) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(words string) bool { return strings.Contains(t.title, " "+words+" ") })
}

// recognise goes by the title of a Markdown file, and else by the labels of its entries.
func recognise(text string) Format {
	t := traitsOf(text)
	notes := !t.plans || t.notes > 0 || t.says("accumulated")
	switch {
	case t.says("checkpoint"):
		return Brief
	case t.says("what's next", "whats next", "handoff", "original task"):
		return WhatsNext
	case t.says("session history", "session log"):
		return History
	case notes && t.says("edge cases"):
		return EdgeCases
	case notes && t.says("learnings", "lessons learned"), !t.plans && t.notes > 0:
		return Learnings
	case !t.plans && t.sessions > 1:
		return History
	}
	return Brief
}
