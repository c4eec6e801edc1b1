package memory

import (
	"fmt"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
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

// DescribeHits gives each result's source and date on one line, and its snippet on the next.
func DescribeHits(hits []store.Hit) string {
	if len(hits) == 0 {
		return "Nothing found. Try fewer or other words, or \"recent\".\n"
	}
	var text strings.Builder
	for _, hit := range hits {
		source := hit.Kind + " " + hit.ID
		switch hit.Kind {
		case store.KindNote:
			source += " (" + strings.Join(append([]string{hit.Category}, hit.Tags...), ", #") + ")"
		case store.KindCheckpoint:
		default:
			source = fmt.Sprintf("%s in %s session %s", hit.Kind, hit.Agent, hit.ID)
		}
		if hit.Route != "" && hit.Route != checkpoint.DefaultRoute {
			source += ", route " + hit.Route
		}
		if hit.From != "" {
			source += ", from " + hit.From
		}
		fmt.Fprintf(&text, "%s  %s\n    %s\n", hit.At.Local().Format(time.DateOnly), source, strings.Join(strings.Fields(hit.Snippet), " "))
	}
	return text.String()
}
