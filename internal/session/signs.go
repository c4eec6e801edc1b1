package session

import (
	"math/bits"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

// Sign is one yes-or-no fact about a statement that bears on whether it is worth showing.
type Sign int

// Always is the sign that every statement has.
const Always Sign = 0

// Signs is a set of signs.
type Signs uint64

// Has reports whether the set holds the sign.
func (s Signs) Has(sign Sign) bool { return s&(1<<sign) != 0 }

// SignCount is the number of signs.
const SignCount = Sign(len(signNames))

// signNames has the same order and the same rows as the tests in signs.
var signNames = [...]string{
	// Its role and voice.
	"always", "rule", "report of work", "open problem", "open step",
	"accepted or answered", "in a plan",
	// Its age.
	"this turn", "last 2 turns", "last 5 turns", "last 8 messages", "last 3 messages", "last message", "no edit since",
	// Its place.
	"opens a closing message", "opens its message", "in its message's first 3", "past its message's first 8",
	"ends its message", "in a long message", "follows on its line", "bullet", "nested",
	"remark in passing", "bold", "lead-in",
	"closes a turn", "closes a turn of edits", "said in passing in a closed turn", "in an earlier turn of talk",
	// What followed it.
	"settled", "disputed", "taken up later", "on the current topic",
	// Its form.
	"under 6 words", "under 12 words", "over 25 words", "names code", "figure", "ticket", "question",
	// Its wording.
	"forbids", "directs", "requests", "remains", "intends", "looks",
	"finished", "opens as finished", "verified", "trouble", "diagnoses",
	"chooses", "contrasts", "rejects", "reasons", "proposes", "hedges",
	"supposes", "addresses", "passing", "leans", "under a choice", "no cue",
}

func (s Sign) String() string { return signNames[s] }

// signs tests a statement for every sign. signNames explains each test and its number.
func (s *State) signs(st *Statement, section checkpoint.Section, topic *prose.Terms) Signs {
	const anyCue = prose.Leans - 1 // The cues before Leans say what a sentence does.
	const topicTerms = 3
	age, since, has := s.age(st), s.messagesSince(st), st.Cues.Any
	var signs Signs
	for i, holds := range [SignCount]bool{
		// Its role and voice.
		true, section == checkpoint.Rules, section == checkpoint.Done, section == checkpoint.Failing, section == checkpoint.Next,
		st.Voice == Agreed || st.Voice == Answered || st.Voice == Refused || st.Endorsed, st.Voice == Planned,
		// Its age.
		age == 0, age < 2, age < 5, since < 8, since < 3, since == 0, !s.editedSince(st),
		// Its place.
		st.Closing && st.Index < 2, st.Index == 0, st.Index < 3, st.Index >= 8,
		st.endsMessage(), st.Of >= longPrompt, st.Follows, has(prose.Bullet), has(prose.Nested),
		section == checkpoint.Decisions && st.isRemark(), has(prose.Strong), has(prose.LeadIn),
		st.Closing, st.sumsUp(), st.Voice == Said && !st.Closing && s.turnIsOver(st), age > 1 && !st.Worked,
		// What followed it.
		st.Fate == Settled, st.Disputed, st.Echoes > 0, st.Terms.Shared(topic) >= topicTerms,
		// Its form.
		st.Words < 6, st.Words < 12, st.Words > 25, has(prose.Names), has(prose.Number), has(prose.Ticket), has(prose.Question),
		// Its wording.
		has(prose.Forbids), has(prose.Directs), has(prose.Requests), has(prose.Remains), has(prose.Intends), has(prose.Looks),
		has(prose.Finished), st.Lead.Any(prose.Finished), has(prose.Verified), has(prose.Trouble), has(prose.Diagnoses),
		has(prose.Chooses), has(prose.Contrasts), has(prose.Rejects), has(prose.Reasons), has(prose.Proposes), has(prose.Hedges),
		has(prose.Supposes), has(prose.Addresses), has(prose.Passing), has(prose.Leans), st.Context.Any(prose.Chooses), !has(anyCue),
	} {
		var bit Signs // Written so, it compiles without a branch.
		if holds {
			bit = 1
		}
		signs |= bit << i
	}
	return signs
}

// Weight is what a sign adds to the log-odds that a statement of the user's, or of the agent's, is worth showing.
type Weight struct{ User, Agent float32 }

// Weights holds the weight of each sign.
type Weights [SignCount]Weight

func (w *Weights) worth(signs Signs, voice Voice) (sum float32) {
	for ; signs != 0; signs &= signs - 1 {
		if weight := w[bits.TrailingZeros64(uint64(signs))]; voice.UserSide() {
			sum += weight.User
		} else {
			sum += weight.Agent
		}
	}
	return sum
}

// RankBy replaces the fitted weights, so that others can be tried.
func (s *State) RankBy(weights *Weights) { s.weights = weights }

// isRemark reports whether the agent said it between two steps, with no sign of a choice or a finding.
func (st *Statement) isRemark() bool {
	const finding = prose.Chooses | prose.Rejects | prose.Reasons | prose.Diagnoses | prose.DeadEnd | prose.Ticket | prose.Strong
	return st.Voice == Said && !st.Closing && !st.Cues.Any(finding)
}
