package session

import (
	"strings"

	"ckpt/internal/prose"
)

// gistTerms is the fewest shared terms that show two of the agent's sentences to speak of one thing.
const gistTerms = 3

// objects holds the cues with which a user objects to something.
const objects = prose.Directs | prose.Forbids | prose.Trouble | prose.Reverses | prose.Contrasts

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

// sharesOf reports whether the shared terms are at least the fraction parts/whole of one statement's.
func (p pair) sharesOf(st *Statement, parts, whole int) bool { return p.shared*whole >= st.Size*parts }

// eitherHas reports whether one of the two statements has one of the cues.
func (p pair) eitherHas(cues prose.Cues) bool { return (p.old.Cues | p.next.Cues).Any(cues) }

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
	old, next := p.old, p.next
	switch {
	case p.shared == 0, old.Value != next.Value:
		return false
	case old.Voice == Said:
		return next.Voice == Said && p.shared >= gistTerms && p.sharesOf(old, 4, 5)
	case next.ByUser() != old.ByUser(), next.Voice == Said:
		return false
	}
	addsLittle := next.Size <= old.Size+old.Size/3
	return p.shared == old.Size && addsLittle && !p.losesForce()
}

// losesForce reports whether the earlier statement is a kind of rule or decision that the later one is not.
func (p pair) losesForce() bool {
	old, next := p.old, p.next
	return old.IsRule() && !next.IsRule() || old.IsFirmRule() && !next.IsFirmRule() || old.IsStatedDecision() && !next.IsStatedDecision()
}

// echoes reports whether the later statement takes up a good part of the earlier one.
func (p pair) echoes() bool { return p.shared >= gistTerms && p.sharesOf(p.old, 2, 5) }

// quotesAgent reports whether the user has copied a sentence of the agent's, too long to match by chance.
func (p pair) quotesAgent() bool {
	return p.old.Voice == Said && p.next.ByUser() && p.next.Words > shortSentence/2 && p.old.Text == p.next.Text
}

// overrules is strict, because shared words alone would drop rules that still hold.
// Only the user overrules the user.
func (p pair) overrules() bool {
	old, next := p.old, p.next
	switch {
	case next.Voice == Answered: // Most of its words are the agent's question.
		question, _, _ := strings.Cut(next.Text, answerMark)
		return old.Voice == Answered && strings.HasPrefix(old.Text, question+answerMark)
	case next.Cues.Any(prose.Question), !next.ByUser() && (old.Voice != Said || next.Voice != Said):
		return false
	case p.newValue(), p.rejected():
		return true
	case !next.ByUser(): // Of a chain of causes, the last stands.
		return (old.Cues & next.Cues).Any(prose.Diagnoses) && next.Lead.Any(prose.Reverses) && old.Turn == next.Turn
	case p.namesWhatWasPutOff():
		return next.Cues.Any(prose.Requests | prose.Chore | prose.Assents | prose.Reverses)
	case old.IsFirmRule() && next.Cues.Any(prose.Requests|prose.Chore): // One request is at most an exception.
		return false
	case p.newTool():
		return true
	case next.Cues.Any(prose.Reverses) && p.shared > 0:
		return p.takesBack()
	}
	return p.forbidsIt()
}

// namesWhatWasPutOff recognises "Don't commit yet", then "commit".
func (p pair) namesWhatWasPutOff() bool {
	putOff := p.old.Cues.Any(prose.Forbids) && !p.old.Cues.Any(prose.Standing)
	return putOff && !p.next.Cues.Any(prose.Forbids) && p.shared == p.old.Size
}

// newTool recognises "Use X for the cache", then in a later turn "Use Y for the cache".
func (p pair) newTool() bool {
	oneTermDiffers := p.old.Size == p.next.Size && p.shared == p.old.Size-1
	return oneTermDiffers && p.old.Turn < p.next.Turn && !p.eitherHas(prose.Forbids) && prose.SamePurpose(p.old.Text, p.next.Text)
}

// takesBack reports whether an "actually" is about the earlier statement. One shared term shows that
// only in a terse sentence, and never ends a ban.
func (p pair) takesBack() bool {
	const terseTerms = 3
	terse := p.next.Size <= terseTerms && !p.old.Cues.Any(prose.Forbids)
	return p.sharesOf(p.old, 1, 2) && (p.shared >= prose.SubjectTerms || terse)
}

// forbidsIt recognises a ban made only of the earlier statement's terms.
func (p pair) forbidsIt() bool {
	newBan := p.next.Cues.Any(prose.Forbids) && !p.old.Cues.Any(prose.Forbids)
	return newBan && p.shared >= prose.SubjectTerms && p.shared == p.next.Size && p.sharesOf(p.old, 1, 2)
}

// newValue recognises the same setting with another figure.
func (p pair) newValue() bool {
	const sets = prose.Reverses | prose.Requests | prose.Directs | prose.Finished | prose.Verified
	old, next := p.old, p.next
	if old.Figures != 1 || next.Figures == 0 || old.Value == next.Value || !next.Cues.Any(sets) || p.eitherHas(prose.Ticket) {
		return false
	}
	sameSetting := p.shared > 0 && p.sharesOf(old, 2, 3) && p.sharesOf(next, 1, 2)
	return sameSetting && (next.Cues.Any(prose.Reverses) || next.Figures == 1 && !old.IsFirmRule())
}

// rejected recognises a choice of X followed by "Y instead of X".
func (p pair) rejected() bool {
	const fewTerms = 6
	old, next := p.old, p.next
	if next.Rejected == 0 || p.shared == 0 || !old.Terms.Has(next.Rejected) || old.Rejected == next.Rejected {
		return false
	}
	chose := old.Cues.Any(prose.Directs|prose.Standing|prose.Chooses|prose.Finished) && !old.Cues.Any(prose.Forbids)
	chooses := next.Cues.Any(prose.Reverses | prose.Directs | prose.Chooses)
	return chose && chooses && (p.sharesOf(old, 1, 3) || old.Size <= fewTerms)
}

// disputes reports whether the user objects, soon after, in the earlier statement's terms.
func (p pair) disputes() bool {
	turns := p.next.Turn - p.old.Turn
	soon := turns == 1 || turns == 2
	return soon && p.next.ByUser() && p.next.Cues.Any(objects) && p.shared >= prose.SubjectTerms && p.sharesOf(p.next, 1, 4)
}
