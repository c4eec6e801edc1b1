package session

import (
	"slices"

	"ckpt/internal/prose"
)

// supersede lets a new statement replace the earlier ones that it repeats or overrules, and
// credits those that it takes up.
func (s *State) supersede(next *Statement, earlier []Statement) {
	if next.Size == 0 || next.Cues.Any(prose.Pasted) {
		return
	}
	const usualTerms = 32 // So many stay on the stack.
	slots, related := slices.AppendSeq(make([]uint32, 0, usualTerms), next.Terms.Slots), false
	least := 1
	if next.Voice == Said && next.Figures == 0 && next.Rejected == 0 && !next.Cues.Any(prose.Diagnoses) {
		least = gistTerms // It overrules nothing, and can only repeat or echo.
	}
	for i := range earlier {
		old := &earlier[i]
		p := pair{old, next, old.Terms.Among(slots)}
		if p.shared < least || old.Fate == Replaced {
			continue
		}
		related = related || old.ByUser()
		switch {
		case p.quotesAgent():
			next.Cues |= prose.Pasted
			return
		case p.surely(pair.repeats):
			next.Repeats, next.Echoes = old.Repeats+1, old.Echoes+1
			if next.ByUser() && next.Turn != old.Turn && next.Cues.Any(prose.Forbids|prose.Standing|prose.Refutes) {
				s.Progress.Wear++
			}
			old.seal(Replaced, next.Turn)
		case p.surely(pair.overrules):
			replace(old, next, earlier[i:])
		case p.disputes():
			old.Disputed = true
		case p.echoes():
			old.Echoes++
		}
	}
	if !related && next.ByUser() && next.Cues.Any(prose.Reverses) {
		if i := lastPick(next, earlier); i >= 0 {
			replace(&earlier[i], next, earlier[i:])
		}
	}
}

// replaceCopies ends the earlier copies of what a plan or an accepted proposal says again, however
// long ago they were made. Such statements outlast the pool, so they would pile up.
func replaceCopies(next *Statement, earlier []Statement) {
	for i := range earlier {
		if old := &earlier[i]; old.Voice == next.Voice && old.Text == next.Text && old.IsStatedDecision() == next.IsStatedDecision() {
			old.seal(Replaced, next.Turn)
		}
	}
}

// replace ends a statement, and what the agent said in that turn of the part that no longer holds.
func replace(old, next *Statement, since []Statement) {
	if old.IsRule() && next.Cues.Any(prose.Rejects) { // What replaces a rule is one.
		next.Cues |= old.Cues & (prose.Standing | prose.Directs)
	}
	old.seal(Replaced, next.Turn)
	if !old.ByUser() {
		return
	}
	lost := slices.DeleteFunc(slices.Collect(old.Terms.Slots), next.Terms.Has)
	if len(lost) == 0 {
		return
	}
	for i := range since {
		if st := &since[i]; st.Voice == Said && st.Turn == old.Turn && 2*st.Terms.Among(lost) >= len(lost) {
			st.seal(Replaced, next.Turn)
		}
	}
}

// lastPick finds the choice that "Actually, use Postgres" takes back without naming it: the only
// one in the last two turns, if it was a decision or the whole of its prompt. It returns -1 if there is none.
func lastPick(next *Statement, earlier []Statement) int {
	const picks = prose.Decides | prose.Directs
	const mostOldTerms, mostNewTerms, mostTurns = 3, 2, 2
	if !next.Cues.Any(picks) || next.Cues.Any(prose.Question|prose.Rejects|prose.Standing) || next.Size > mostNewTerms {
		return -1
	}
	found := -1
	for i := range earlier {
		old := &earlier[i]
		if !old.ByUser() || next.Turn-old.Turn > mostTurns || !old.Cues.Any(picks) || old.Fate == Replaced || old.IsFirmRule() {
			continue
		}
		if found >= 0 || old.Size > mostOldTerms || !old.Cues.Any(prose.Decides) && old.Of > 1 {
			return -1
		}
		found = i
	}
	return found
}
