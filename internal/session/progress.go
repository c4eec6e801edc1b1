package session

import "time"

// Progress holds the figures that decide when to save. Its counts never fall, even on a rewind.
type Progress struct {
	// Tokens is the size of the context, and Window the size that the client reports, if any.
	Tokens   int `json:"tokens,omitempty"`
	Window   int `json:"window,omitempty"`
	Consumed int `json:"consumed,omitempty"`

	Prompts     int `json:"prompts,omitempty"`
	Compactions int `json:"compactions,omitempty"`
	Commits     int `json:"commits,omitempty"`
	// Edits counts every change to a file.
	Edits      int `json:"edits,omitempty"`
	TasksDone  int `json:"tasks_done,omitempty"`
	PhasesDone int `json:"phases_done,omitempty"`
	// Fixes counts the checks that passed after failing.
	Fixes int `json:"fixes,omitempty"`
	// Thoughts counts the decisions and next steps taken from project files.
	Thoughts int `json:"thoughts,omitempty"`
	// Wear counts each failure seen for the third time and each correction that the user repeated.
	Wear int `json:"wear,omitempty"`
	// Stuck counts the same corrections, and each failure seen in a third turn.
	Stuck int `json:"stuck,omitempty"`
	// Work counts the events that can change a brief.
	Work int `json:"work,omitempty"`

	Started time.Time `json:"started,omitzero"`
	Updated time.Time `json:"updated,omitzero"`
}
