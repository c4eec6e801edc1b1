package overview

import (
	"math"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
)

// Report is the history of a work tree, or of one session.
type Report struct {
	Tree    string
	Created time.Time
	// Chapters are the sessions, the one that saved last first.
	Chapters []Chapter
	// Partial says that a limit left older checkpoints out.
	Partial bool
}

// Chapter is one session of a report. Its Entries are newest first, and may be fewer than its Checkpoints.
type Chapter struct {
	*Timeline
	Entries []Entry
}

// Entry is one checkpoint of a report.
type Entry struct {
	checkpoint.Meta
	// Brief is empty, and Problem says why, if the checkpoint could not be read.
	Brief, Problem string
	Code           *checkpoint.Code
	// Changes is nil if there is no earlier checkpoint to compare with.
	Changes *Changes
}

// Changes is how a checkpoint differs from the one before it.
type Changes struct {
	Added, Removed []Line
	// Tokens is the growth of the context; it is negative after a compaction.
	Tokens int
	// SameSummary says that the summary tells nothing new.
	SameSummary bool
}

// Line is a statement under a section of the brief.
type Line struct {
	Section checkpoint.Section
	Text    string
}

// Compare returns what changed from one checkpoint to a later one, in the order of the brief's sections.
// A line that moved to another section counts as added there, and not as removed. Of the conversation, only
// new messages count.
func Compare(before, after *checkpoint.Checkpoint) *Changes {
	kept := make(map[string]bool, len(after.Items))
	for _, item := range after.Items {
		kept[item.Text] = true
	}
	changes := &Changes{Added: missing(after.Items, before.Items), Removed: missing(before.Items, after.Items)}
	changes.Removed = slices.DeleteFunc(changes.Removed, func(gone Line) bool { return kept[gone.Text] || gone.Section == checkpoint.Conversation })
	changes.SameSummary = before.Summary == after.Summary
	if before.Tokens > 0 && after.Tokens > 0 {
		changes.Tokens = after.Tokens - before.Tokens
	}
	return changes
}

func missing(items, from []checkpoint.Item) []Line {
	seen, lastSaid := make(map[Line]bool, len(from)), math.MinInt
	for _, item := range from {
		seen[Line{item.Section, item.Text}], lastSaid = true, max(lastSaid, item.Order)
	}
	var lines []Line
	for _, item := range items {
		if line := (Line{item.Section, item.Text}); !seen[line] && (item.Section != checkpoint.Conversation || item.Order > lastSaid) {
			lines, seen[line] = append(lines, line), true
		}
	}
	order := checkpoint.Sections()
	slices.SortStableFunc(lines, func(a, b Line) int { return slices.Index(order, a.Section) - slices.Index(order, b.Section) })
	return lines
}
