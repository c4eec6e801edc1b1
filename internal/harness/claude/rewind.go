package claude

import (
	"slices"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// anchor is a point that the user can rewind to: the parent of something that they sent.
type anchor struct {
	Parent record.ID `json:"p"`
	// Prompts is how many prompts came before.
	Prompts int `json:"n"`
}

// detectRewind notices that this row hangs off the same parent as an earlier one that the user sent,
// which is the only trace that a rewind leaves. Tool results never get here: parallel ones branch too.
func (d *decoder) detectRewind() {
	const maxAnchors = 128
	if d.row.parent == "" {
		return
	}
	parent := record.Hash(string(d.row.parent))
	if !d.row.parent.Present() {
		parent = record.Hash(d.Session)
	}
	if i := slices.IndexFunc(d.Anchors, func(a anchor) bool { return a.Parent == parent }); i >= 0 {
		if turns := d.Prompts - d.Anchors[i].Prompts; turns > 0 {
			d.emit(session.Event{Kind: session.Rewind, Turns: turns})
		}
		d.Prompts, d.Anchors = d.Anchors[i].Prompts, d.Anchors[:i]
	}
	d.Anchors = record.Push(d.Anchors, anchor{Parent: parent, Prompts: d.Prompts}, maxAnchors)
}
