package session_test

import (
	"strings"
	"testing"

	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
)

func TestABanForOnePhaseRanksJustUnderTheNextTwoPrompts(t *testing.T) {
	const request = "Add a CSV export to the reports page. "
	s := apply(prompt("Don't push anything yet."), prompt("Go ahead."), prompt(request+request), prompt(request), prompt(request))
	best := map[int]float32{}
	for _, r := range s.Rank().Sentences {
		if score, seen := best[r.Message.Order]; !seen || r.Score > score {
			best[r.Message.Order] = r.Score
		}
	}
	if under := min(best[2], best[3]) - best[1]; under <= 0 || under > 0.02 {
		t.Errorf("the prompts score %v", best)
	}
}

func TestAStepRanksNoLowerThanTheWordsThatLeadIntoIt(t *testing.T) {
	ranked := apply(prompt("Always do this:\n1. Bump the version in the manifest of each package that has changed since the last tag")).Rank().Sentences
	if lead, step := ranked[0].Score, ranked[1].Score; step < lead {
		t.Errorf("the step scores %v, and its lead-in %v", step, lead)
	}
}

func TestAnswersAreKeptOutsideThePool(t *testing.T) {
	const answers = 200
	s := &session.State{}
	for range answers {
		s.Apply(session.Event{Kind: session.Answer, Text: strings.Repeat("and on ", 50)})
	}
	expect.Equal(t, len(s.Messages), answers)
}

func TestNothingIsPrunedForAFit(t *testing.T) {
	const messages = 100
	s := &session.State{}
	s.RankBy("", true)
	for range messages {
		s.Apply(reply(strings.Repeat("and on ", 80)))
	}
	expect.Equal(t, len(s.Messages), messages)
}
