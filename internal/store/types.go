package store

import (
	"ckpt/internal/store/index"
	"ckpt/internal/store/records"
)

// The types that the store's callers share with its index.
type (
	// Filter selects checkpoints.
	Filter = index.Filter
	// RouteSummary describes one line of work.
	RouteSummary = index.RouteSummary
	// Session is one conversation with an agent.
	Session = index.Session
	// SessionFilter selects sessions.
	SessionFilter = index.SessionFilter
	// NoteFilter selects notes.
	NoteFilter = index.NoteFilter
	// Report is the result of Check.
	Report = records.Report
	// Snapshot ties code to a checkpoint.
	Snapshot = records.Snapshot
	// Tombstone records that something was forgotten.
	Tombstone = index.Tombstone
)

// The kinds of thing that can be forgotten or found.
const (
	KindNote       = index.KindNote
	KindCheckpoint = index.KindCheckpoint
	KindSession    = index.KindSession
	KindLine       = index.KindLine
	KindLineAgain  = index.KindLineAgain
)
