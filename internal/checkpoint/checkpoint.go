// Package checkpoint defines what ckpt stores: checkpoints, their items, and notes.
// The JSON form of these types is the stored format, so fields may be added but never renamed.
package checkpoint

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"time"
)

// DefaultRoute is the route of work that has not been given a name.
const DefaultRoute = "default"

// Place is where work happens.
type Place struct {
	// Project is the same for all work trees of one repository. Notes belong to it.
	Project string `json:"project"`
	// Tree is the root of the work tree, with links resolved.
	Tree  string `json:"tree"`
	Route string `json:"route"`
}

// Trigger is the reason that a checkpoint was saved.
type Trigger string

// The triggers. An explicit one was asked for by a person or an agent.
const (
	TriggerSave     Trigger = "save"
	TriggerInit     Trigger = "init"
	TriggerImport   Trigger = "import"
	TriggerHistory  Trigger = "history"
	TriggerCompact  Trigger = "compact"
	TriggerTurn     Trigger = "turn"
	TriggerEnd      Trigger = "end"
	TriggerRestore  Trigger = "restore"
	TriggerInterval Trigger = "interval"
	TriggerSize     Trigger = "size"
	TriggerShare    Trigger = "share"
	TriggerTime     Trigger = "time"
	TriggerTask     Trigger = "task"
	TriggerPhase    Trigger = "phase"
	TriggerCommit   Trigger = "commit"
	TriggerFixed    Trigger = "fixed"
	TriggerFiles    Trigger = "files"
	TriggerThoughts Trigger = "thoughts"
	TriggerWear     Trigger = "wear"
	TriggerRisky    Trigger = "risky"
	TriggerRewind   Trigger = "rewind"
	TriggerWriter   Trigger = "writer"
)

// Explicit reports whether someone asked for the checkpoint, which keeps it from being pruned.
func (t Trigger) Explicit() bool {
	return t == TriggerSave || t == TriggerInit || t == TriggerImport
}

// Guards reports whether a checkpoint of this kind takes its snapshot before it is saved.
func (t Trigger) Guards() bool { return t.Explicit() || t == TriggerRisky || t == TriggerRewind }

// Meta is what the index holds about a checkpoint: enough to list and choose without its blob.
type Meta struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	// Agent is the client's name, or "manual" for a save made without one.
	Agent string `json:"agent"`
	Place
	AgentType string    `json:"agent_type,omitempty"`
	AgentID   string    `json:"agent_id,omitempty"`
	Trigger   Trigger   `json:"trigger"`
	Created   time.Time `json:"created"`
	// Tokens is the size of the context; Consumed is all that the session has used.
	Tokens      int `json:"tokens"`
	Consumed    int `json:"consumed,omitempty"`
	Compactions int `json:"compactions,omitempty"`
	// Summary is one line for lists: the save's message, the risky command, or the goal.
	Summary  string `json:"summary,omitempty"`
	Headless bool   `json:"headless,omitempty"`
	Work     Work   `json:"work,omitzero"`
	// Workflow is the name under which an MCP client saved the checkpoint, if any.
	Workflow string `json:"workflow,omitempty"`
	// PulledFrom names the machine that saved a checkpoint which was pulled.
	PulledFrom string `json:"pulled_from,omitempty"`
	// Trusted says that it was pulled with trust, and so counts as the user's own.
	Trusted bool `json:"trusted,omitempty"`
	// Order, if set, is the time by which the checkpoint sorts: a wrong clock gave an earlier one a later date.
	Order time.Time `json:"order,omitzero"`
}

// Foreign reports whether the checkpoint is another person's work, which is offered but never restored unasked.
func (m Meta) Foreign() bool { return m.PulledFrom != "" && !m.Trusted }

// Checkpoint is a session's state at one moment. It stands alone, and renders at any budget.
type Checkpoint struct {
	Meta
	// Parent is the session that this one continues.
	Parent string `json:"parent,omitempty"`
	Items  []Item `json:"items"`
	Tasks  []Task `json:"tasks,omitempty"`
	Check  *Check `json:"check,omitempty"`
	// Context is a JSON object that its saver gets back as given, secrets aside.
	Context json.RawMessage `json:"context,omitempty"`
	// ContextFrom is the earlier checkpoint that holds the context, when this one does not.
	ContextFrom string `json:"context_from,omitempty"`
	// CriticalKeys are the keys of Context that no budget drops.
	CriticalKeys []string `json:"critical_keys,omitempty"`
	Code         *Code    `json:"code,omitempty"`
	// Edited is when the work last changed a file.
	Edited time.Time `json:"edited,omitzero"`
	// Carried holds the fields of an imported file that are no items, so that an export gives them back.
	Carried json.RawMessage `json:"carried,omitempty"`
	// Applied is set on a copy that is pushed. It has the times, in nanoseconds, at which its store forgot
	// lines: one of those that the checkpoint holds has been said anew.
	Applied []int64 `json:"applied,omitempty"`
}

// Code is the state of the repository at a checkpoint.
type Code struct {
	// Branch is empty on a detached HEAD, and Head before the first commit.
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Tree is the git tree that holds the work tree's files, if a snapshot was taken.
	Tree string `json:"tree,omitempty"`
	// LeftOut lists the untracked files that the snapshot does not hold.
	LeftOut []LeftOut `json:"left_out,omitempty"`
	// SchemaHash covers the files named by drift.paths, at an explicit save.
	SchemaHash string `json:"schema_hash,omitempty"`
}

// LeftOut is a file that a snapshot skipped, and why.
type LeftOut struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// NewID returns an id of the form cp-YYYYMMDD-HHMMSS-xxxxxx that sorts by time.
func NewID(now time.Time) string {
	var suffix [3]byte
	_, _ = rand.Read(suffix[:]) // crypto/rand never fails.
	return "cp-" + now.UTC().Format("20060102-150405") + "-" + hex.EncodeToString(suffix[:])
}
