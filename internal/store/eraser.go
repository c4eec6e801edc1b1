package store

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

// Eraser takes out of checkpoints the forgotten lines, and all that a forgotten checkpoint or session gave.
type Eraser struct {
	lines  forgottenLines
	givers checkpoint.Givers
}

// NewEraser returns the Eraser for a target of sharing, where it makes no difference whose a tombstone is.
func NewEraser(stones []Tombstone) Eraser {
	all := newLineSet(inForce(stones))
	return Eraser{forgottenLines{all: all, own: all}, ForgottenGivers(stones)}
}

func (s *Store) eraser(project string) (Eraser, error) {
	stones, err := s.Tombstones(project)
	return Eraser{newForgottenLines(stones), ForgottenGivers(stones)}, err
}

// ForgottenGivers returns the checkpoints and sessions that the tombstones name.
func ForgottenGivers(stones []Tombstone) checkpoint.Givers {
	givers := checkpoint.Givers{}
	for _, t := range stones {
		if t.Kind == KindCheckpoint || t.Kind == KindSession {
			givers.Add(t.ID)
		}
	}
	return givers
}

// Erase returns a checkpoint without what is forgotten, and whether it had any. The given one is not changed.
func (e Eraser) Erase(cp *checkpoint.Checkpoint) (*checkpoint.Checkpoint, bool) {
	cp, hadLines := e.lines.without(cp)
	clean := *cp
	clean.Items = slices.DeleteFunc(slices.Clone(cp.Items), func(item checkpoint.Item) bool {
		gone := e.givers.Has(item.Giver)
		if gone && strings.HasPrefix(checkpoint.Plain(item.Text), checkpoint.Plain(strings.TrimSuffix(cp.Summary, "…"))) {
			clean.Summary = ""
		}
		return gone
	})
	clean.Tasks = slices.DeleteFunc(slices.Clone(cp.Tasks), func(task checkpoint.Task) bool { return e.givers.Has(task.Giver) })
	if cp.Check != nil && e.givers.Has(cp.Check.Giver) {
		clean.Check = nil
	}
	return &clean, hadLines || len(clean.Items) < len(cp.Items) || len(clean.Tasks) < len(cp.Tasks) || clean.Check != cp.Check
}
