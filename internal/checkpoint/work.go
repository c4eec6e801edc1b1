package checkpoint

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"time"
)

// Work is the piece of work that a checkpoint belongs to, as it stood at that checkpoint. It spans
// sessions, agents and work trees.
type Work struct {
	ID string `json:"id"`
	// Title is the start of one of the checkpoint's own sentences.
	Title string `json:"title,omitempty"`
	// Branch is where its files were last changed. It is empty outside git, on a detached HEAD, and where it is not known.
	Branch string `json:"branch,omitempty"`
	Stage  Stage  `json:"stage,omitempty"`
	// AwaitsCommit is the time of its last edit, if nothing but a commit is left of it.
	AwaitsCommit time.Time `json:"awaits_commit,omitzero"`
	// Replaces is the work under which the session's earlier checkpoints were saved, before it showed what it was for.
	// If ReplacesAfter is set, that holds only for the checkpoints that sort after it.
	Replaces      string    `json:"replaces,omitempty"`
	ReplacesAfter time.Time `json:"replaces_after,omitzero"`
}

// Stage says whether a piece of work looks finished.
type Stage string

// The stages. Work that has none is open.
const (
	// Unfinished work has something left: a step, a failure, or a turn that was cut off.
	Unfinished Stage = "unfinished"
	// Open work shows neither that something is left nor that it is over.
	Open Stage = "open"
	// Answered work was one small request, and nothing shows that any of it is left.
	Answered Stage = "answered"
	// Committed work has all its changes in git, and nothing shows that any of it is left.
	Committed Stage = "committed"
)

// Finished reports whether the work looks finished.
func (w Work) Finished() bool { return w.Stage == Answered || w.Stage == Committed }

// NewWorkID returns an id of the form w-xxxxxxxx.
func NewWorkID() string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // crypto/rand never fails.
	return "w-" + hex.EncodeToString(random[:])
}

// WorkID returns the id of the checkpoint's work. In one that release 0.1.0 saved, the session stands for it.
func (m Meta) WorkID() string {
	if m.Work.ID == "" {
		return m.Session
	}
	return m.Work.ID
}

// Title names the checkpoint's work in one line. It is empty only if the checkpoint is.
func (m Meta) Title() string {
	if m.Work.Title == "" {
		return m.Summary
	}
	return m.Work.Title
}

// WorkIDOf returns an id that is the same for the same names.
func WorkIDOf(names ...string) string { return "w-" + shortID(strings.Join(names, "\x00"))[:8] }

// KeepItems puts what is left of the items in their place. The summary and the work's title go too if they were
// taken from text that is no longer there.
func (c *Checkpoint) KeepItems(left []Item) {
	if slices.EqualFunc(left, c.Items, func(a, b Item) bool { return a.Text == b.Text }) {
		return
	}
	quoted := func(items []Item, line string) bool {
		start := Plain(strings.TrimSuffix(line, Gap))
		return slices.ContainsFunc(items, func(item Item) bool { return strings.Contains(Plain(item.Text), start) })
	}
	if quoted(c.Items, c.Summary) && !quoted(left, c.Summary) {
		c.Summary = ""
	}
	if c.Items = left; !quoted(left, c.Work.Title) {
		c.Work.Title = ""
	}
}
