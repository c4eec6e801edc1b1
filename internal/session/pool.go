package session

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

const (
	// The pool is cut to poolSize when it has grown by poolSlack, so that ranking is rare.
	poolSize, poolSlack = 160, 96
	// maxProtected bounds the rules and stated decisions, which are outside the pool.
	maxProtected = 1000
	// A goal may quote so many sentences from the start and the end of a prompt, so they are protected too.
	goalHead, goalTail = 6, 3
)

// protected reports whether a statement must outlast the pool's limit.
func (s *State) protected(st *Statement, anchor int) bool {
	switch {
	case st.Fate == Replaced:
		return st.Voice != Said && st.Repeats == 0 && s.Turn.Number-st.FateTurn < recentPrompts // A rewind may bring it back.
	case st.Layer == checkpoint.Critical, st.IsRule(), st.IsStatedDecision(), st.IsPlanTitle():
		return true
	}
	recent := s.age(st) < recentPrompts || st.Turn == anchor
	if !st.Voice.UserSide() {
		return st.Voice == Agreed && recent
	}
	quotable, beganSession := st.Index < goalHead || st.Of-st.Index <= goalTail, st.Turn <= recentPrompts
	return quotable && (recent || beganSession || s.broughtFiles(st))
}

// broughtFiles reports whether a request opened a turn that was the first to change several files.
func (s *State) broughtFiles(st *Statement) bool {
	const several = 3
	if !st.Worked || !st.Cues.Any(prose.Wants) {
		return false
	}
	count := 0
	for i := range s.Files {
		if s.Files[i].FirstTurn == st.Turn {
			count++
		}
	}
	return count >= several
}

// prune keeps the state bounded by dropping the statements that are worth least.
func (s *State) prune() {
	if len(s.Statements) <= s.pruned+poolSlack || len(s.Statements) <= poolSize+poolSlack {
		return
	}
	// Fitted worths are within a few units of zero, so all but unclosed put a statement in a class of its own.
	const spent, unclosed, protection, firmness = -100, 1, 1000, 100
	topic := s.Topic()
	worths := make([]float32, len(s.Statements))
	keep, anchor := poolSize, s.anchor()
	for i := range s.Statements {
		st := &s.Statements[i]
		c := s.assess(st, &topic)
		worths[i] = c.Worth
		switch {
		case s.protected(st, anchor):
			worths[i] += protection
			keep = min(keep+1, poolSize+maxProtected)
			if st.Layer == checkpoint.Critical || st.IsFirmRule() {
				worths[i] += firmness
			}
		case st.Message == s.messages: // It may yet turn out to close the turn.
			worths[i] += unclosed
		case c.Section == "":
			worths[i] += spent
		}
	}
	s.keepBest(worths, keep)
	s.pruned = len(s.Statements)
}

// keepBest keeps the n statements with the highest worths, in order. Of equals, the later stay.
func (s *State) keepBest(worths []float32, n int) {
	sorted := slices.Clone(worths)
	slices.Sort(sorted)
	surplus := max(len(sorted)-n, 0)
	least, kept := sorted[surplus], 0
	equalsToDrop := surplus - slices.Index(sorted, least)
	for i, worth := range worths {
		if worth == least && equalsToDrop > 0 {
			equalsToDrop--
		} else if worth >= least {
			s.Statements[kept] = s.Statements[i]
			kept++
		}
	}
	clear(s.Statements[kept:])
	s.Statements = s.Statements[:kept]
}

// anchor returns the turn of the latest request, which any number of "continue"s may refer to.
func (s *State) anchor() int {
	for i := range slices.Backward(s.Statements) {
		if st := &s.Statements[i]; st.Fate != Replaced && st.IsTask() {
			return st.Turn
		}
	}
	return 0
}
