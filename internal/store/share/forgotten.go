package share

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// forgotten is all that was forgotten, here or at the target.
type forgotten struct {
	ids, sessions map[string]bool
	tombstones    []store.Tombstone
}

func newForgotten(tombstones []store.Tombstone) forgotten {
	f := forgotten{ids: map[string]bool{}, sessions: map[string]bool{}, tombstones: tombstones}
	for _, t := range tombstones {
		f.ids[t.ID] = true
		if t.Kind == store.KindSession {
			f.sessions[hash(t.ID)] = true
		}
	}
	return f
}

func (f forgotten) has(e entry) bool { return f.ids[e.id] || e.isCheckpoint() && f.sessions[e.detail] }

func (f forgotten) erase(cp *checkpoint.Checkpoint) (*checkpoint.Checkpoint, bool) {
	return store.Unapplied(f.tombstones, cp).Checkpoint(cp)
}
