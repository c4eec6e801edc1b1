package claude

import (
	"slices"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// anchor is a point that the user can rewind to: a hash of the parent of something that they sent and,
// in the low bits, how many prompts came between it and the next anchor. It is one short number because
// every hook loads and stores them all.
type anchor uint64

const (
	maxAnchors        = 128
	promptBits anchor = 1<<4 - 1
	parentBits anchor = 1<<40 - 1 - promptBits
)

// detectRewind notices that this row hangs off the same parent as an earlier one that the user sent,
// which is the only trace that a rewind leaves. Tool results never get here: parallel ones branch too.
func (d *decoder) detectRewind() {
	d.Seen.keep(d.row.id)
	if d.row.parent == "" {
		return
	}
	id := record.Hash(string(d.row.parent))
	if !d.row.parent.Present() {
		id = record.Hash(d.Session)
	}
	parent := anchor(id) & parentBits
	if i := slices.IndexFunc(d.Anchors, func(a anchor) bool { return a&parentBits == parent }); i >= 0 {
		turns := 0
		for _, discarded := range d.Anchors[i:] {
			turns += int(discarded & promptBits)
		}
		if turns > 0 {
			d.emit(session.Event{Kind: session.Rewind, Turns: turns})
		}
		d.Anchors = d.Anchors[:i]
	}
	d.Anchors = record.Push(d.Anchors, parent, maxAnchors)
}

// countPrompt notes a prompt that a rewind to the latest anchor would discard.
func (d *decoder) countPrompt() {
	if last := len(d.Anchors) - 1; last >= 0 && d.Anchors[last]&promptBits < promptBits {
		d.Anchors[last]++
	}
}
