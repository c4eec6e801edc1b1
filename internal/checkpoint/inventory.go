package checkpoint

import "time"

// Inventory is what a quota needs to know of a store.
type Inventory struct {
	// Checkpoints are in order, oldest first.
	Checkpoints []Stored
	Sessions    []StoredSession
	// Bytes is the size of the whole store.
	Bytes int64
}

// Stored is a checkpoint with its size.
type Stored struct {
	Meta
	// Pins names its set of pinned items, and is empty if it has none.
	Pins string `json:"-"`
	// Bytes includes the attachments that no newer checkpoint has.
	Bytes int64 `json:"bytes"`
}

// StoredSession is a stored session, with the sizes of its state and of its text in the search index.
type StoredSession struct {
	ID         string    `json:"id"`
	Project    string    `json:"project"`
	Active     time.Time `json:"active"`
	StateBytes int64     `json:"state_bytes"`
	TextBytes  int64     `json:"text_bytes"`
}
