package checkpoint

import "time"

// TaskStatus is how far a task has got.
type TaskStatus string

// The states of a task.
const (
	Pending    TaskStatus = "pending"
	InProgress TaskStatus = "in_progress"
	Completed  TaskStatus = "completed"
	Failed     TaskStatus = "failed"
	Blocked    TaskStatus = "blocked"
	Cancelled  TaskStatus = "cancelled"
)

// Task is an entry of the agent's task list or plan, or a row of the project's tracker.
type Task struct {
	ID     string     `json:"id,omitempty"`
	Title  string     `json:"title"`
	Status TaskStatus `json:"status"`
	Phase  string     `json:"phase,omitempty"`
	// Origin is FromFile for a tracker row, which outranks the agent's own list.
	Origin     Origin     `json:"origin,omitempty"`
	Provenance Provenance `json:"giver,omitempty"`
}

// Check is the latest run of a test, build or lint command.
type Check struct {
	Command string    `json:"command"`
	Passed  bool      `json:"passed"`
	At      time.Time `json:"at,omitzero"`
	// EditedSince says that a file was changed after the check ran.
	EditedSince bool       `json:"edited_since,omitempty"`
	Provenance  Provenance `json:"giver,omitempty"`
}
