package policy_test

import (
	"testing"
	"time"

	"ckpt/internal/policy"
	"ckpt/internal/testbed/expect"
)

func TestEachAdviceIsGivenOnce(t *testing.T) {
	triggers, marks := policy.Triggers{Advice: true, Wear: true}, &policy.Marks{}
	at := func(tokens int, age time.Duration, stuck int) policy.Situation {
		s := policy.Situation{CompactsAt: 100, Now: time.Unix(1e9, 0)}
		s.Tokens, s.Started, s.Stuck = tokens, s.Now.Add(-age), stuck
		return s
	}
	expect.Equal(t, policy.Triggers{}.Advise(marks, at(90, 2*time.Hour, 1)), policy.NoAdvice)
	expect.Equal(t, triggers.Advise(marks, at(60, 2*time.Hour, 0)), policy.NoAdvice)
	expect.Equal(t, triggers.Advise(marks, at(70, 2*time.Hour, 0)), policy.PlanRestart)
	expect.Equal(t, triggers.Advise(marks, at(90, time.Minute, 0)), policy.NoAdvice)
	expect.Equal(t, triggers.Advise(marks, at(90, 2*time.Hour, 0)), policy.RestartFull)
	expect.Equal(t, triggers.Advise(marks, at(90, 2*time.Hour, 1)), policy.RestartWorn)
}

func TestTheNextSizeNeedsNoInterval(t *testing.T) {
	size, _ := policy.Triggers{ContextSize: 100}.NextSize(policy.Marks{Floor: 10}, 0)
	expect.Equal(t, size, 100)
}
