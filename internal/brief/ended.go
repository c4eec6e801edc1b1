package brief

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

// mostTerms is the share of a step's or a task's terms that a report must hold to end it.
const mostTerms = 0.6

// asStatement lets a held item be compared with what is said. The user's own counts as typed.
func asStatement(h *session.Held) session.Statement {
	st := session.Statement{Text: h.Text, Reading: h.Reading, Voice: session.Said, Message: h.Message, Turn: h.Turn}
	if h.Origin == checkpoint.FromUser {
		st.Voice = session.Typed
	}
	if h.Section == checkpoint.Rules {
		st.Cues |= prose.Directs
	} else if h.Stated {
		st.Cues |= prose.Chooses
	}
	return st
}

// conversation is what was said, and an index of its terms in the same order.
type conversation struct {
	candidates []session.Candidate
	terms      prose.Index
	// scratch holds the item being compared, which would otherwise be allocated for each.
	scratch session.Statement
}

func newConversation(candidates []session.Candidate) *conversation {
	c := &conversation{candidates: candidates}
	c.terms.Grow(len(candidates))
	for i := range candidates {
		c.terms.Add(&candidates[i].Terms)
	}
	return c
}

// overruled reports whether the user, or a later written decision, has since said otherwise.
// What the agent merely says never ends a stated item, and one that is said again stays as written.
func overruled(h *session.Held, said *conversation, changes []*session.Held) bool {
	if h.Section != checkpoint.Rules && h.Section != checkpoint.Decisions && h.Section != checkpoint.Done {
		return false
	}
	said.scratch = asStatement(h)
	old, ends := &said.scratch, (*session.Statement).Overrules
	if h.Inherited {
		ends = (*session.Statement).Replaces
	}
	for i := range said.terms.Sharing(&h.Terms, 1) {
		if c := &said.candidates[i]; c.Message > h.Message && (c.ByUser() || !h.Stated) && ends(c.Statement, old) {
			return true
		}
	}
	return slices.ContainsFunc(changes, func(change *session.Held) bool {
		return change.Message >= h.Message && !h.Cues.Any(prose.Reverses) && new(asStatement(change)).Overrules(old)
	})
}

// accomplished reports whether an open step or problem has since been reported as dealt with.
func (d *distiller) accomplished(h *session.Held, candidates []session.Candidate, finished []*session.Held) bool {

	if h.Section != checkpoint.Next && h.Section != checkpoint.Failing {
		return false
	}
	covers := func(r *prose.Reading) bool {
		return h.Terms.Within(&r.Terms) >= mostTerms && (h.Figures == 0 || h.Value == r.Value)
	}
	writtenAsDone := func(done *session.Held) bool { return done.Batch > h.Batch && covers(&done.Reading) }
	reportedAsDone := func(c session.Candidate) bool {
		return c.Message > h.Message && c.Section == checkpoint.Done && c.Voice == session.Said && covers(&c.Reading)
	}
	return slices.ContainsFunc(finished, writtenAsDone) || d.Settled(h.Edits) && slices.ContainsFunc(candidates, reportedAsDone)
}
