package session

import (
	"strings"

	"ckpt/internal/prose"
)

// Overrules reports whether the statement makes an earlier one untrue.
func (st *Statement) Overrules(old *Statement) bool {
	p := newPair(old, st)
	return p.shared > 0 && p.surely(pair.overrules)
}

// Replaces reports whether the statement makes an earlier one untrue or needless.
func (st *Statement) Replaces(old *Statement) bool {
	p := newPair(old, st)
	return p.shared > 0 && (p.surely(pair.overrules) || p.surely(pair.repeats))
}

func newPair(old, next *Statement) pair { return pair{old, next, old.Terms.Shared(&next.Terms)} }

// pair is an earlier and a later statement, and the number of terms in both.
type pair struct {
	old, next *Statement
	shared    int
}

// surely applies a test, and again on the exact terms before it may end what the user said or someone stated.
func (p pair) surely(test func(pair) bool) bool {
	if !test(p) {
		return false
	}
	if p.old.Text != p.next.Text && (p.old.Voice != Said || p.old.Cues.Any(prose.Chooses)) {
		p.shared = min(p.shared, prose.SharedExactly(p.old.Text, p.next.Text))
	}
	return test(p)
}

// repeats reports whether the later statement says all that the earlier one did, with the same authority.
func (p pair) repeats() bool {
	if p.shared == 0 || p.old.Value != p.next.Value {
		return false
	}
	if p.old.Voice == Said {
		return p.next.Voice == Said && p.shared >= 3 && p.shared*5 >= p.old.Size*4
	}
	if p.old.IsRule() && !p.next.IsRule() || p.old.IsFirmRule() && !p.next.IsFirmRule() || p.old.IsStatedDecision() && !p.next.IsStatedDecision() {
		return false
	}
	return p.next.ByUser() == p.old.ByUser() && p.next.Voice != Said && p.shared == p.old.Size && p.next.Size <= p.old.Size+p.old.Size/3
}

// overrules is strict, because shared words alone would drop rules that still hold.
// Only the user overrules the user.
func (p pair) overrules() bool {
	old, next := p.old, p.next
	if next.Voice == Answered { // Most of its words are the agent's question.
		question, _, _ := strings.Cut(next.Text, answerMark)
		return old.Voice == Answered && strings.HasPrefix(old.Text, question+answerMark)
	}
	if next.Cues.Any(prose.Question) || !next.ByUser() && (old.Voice != Said || next.Voice != Said) {
		return false
	}
	switch {
	case p.newValue(), p.rejected():
		return true
	case !next.ByUser(): // Of a chain of causes, the last stands.
		return old.Cues.Any(prose.Diagnoses) && next.Cues.Any(prose.Diagnoses) && next.Lead.Any(prose.Reverses) && old.Turn == next.Turn
	case old.Cues.Any(prose.Forbids) && !old.Cues.Any(prose.Standing) && !next.Cues.Any(prose.Forbids) && p.shared == p.old.Size:
		return next.Cues.Any(prose.Requests | prose.Chore | prose.Assents | prose.Reverses) // "Don't commit yet", then "commit".
	case old.IsFirmRule() && next.Cues.Any(prose.Requests|prose.Chore):
		return false
	case p.shared == old.Size-1 && old.Size == next.Size && old.Turn < next.Turn && !(old.Cues | next.Cues).Any(prose.Forbids) && prose.SamePurpose(old.Text, next.Text):
		return true
	case next.Cues.Any(prose.Reverses) && p.shared > 0:
		return p.shared*2 >= p.old.Size && (p.shared >= 2 || p.next.Size <= 3 && !old.Cues.Any(prose.Forbids))
	}
	return next.Cues.Any(prose.Forbids) && !old.Cues.Any(prose.Forbids) && p.shared >= 2 && p.shared == p.next.Size && p.shared*2 >= p.old.Size
}

// newValue recognises the same setting with another figure.
func (p pair) newValue() bool {
	const sets = prose.Reverses | prose.Requests | prose.Directs | prose.Finished | prose.Verified
	return p.old.Figures == 1 && p.next.Figures >= 1 && p.old.Value != p.next.Value && p.next.Cues.Any(sets) &&
		!(p.old.Cues | p.next.Cues).Any(prose.Ticket) && (p.next.Cues.Any(prose.Reverses) || p.next.Figures == 1 && !p.old.IsFirmRule()) &&
		p.shared > 0 && p.shared*3 >= p.old.Size*2 && p.shared*2 >= p.next.Size
}

// rejected recognises a choice of X followed by "Y instead of X".
func (p pair) rejected() bool {
	const fewTerms = 6
	return p.next.Rejected != 0 && p.shared > 0 && p.old.Terms.Has(p.next.Rejected) && p.old.Rejected != p.next.Rejected &&
		!p.old.Cues.Any(prose.Forbids) && p.next.Cues.Any(prose.Reverses|prose.Directs|prose.Chooses) &&
		(p.shared*3 >= p.old.Size || p.old.Size <= fewTerms) && p.old.Cues.Any(prose.Directs|prose.Standing|prose.Chooses|prose.Finished)
}

// disputes reports whether the user objects, soon after, in the earlier statement's terms.
func (p pair) disputes() bool {
	turns := p.next.Turn - p.old.Turn
	return p.shared >= 2 && p.shared*4 >= p.next.Size && p.next.ByUser() && (turns == 1 || turns == 2) && p.next.Cues.Any(objects)
}
