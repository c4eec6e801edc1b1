package engine

import (
	"cmp"
	"fmt"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/journal"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// Due is the answer to whether a route needs a checkpoint.
type Due struct {
	Due     bool               `json:"due"`
	Trigger checkpoint.Trigger `json:"trigger,omitempty"`
	Route   string             `json:"route"`
	// Tokens is the caller's context size, and Saved that at the route's last checkpoint.
	Tokens   int `json:"tokens"`
	Saved    int `json:"tokens_at_checkpoint"`
	Interval int `json:"interval"`
	// Latest is the id of the route's last checkpoint, if it has one.
	Latest string `json:"latest,omitempty"`
}

// Check says whether a caller that has no hooks should save, given the size of its context and,
// if it keeps one, its file of thoughts.
func (e *Engine) Check(tokens int, thoughts string) (Due, error) {
	db, err := e.store()
	if err != nil {
		return Due{}, err
	}
	latest, err := optional(db.Latest(store.Filter{Tree: e.Place.Tree, Route: e.Place.Route, AgentID: e.Config.AgentID}))
	if latest != nil && latest.AgentID != e.Config.AgentID {
		latest, err = commonState(db, e.Place) // A parallel agent's count is its own.
	}
	if err != nil {
		return Due{}, err
	}
	if latest == nil {
		latest = &checkpoint.Checkpoint{}
	}
	due := Due{Route: e.Place.Route, Tokens: tokens, Saved: latest.Tokens, Interval: e.Config.Triggers.TokenInterval, Latest: latest.ID}
	if thoughts != "" {
		items, err := journal.ReadThoughts(thoughts, e.Clean)
		if err != nil {
			return due, fmt.Errorf("read the thoughts: %w", err)
		}
		if e.Config.Triggers.Thoughts && slices.ContainsFunc(items, func(item checkpoint.Item) bool { return newThought(item, latest) }) {
			due.Trigger = checkpoint.TriggerThoughts
		}
	}
	// A context that is smaller than at the last checkpoint has been started again.
	var marks policy.Marks
	if tokens >= due.Saved {
		marks.Floor, marks.Peak = due.Saved, due.Saved
	}
	situation := policy.Situation{Progress: session.Progress{Tokens: tokens}, CompactsAt: e.compactsAt(0)}
	due.Trigger = cmp.Or(e.Config.Triggers.Due(marks, situation), due.Trigger)
	due.Due = due.Trigger != ""
	return due, nil
}

func newThought(item checkpoint.Item, latest *checkpoint.Checkpoint) bool {
	return item.Stated && (item.Section == checkpoint.Decisions || item.Section == checkpoint.Next) &&
		!slices.ContainsFunc(latest.Items, func(saved checkpoint.Item) bool { return saved.Text == item.Text })
}
