package ledger

import "ckpt/internal/policy"

// Work says which piece of work a session is at.
type Work struct {
	Piece
	// Background is another session's work, until this one has shown for good whether it continues that.
	Background *Background `json:"background,omitempty"`
	// Head is the branch that was last known to be checked out, and Changed says that a file has been changed
	// or committed since a hook looked.
	Head    string `json:"head,omitempty"`
	Changed bool   `json:"changed,omitempty"`
	// Resumed says that the session has taken the route of work that it was told to continue.
	Resumed bool `json:"resumed,omitempty"`
	// Saved is the work of the last checkpoint, and Unsure says that the session had not yet shown it to be its own.
	Saved  Piece `json:"saved,omitzero"`
	Unsure bool  `json:"unsure,omitempty"`
}

// Piece is a piece of work without its words, which only a session's items hold.
type Piece struct {
	ID string `json:"id,omitempty"`
	// Title is a policy.TitleKey.
	Title  uint32 `json:"title,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Background is the work that a session was given.
type Background struct {
	Piece
	policy.Background
	// ContextFrom is the context object that came with it.
	ContextFrom string `json:"context_from,omitempty"`
	// SetAside says that the session is at other work so far, so its checkpoints leave out all that is inherited.
	SetAside bool `json:"set_aside,omitempty"`
}

// SetAside reports whether the session has a background that it does not continue.
func (w *Work) SetAside() bool { return w.Background != nil && w.Background.SetAside }
