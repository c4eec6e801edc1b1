package brief

import (
	"slices"

	"ckpt/internal/prose"
	"ckpt/internal/session"
)

// request is what the user asked for in one message.
type request struct {
	sentences []*session.Statement
	terms     prose.Terms
	cues      prose.Cues
}

func (r *request) first() *session.Statement { return r.sentences[0] }
func (r *request) turn() int                 { return r.first().Turn }

// standsAlone reports whether the request names its own subject, unlike "continue" or "still broken".
func (r *request) standsAlone() bool {
	const plainTerms, pointingTerms = 3, 6
	switch size := r.terms.Len(); {
	case r.cues.Any(prose.Refutes) && !r.cues.Any(prose.Question):
		return false
	case r.cues.Any(prose.Requests | prose.Trouble | prose.Chore):
		return size >= prose.SubjectTerms
	case r.cues.Any(prose.Points):
		return size >= pointingTerms
	default:
		return size >= plainTerms
	}
}

// startsWork reports whether the request asks for a piece of work, in enough words to tell what.
func (r *request) startsWork() bool {
	const leastTerms = 4
	return r.cues.Any(prose.Wants) && r.standsAlone() && r.terms.Len() >= leastTerms && !r.first().Lead.Any(prose.Question)
}

// isOnlyRule reports whether a sentence is a rule and nothing else, unlike "The list should not
// scroll", which may be the work at hand.
func isOnlyRule(st *session.Statement) bool {
	standing := (st.Cues | st.Context).Any(prose.Standing)
	factOrBan := st.Cues.Any(prose.Setup|prose.Forbids) && !st.Cues.Any(prose.Directs|prose.Leans)
	return (standing || factOrBan) && st.IsRule()
}

// mayAsk reports whether a statement can be part of a request.
func mayAsk(st *session.Statement) bool {
	switch {
	case st.Voice != session.Typed && st.Voice != session.Agreed && st.Voice != session.Refused:
		return false
	case st.Fate == session.Replaced, st.Cues.Any(prose.Pasted), st.Cues.Any(prose.Heading) && st.Index > 0, isOnlyRule(st):
		return false
	}
	return !st.IsEmpty() || st.Cues.Any(prose.Requests|prose.Refutes)
}

// requests groups the user's sentences by message, leaving out the rules of one that also asks for work.
func (d *distiller) requests() []request {
	all := make([]request, 0, min(d.Progress.Prompts, len(d.Statements)))
	for i := range d.Statements {
		st := &d.Statements[i]
		if !mayAsk(st) {
			continue
		}
		if len(all) == 0 || all[len(all)-1].first().Message != st.Message {
			all = append(all, request{})
		}
		r := &all[len(all)-1]
		r.sentences = append(r.sentences, st)
		r.cues |= st.Cues
		r.terms.Merge(&st.Terms)
	}
	for i := range all {
		if r := &all[i]; slices.ContainsFunc(r.sentences, asksForWork) {
			r.sentences = slices.DeleteFunc(r.sentences, func(st *session.Statement) bool {
				return (st.IsRule() || st.IsStatedDecision()) && !asksForWork(st)
			})
		}
	}
	return all
}

func asksForWork(st *session.Statement) bool {
	return st.Cues.Any(prose.Requests) || st.Lead.Any(prose.Chore) && !st.IsRule()
}
