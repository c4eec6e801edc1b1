// Package overview defines what the views show. The engine fills these types in and package view
// draws them; their JSON form is what --json prints. It does no I/O.
package overview

import (
	"time"

	"ckpt/internal/checkpoint"
)

// Status is the present state of one work tree, or of all.
type Status struct {
	// Tree is empty for all work trees.
	Tree     string `json:"tree,omitempty"`
	Disabled bool   `json:"disabled"`
	Sessions []Live `json:"sessions"`
	// Latest is the newest checkpoint, whether or not its session is still live.
	Latest  *checkpoint.Meta `json:"latest"`
	Watcher Watcher          `json:"watcher"`
	Writer  Writer           `json:"writer"`
}

// Session names a session and the size at which its client compacts, which is 0 if unknown.
type Session struct {
	ID    string `json:"session"`
	Agent string `json:"agent"`
	checkpoint.Place
	AgentID    string `json:"agent_id,omitempty"`
	Headless   bool   `json:"headless,omitempty"`
	CompactsAt int    `json:"compacts_at"`
}

// Live is a session that a client may still write to.
type Live struct {
	Session
	Model  string    `json:"model,omitempty"`
	Active time.Time `json:"active"`
	// Tokens is the size of the context, or 0 until the client reports one.
	Tokens      int `json:"tokens"`
	Compactions int `json:"compactions"`
	// Added is the size of all that ckpt has put into the session's context.
	Added  int              `json:"tokens_added"`
	Latest *checkpoint.Meta `json:"latest"`
	// Unsaved says that work has happened since the latest checkpoint.
	Unsaved bool `json:"unsaved"`
	Next    Next `json:"next"`
}

// Next is what will save a session's next checkpoint, unless an event such as the end of a turn comes first.
type Next struct {
	// Due is the trigger that already calls for one.
	Due checkpoint.Trigger `json:"due,omitempty"`
	// Tokens is the context size at which Trigger fires.
	Tokens  int                `json:"tokens,omitempty"`
	Trigger checkpoint.Trigger `json:"trigger,omitempty"`
	// At is when the unsaved work will have waited long enough.
	At time.Time `json:"at,omitzero"`
}

// Watcher describes the store's watcher.
type Watcher struct {
	Running bool `json:"running"`
	PID     int  `json:"pid,omitempty"`
	// Stalled says that it runs but has not shown a sign of life for some time.
	Stalled   bool `json:"stalled,omitempty"`
	Autostart bool `json:"autostart"`
}
