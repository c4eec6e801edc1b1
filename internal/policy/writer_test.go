package policy_test

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
)

func TestWhenTheWriterIsDue(t *testing.T) {
	now := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	writer := policy.DefaultWriter()
	writer.Enabled = true
	var never time.Time
	pause := now.Add(writer.Pause)
	type step func(*policy.Candidate)
	event := func(e session.Event) step { return func(c *policy.Candidate) { c.State.Apply(e) } }
	ask, edit := event(session.Event{Kind: session.Prompt, Text: "Port the parser."}), event(session.Event{Kind: session.Edit, Subject: "a.go"})
	stop, grow := event(session.Event{Kind: session.TurnEnd}), event(session.Event{Kind: session.Usage, Tokens: 60_000, Spent: 60_000})
	end := func(c *policy.Candidate) { c.Ended = now }
	compact := func(c *policy.Candidate) { c.Writing.Compacting = c.State.Mark().Order }
	failed := func(c *policy.Candidate) { c.Writing.Begin(c.State, now.Add(-time.Second)) }
	written := func(c *policy.Candidate) {
		failed(c)
		c.State.Apply(session.Event{Kind: session.Condensed, Through: c.State.Mark(), Items: []checkpoint.Item{{Section: checkpoint.Goal, Text: "Port"}}})
	}
	spent := func(c *policy.Candidate) { c.Writing.Calls, c.Writing.Tokens = 3, 15_000 }
	busyDay := func(c *policy.Candidate) { c.SpentToday = writer.DailyTokens * 4 / 5 }
	for name, c := range map[string]struct {
		steps []step
		want  time.Time
	}{
		"nothing said":           {[]step{grow, end}, never},
		"small talk":             {[]step{ask, stop}, never},
		"a long talk":            {[]step{ask, ask, ask, ask, ask, ask, stop}, pause},
		"work":                   {[]step{ask, edit, stop}, pause},
		"talk after a brief":     {[]step{ask, written, ask, stop}, pause},
		"no retry of that":       {[]step{ask, written, ask, stop, failed}, never},
		"work on a busy day":     {[]step{ask, edit, stop, grow, busyDay}, never},
		"compaction, busy day":   {[]step{ask, busyDay, compact}, now},
		"headless":               {[]step{ask, end, func(c *policy.Candidate) { c.Headless = true }}, never},
		"in mid-turn":            {[]step{ask, edit}, never},
		"interval":               {[]step{ask, grow}, now},
		"interval, once":         {[]step{ask, grow, written, ask}, never},
		"interval after shrink":  {[]step{ask, grow, written, ask, event(session.Event{Kind: session.Compaction}), grow}, now},
		"only a summary since":   {[]step{ask, written, event(session.Event{Kind: session.Summary, Text: "The parser is being ported."}), end}, never},
		"no retry without work":  {[]step{ask, edit, stop, compact, failed}, never},
		"a retry at the end":     {[]step{ask, failed, end}, now},
		"over its share":         {[]step{ask, edit, stop, grow, spent}, never},
		"within its share":       {[]step{ask, edit, stop, spent, event(session.Event{Kind: session.Usage, Spent: 4_000_000})}, pause},
		"compaction, over share": {[]step{ask, spent, compact}, now},
		"end, over share":        {[]step{ask, spent, end}, now},
		"ended long ago":         {[]step{ask, func(c *policy.Candidate) { c.Ended = now.Add(-2 * time.Hour) }}, never},
		"left long ago":          {[]step{ask, grow, func(c *policy.Candidate) { c.Active = now.Add(-2 * time.Hour) }}, never},
	} {
		candidate := policy.Candidate{State: &session.State{}, Active: now, Interval: 50_000}
		for _, step := range c.steps {
			step(&candidate)
		}
		if got := writer.Due(candidate, now); !got.Equal(c.want) {
			t.Errorf("%s: due at %v, want %v", name, got, c.want)
		}
		if got := policy.DefaultWriter().Due(candidate, now); !got.IsZero() {
			t.Errorf("%s: due at %v although the writer is off", name, got)
		}
	}
}

func TestSpendingBacksOffAndStartsEachDayAnew(t *testing.T) {
	now := time.Date(2027, 1, 1, 23, 0, 0, 0, time.UTC)
	spending := policy.Spending{}.On(now)
	spending.Tokens = 299_000
	for _, minutes := range []float64{1, 2, 4, 8, 16, 32, 64, 128, 240, 240} {
		spending.Fail(false, now)
		expect.Equal(t, spending.RetryAt.Sub(now).Minutes(), minutes)
	}
	expect.Equal(t, policy.DefaultWriter().Affords(spending.On(now), 2000), false)
	tomorrow := spending.On(now.Add(2 * time.Hour))
	expect.Equal(t, policy.DefaultWriter().Affords(tomorrow, 2000), true)
	expect.Equal(t, tomorrow.RetryAt, spending.RetryAt)
	expect.Equal(t, spending.On(now.Add(-time.Hour)).RetryAt.IsZero(), true)

	var limited policy.Spending
	limited.Fail(true, now)
	expect.Equal(t, limited.RetryAt.Sub(now), 30*time.Minute)
}
