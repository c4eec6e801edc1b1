package overview

import (
	"slices"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
)

// Report is the history of a work tree, or of one session.
type Report struct {
	Tree    string
	Created time.Time
	// Work is the pieces of work, the most recently active first.
	Work []Work
	// Statements are the rules and decisions of that work, each with its first appearance.
	Statements []Statement
	// Sessions has the one that saved last first.
	Sessions []SessionHistory
	// Partial says that a limit left older checkpoints out.
	Partial bool
}

// Work is a piece of work, given as its latest checkpoint. That may be outside the report.
type Work struct {
	checkpoint.Meta
	// Agents has an entry for each of its sessions.
	Agents []string
	// Open is the first line of its brief under Failing, or else under Next.
	Open brief.Bullet
}

// SessionHistory is one session of a report. Its Entries are newest first, and may be fewer than its Checkpoints.
type SessionHistory struct {
	*Timeline
	Entries []Entry
}

// Entry is one checkpoint of a report.
type Entry struct {
	checkpoint.Meta
	// Brief is empty, and Problem says why, if the checkpoint could not be read.
	Brief, Problem string
	Lines          []brief.Bullet
	Code           *checkpoint.Code
	Changes        Changes
}

// Changes is how a checkpoint's brief differs from the one before it in its session.
type Changes struct {
	Added, Removed []brief.Bullet
	// First says that there is none before it, so that all its lines are added.
	First bool
	// Tokens is the growth of the context; it is negative after a compaction.
	Tokens int
	// SameSummary says that the summary tells nothing new.
	SameSummary bool
}

// Compare returns what changed from one entry, which may be nil, to a later one.
func Compare(before *Entry, after Entry) Changes {
	if before == nil {
		return Changes{Added: after.Lines, First: true}
	}
	changes := Changes{Added: missing(after.Lines, before.Lines), Removed: missing(before.Lines, after.Lines), SameSummary: before.Summary == after.Summary}
	if before.Tokens > 0 && after.Tokens > 0 {
		changes.Tokens = after.Tokens - before.Tokens
	}
	return changes
}

func missing(lines, from []brief.Bullet) []brief.Bullet {
	return slices.DeleteFunc(slices.Clone(lines), func(line brief.Bullet) bool {
		return slices.ContainsFunc(from, func(other brief.Bullet) bool { return other.Section == line.Section && other.Text == line.Text })
	})
}
