// Package ledger defines the bookkeeping that is stored with each session.
package ledger

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/notes/follow"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/transcript"
)

// Ledger is what the engine remembers about a session beside its folded state. It is part of the
// index: if it is lost, the session is read again from its latest checkpoint and its transcript.
type Ledger struct {
	Position transcript.Position `json:"position"`
	// Modified is the time of the last write to the transcript that has been read.
	Modified time.Time `json:"modified,omitzero"`
	// Events counts the conversation's events that have been folded.
	Events int `json:"events,omitempty"`
	// Returns are the rewinds and undos that a second reading of the transcript has not reached yet.
	Returns []PastReturn `json:"returns,omitempty"`
	// Notes is what the project's own files held when they were last read.
	Notes *follow.State `json:"journal,omitempty"`

	// Settings are the session's own CKPT_ variables, which the watcher cannot inherit.
	Settings config.Environ `json:"settings,omitempty"`
	// Limits are the client's own settings for compaction.
	Limits harness.Limits `json:"limits,omitzero"`
	// Folders are the latest that the session has worked in, beside its work tree's root. Their opt-outs apply to it.
	Folders []string `json:"folders,omitempty"`
	// Birth tells the client from a later process with the same id.
	Birth string `json:"birth,omitempty"`
	// Hooked is when a hook last ran for the session.
	Hooked time.Time `json:"hooked,omitzero"`
	// ReadAfter is the project's last forgetting when the transcript was last read to its end. What it has gained
	// since came later, whatever its timestamps say. NewestStamp is the latest of those.
	ReadAfter   time.Time `json:"read_after,omitzero"`
	NewestStamp time.Time `json:"newest_stamp,omitzero"`
	// LastOn is the time of the last event that was folded while ckpt was on.
	LastOn time.Time `json:"heard,omitzero"`
	// OldOffTimes holds the times off that release 0.1.0 recorded here. Later ones are in the offlog.
	OldOffTimes OffTimes `json:"unheard,omitempty"`

	Marks policy.Marks `json:"marks"`
	// AllSaved says that no work has been folded since the last checkpoint.
	AllSaved bool `json:"all_saved,omitempty"`
	// Latest is the id of the last checkpoint, and Fingerprint a hash of its content.
	Latest      string `json:"latest,omitempty"`
	Fingerprint uint64 `json:"fingerprint,omitempty"`
	// ContextFrom is the checkpoint that holds the last saved context object.
	ContextFrom  string   `json:"context_from,omitempty"`
	CriticalKeys []string `json:"critical_keys,omitempty"`
	// Check is the last check of the checkpoint that the session continues.
	Check *checkpoint.Check `json:"check,omitempty"`

	// Typed is the note that the user's latest prompt gave to ckpt's skill, if it did.
	Typed string `json:"typed,omitempty"`
	// RuleNews holds the times of the prompts that may have changed a rule, until the user has been told.
	RuleNews []time.Time `json:"rule_news,omitempty"`

	// Closing is the end of the last turn as the hook reported it, until the next turn begins.
	Closing *Closing `json:"closing,omitempty"`
	// LastProse is a hash of the agent's last message in the transcript.
	LastProse uint64 `json:"last_prose,omitempty"`

	Work     Work     `json:"work,omitzero"`
	Restores restores `json:"restores"`

	Writing policy.Writing `json:"writing,omitzero"`
	// Endpoint is a hash of the variables that say where the session's client sends its requests.
	Endpoint uint64 `json:"endpoint,omitempty"`
}

// Closing overlays the fold: clients run the hook before they write the turn's last message.
type Closing struct {
	// Message is empty once the transcript has it.
	Message    string    `json:"message,omitempty"`
	Unfinished bool      `json:"unfinished,omitempty"`
	At         time.Time `json:"at"`
}

// restores records what a session has been given.
type restores struct {
	// Cause and Events identify the last start that was answered. A PreCompact or an end clears them.
	Cause  harness.Cause `json:"cause,omitempty"`
	Events int           `json:"events,omitempty"`
	// Compactions counts the compactions after which a brief was given.
	Compactions int `json:"compactions,omitempty"`
	// Pending is a reply that the client could not take at the start.
	Pending harness.Reply `json:"pending,omitzero"`
	// Missed says that something was saved to the session from outside its conversation.
	Missed bool `json:"missed,omitempty"`
	// Offered is the checkpoint of another session that it was given, or pointed to.
	Offered string `json:"offered,omitempty"`
	// Tokens is the total size of all that has been injected.
	Tokens int `json:"tokens,omitempty"`
}

// Read decodes a row's ledger, and reports whether it had one.
func Read(row store.Session) (Ledger, bool) {
	var l Ledger
	if json.Unmarshal(row.Ledger, &l) != nil {
		return Ledger{}, false
	}
	return l, true
}

// After returns what is left of the overlay once the transcript has shown one more event.
func (c *Closing) After(event session.Event) *Closing {
	switch {
	case c == nil || event.Subagent:
	case event.Kind == session.Prompt || event.Kind == session.Rewind:
		return nil
	case c.Message == "" && (event.Kind == session.Prose || event.Kind == session.Edit):
		return nil // The turn went on after all.
	case event.Kind == session.Prose && strings.HasSuffix(c.Message, strings.TrimSpace(event.Text)):
		c.Message = ""
	}
	return c
}

// Grown reports whether a session's transcript was written to after it was last folded.
func Grown(row store.Session) bool {
	agent, err := agents.Named(row.Agent)
	if err != nil || row.Transcript == "" {
		return false
	}
	// This is asked of every recent session, so the rest of the ledger is not decoded. A damaged position is the start.
	var position transcript.Position
	_ = json.Unmarshal([]byte(gjson.GetBytes(row.Ledger, "position").Raw), &position)
	return transcript.Reader{Agent: agent}.Grown(row.Transcript, position, gjson.GetBytes(row.Ledger, "modified").Time())
}

// Unsaved reports whether a session may have done something since its last checkpoint.
func Unsaved(row store.Session) bool {
	return !gjson.GetBytes(row.Ledger, "all_saved").Bool() || Grown(row)
}

// No transcript tells of a rewind or an undo. When one is read from its start, those that the snapshots'
// manifests record are applied again, each at its time.

// PastReturn names a rewind or an undo in a checkpoint's manifest.
type PastReturn struct {
	Checkpoint string    `json:"checkpoint"`
	At         time.Time `json:"at"`
}
