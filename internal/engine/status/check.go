package status

import (
	"cmp"
	"fmt"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/follow"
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

// CheckDue says whether a caller that has no hooks should save, given the size of its context and,
// if it keeps one, its file of thoughts.
func CheckDue(ws *workspace.Workspace, tokens int, thoughts string) (Due, error) {
	db, err := ws.Store()
	if err != nil {
		return Due{}, err
	}
	latest, err := workspace.Optional(db.Latest(store.Filter{Tree: ws.Place.Tree, Route: ws.Place.Route, AgentID: ws.Config.AgentID}))
	if latest != nil && latest.AgentID != ws.Config.AgentID {
		latest, err = work.CommonState(db, ws.Place) // A parallel agent's count is its own.
	}
	if err != nil {
		return Due{}, err
	}
	if latest == nil {
		latest = &checkpoint.Checkpoint{}
	}
	due := Due{Route: ws.Place.Route, Tokens: tokens, Saved: latest.Tokens, Interval: ws.Config.Triggers.TokenInterval, Latest: latest.ID}
	if thoughts != "" {
		items, err := follow.ReadThoughts(thoughts, ws.Clean)
		if err != nil {
			return due, fmt.Errorf("read the thoughts: %w", err)
		}
		if ws.Config.Triggers.Thoughts && slices.ContainsFunc(items, func(item checkpoint.Item) bool { return newThought(item, latest) }) {
			due.Trigger = checkpoint.TriggerThoughts
		}
	}
	// A context that is smaller than at the last checkpoint has been started again.
	var marks policy.Marks
	if tokens >= due.Saved {
		marks.Floor, marks.Peak = due.Saved, due.Saved
	}
	situation := policy.Situation{Progress: session.Progress{Tokens: tokens}, CompactsAt: ws.CompactsAt(0)}
	due.Trigger = cmp.Or(ws.Config.Triggers.Due(marks, situation), due.Trigger)
	due.Due = due.Trigger != ""
	return due, nil
}

func newThought(item checkpoint.Item, latest *checkpoint.Checkpoint) bool {
	return item.Explicit && (item.Section == checkpoint.Decisions || item.Section == checkpoint.Next) &&
		!slices.ContainsFunc(latest.Items, func(saved checkpoint.Item) bool { return saved.Text == item.Text })
}
