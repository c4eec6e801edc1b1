package checkpoint

import "time"

// Holdings is what a quota needs to know of a store.
type Holdings struct {
	// Checkpoints are in order, oldest first.
	Checkpoints []Held
	Sessions    []HeldSession
	// Bytes is the size of the whole store.
	Bytes int64
}

// Held is a stored checkpoint.
type Held struct {
	Meta
	// Pins names its set of pinned items, and is empty if it has none.
	Pins string `json:"-"`
	// Bytes includes the attachments that no newer checkpoint has.
	Bytes int64 `json:"bytes"`
}

// HeldSession is a stored session, with the sizes of its state and of its text in the search index.
type HeldSession struct {
	ID         string    `json:"id"`
	Project    string    `json:"project"`
	Active     time.Time `json:"active"`
	StateBytes int64     `json:"state_bytes"`
	TextBytes  int64     `json:"text_bytes"`
}
