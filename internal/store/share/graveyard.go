package share

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// graveyard is all that was forgotten, here or at the target.
type graveyard struct {
	ids, sessions map[string]bool
	stones        []store.Tombstone
}

func newGraveyard(stones []store.Tombstone) graveyard {
	g := graveyard{ids: map[string]bool{}, sessions: map[string]bool{}, stones: stones}
	for _, t := range stones {
		g.ids[t.ID] = true
		if t.Kind == store.KindSession {
			g.sessions[hash(t.ID)] = true
		}
	}
	return g
}

func (g graveyard) has(e entry) bool { return g.ids[e.id] || e.isCheckpoint() && g.sessions[e.detail] }

func (g graveyard) erase(cp *checkpoint.Checkpoint) (*checkpoint.Checkpoint, bool) {
	return store.Unapplied(g.stones, cp).Checkpoint(cp)
}
