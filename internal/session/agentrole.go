package session

import (
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

// reasoning holds the cues of a sentence that says why the work went one way and not another.
const reasoning = prose.Chooses | prose.Contrasts | prose.Reasons | prose.DeadEnd

func (s *State) agentRole(st *Statement) role {
	// What stands under "Decisions" or "What did not work" need not say so itself.
	cues, ahead := st.Cues|st.Context&(prose.Chooses|prose.DeadEnd), st.announces()
	switch {
	case !ahead && st.isFailedFix():
		return role{checkpoint.Done, "a fix that the user said did not work"}
	case st.Fate == Refuted, st.Disputed:
		return role{}
	case ahead && !st.Closing && st.vague(st.Message == s.messages):
		return role{}
	case ahead && s.stillAhead(st):
		return role{checkpoint.Next, "a step that the agent announced, with no sign that it was taken"}
	case ahead && st.concludes():
		return role{checkpoint.Decisions, "a finding, and what the agent did about it"}
	case cues.Any(prose.Question | prose.Offers), st.thinksAloud(), ahead && !s.outlastsStep(st, cues):
		return role{}
	case cues.Any(prose.DeadEnd):
		return role{checkpoint.Decisions, "a dead end"}
	case s.outdated(st):
		return role{}
	case !ahead && st.reportsProblem(cues):
		return s.problem(st, "a problem that the agent reported, with no fix since")
	case !ahead && st.reportsWork(cues), (cues.Any(prose.Verified) || st.sumsUp()) && !cues.Any(reasoning):
		return role{checkpoint.Done, "the agent's report of its work"}
	case st.Words <= shortReply && !cues.Any(prose.Names|prose.Number|prose.Bullet): // "Plan approved."
		return role{}
	}
	return role{checkpoint.Decisions, "the agent's choice or finding"}
}

// sumsUp reports whether the statement is in the message that closed a turn of edits.
func (st *Statement) sumsUp() bool { return st.Closing && st.Worked }

// isFailedFix recognises the report of a change that the user refuted. The next agent should not try it again.
func (st *Statement) isFailedFix() bool {
	const leastTerms = 4
	refuted := st.Fate == Refuted && !st.Disputed && st.Worked
	return refuted && st.Lead.Any(prose.Finished|prose.Chooses) && st.Size >= leastTerms && !st.Cues.Any(prose.Diagnoses|prose.Verified)
}

// thinksAloud recognises an "If …" between two steps.
func (st *Statement) thinksAloud() bool {
	return !st.Closing && st.Lead.Any(prose.Supposes) && strings.HasPrefix(st.Text, "If ")
}

// concludes recognises "`age` leaks the label, so I'm dropping it": a named fact that led to a step.
func (st *Statement) concludes() bool {
	const fleeting = prose.Trouble | prose.Passing | prose.Hedges | prose.Supposes | prose.Looks | prose.Question |
		prose.Diagnoses | prose.Verified | prose.Finished | prose.Resolves
	return st.Cues.All(prose.Reasons|prose.Names) && !st.Cues.Any(fleeting) && !st.Lead.Any(prose.Intends)
}

// outlastsStep reports whether an announcement that is no longer ahead still tells of a choice.
// A firm choice lasts; one made in passing does only while its turn runs.
func (s *State) outlastsStep(st *Statement, cues prose.Cues) bool {
	switch {
	case !cues.Any(reasoning), cues.Any(prose.Looks), cues.All(prose.Remains | prose.Resolves):
		return false
	case cues.Any(prose.Decides | prose.Rejects | prose.DeadEnd), st.Lead.Any(prose.Chooses):
		return true
	case s.turnIsOver(st):
		return false
	}
	return cues.Any(prose.Chooses) || cues.Any(prose.Contrasts) && s.messagesSince(st) < fewMessages
}

// reportsProblem passes over trouble that is told with its fix or cause, listed in a summary, or put to the user.
func (st *Statement) reportsProblem(cues prose.Cues) bool {
	listedAsWork := st.sumsUp() && cues.Any(prose.Bullet)
	return st.complains() && !cues.Any(prose.Finished|prose.Chooses|prose.Diagnoses) && !listedAsWork && !st.Lead.Any(prose.Addresses)
}

// complains reports whether trouble is the point of a sentence, and not a word far into a long one.
func (st *Statement) complains() bool {
	if st.Lead.Any(prose.Trouble) {
		return true
	}
	return st.Cues.Any(prose.Trouble) && st.Words <= longSentence && !st.Lead.Any(prose.Chatter) && !strings.Contains(st.Text, ". ")
}

// reportsWork reports whether a sentence tells of something finished, more than of the choice behind it.
func (st *Statement) reportsWork(cues prose.Cues) bool {
	if !cues.All(prose.Finished | prose.Chooses) {
		return cues.Any(prose.Finished)
	}
	return st.Lead.Any(prose.Finished) && !cues.Any(prose.Decides|prose.Reasons|prose.Contrasts)
}
