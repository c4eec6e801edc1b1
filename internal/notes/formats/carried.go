package formats

import (
	"bytes"
	"encoding/json"

	"ckpt/internal/checkpoint"
	"ckpt/internal/redact"
)

// carried is Checkpoint.Carried.
type carried struct {
	Session    scalar `json:"session,omitempty"`
	Timestamp  scalar `json:"timestamp,omitempty"`
	To         scalar `json:"to,omitempty"`
	SchemaHash scalar `json:"schema_hash,omitempty"`
	TaskID     scalar `json:"task_id,omitempty"`
	Status     scalar `json:"status,omitempty"`
	Phase      scalar `json:"phase,omitempty"`
	Progress   number `json:"progress,omitempty"`
	// LastAction and the keys of DecisionIDs are line ids, so that no forgotten line lives on here.
	LastAction  string            `json:"last_action,omitempty"`
	DecisionIDs map[string]string `json:"decision_ids,omitempty"`
	Created     scalar            `json:"created,omitempty"`
	Count       int               `json:"count,omitempty"`
	History     []historyEntry    `json:"history,omitempty"`
}

func carriedBy(saved *checkpoint.Checkpoint) (c carried) {
	_ = json.Unmarshal(saved.Carried, &c) // Most checkpoints carry nothing.
	return c
}

// Carried returns the file's other fields, for Checkpoint.Carried. The file's session and time
// describe the checkpoint only if that holds the file alone.
func (d *Document) Carried(alone bool, r *redact.Redactor) (json.RawMessage, error) {
	c := d.carried
	if !alone {
		c.Session, c.Timestamp = "", ""
	}
	data, err := json.Marshal(c)
	if string(data) == "{}" {
		return nil, err
	}
	return r.CleanJSON(data), err
}

// Repeats reports whether a checkpoint already carries this file's other fields.
func (d *Document) Repeats(saved *checkpoint.Checkpoint, r *redact.Redactor) bool {
	data, err := d.Carried(carriedBy(saved).Session != "" || carriedBy(saved).Timestamp != "", r)
	return err == nil && bytes.Equal(data, saved.Carried)
}
