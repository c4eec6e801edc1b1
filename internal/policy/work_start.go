package policy

import (
	"slices"
	"time"

	"ckpt/internal/checkpoint"
)

// Piece is a piece of work that a new start could continue: its latest checkpoint, and the session that saved it.
type Piece struct {
	checkpoint.Meta
	// Began and Ended are zero where they are not known. Running says that its client is still open.
	Began, Ended time.Time
	Running      bool
}

const (
	// sideBySide is how far apart two pieces of work can have stopped and still both be in hand.
	sideBySide = 4 * time.Hour
	maxListed  = 4
)

// Choose returns what a new start could mean among the work of its branch, which is the last saved first.
// That is the newest that is unfinished, with any that was in hand beside it, or else the newest of all.
func (r Restore) Choose(work []Piece, now time.Time) []Piece {
	if len(work) == 0 {
		return nil
	}
	isOpen := func(c Piece) bool { return !c.Work.Finished() && !r.Expired(c.Meta, now) }
	first := slices.IndexFunc(work, func(c Piece) bool {
		// A small request may be the start of more, so it gives way only to work of which something is known to be left.
		return isOpen(c) && (c.Work.Stage == checkpoint.Unfinished || work[0].Work.Stage != checkpoint.Answered)
	})
	if first < 0 {
		return work[:1]
	}
	newest := work[first]
	meant := []Piece{newest}
	for _, other := range work[first+1:] {
		overlaps := other.Running || !newest.Began.IsZero() && (other.Created.After(newest.Began) || other.Ended.After(newest.Began))
		beside := newest.Running || overlaps && newest.Created.Sub(other.Created) < sideBySide
		if isOpen(other) && beside && len(meant) < maxListed {
			meant = append(meant, other)
		}
	}
	return meant
}

// Over reports whether work has probably ended. A commit shows that only on a trunk: on a branch of its own, it may be one of many.
func Over(work checkpoint.Work) bool {
	return work.Stage == checkpoint.Committed && IsTrunk(work.Branch)
}

// IsTrunk reports whether a branch is one that many pieces of work share.
func IsTrunk(branch string) bool {
	return slices.Contains([]string{"main", "master", "trunk", "develop", "dev"}, branch)
}
