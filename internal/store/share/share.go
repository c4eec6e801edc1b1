// Package share exchanges one project's checkpoints, notes and tombstones with a shared folder or a git
// remote. Each is a file of its own there, so merging is a union.
package share

import (
	"errors"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/redact"
	"ckpt/internal/store"
)

// Exchange is one push or pull.
type Exchange struct {
	Store *store.Store
	// Place is the project to share, and the work tree that pulled checkpoints go to.
	Place checkpoint.Place
	// Target is a folder, or the name, path or URL of a git remote.
	Target string
	// Name, if not empty, is what the project is known by, in place of its history or folder.
	Name string
	// Machine is how what is pushed will show its origin.
	Machine string
	// All makes a push send every checkpoint of the project, in place of Work, which may be nil.
	All  bool
	Work *checkpoint.Checkpoint
	// DryRun makes a push change nothing.
	DryRun bool
	// Trust takes what is pulled as the user's own, removals included.
	Trust    bool
	Redactor *redact.Redactor
	// Env is git's environment, and Scratch a folder for its temporary files.
	Env     []string
	Scratch string
	Now     time.Time
}

// Result counts what was added on the other side of an exchange.
type Result struct {
	Checkpoints int `json:"checkpoints"`
	Notes       int `json:"notes"`
	Forgotten   int `json:"forgotten"`
	// Sent lists the checkpoints and notes of a push.
	Sent []Sent `json:"sent,omitempty"`
	// Ignored counts the removals at the target that a pull without trust did not apply.
	Ignored int `json:"ignored_removals,omitempty"`
	// Withheld counts the lines that the work in hand has from other work, and that a push left out.
	Withheld int `json:"withheld_lines,omitempty"`
	// Chats counts the conversations that a push passed over, and Refused the items that the target's removals kept out.
	Chats   int `json:"chats,omitempty"`
	Refused int `json:"refused,omitempty"`
	// Skipped says what could not be read, and why.
	Skipped []string `json:"skipped,omitempty"`
	// Retyped counts the removals that were not applied because the user has given the text again since.
	Retyped int `json:"retyped,omitempty"`
}

// Sent is a checkpoint with its summary, or a note with its text.
type Sent struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	Text string `json:"text"`
}

func (r *Result) count(t store.Tombstone) {
	if t.Kind != store.KindLineAgain {
		r.Forgotten++
	}
}

// skipUnreadable records a file that cannot be read. Any other error stands.
func (r *Result) skipUnreadable(err error) error {
	if errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNewer) {
		r.Skipped = append(r.Skipped, err.Error())
		return nil
	}
	return err
}
