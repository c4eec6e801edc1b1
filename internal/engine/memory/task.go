package memory

import (
	"time"

	"ckpt/internal/store"
)

// Task is the piece of work that something was said in.
type Task struct {
	Title string `json:"task,omitempty"`
	// Work is the id that `ckpt resume` takes.
	Work string `json:"work,omitempty"`
}

// taskAt returns what a session was working on at a time, as the checkpoint that followed has it.
func taskAt(db *store.Store, session string, at time.Time) (Task, error) {
	if session == "" {
		return Task{}, nil
	}
	saved, err := db.CheckpointAfter(session, at)
	if len(saved) == 0 {
		return Task{}, err
	}
	return Task{Title: saved[0].Title(), Work: saved[0].WorkID()}, nil
}
