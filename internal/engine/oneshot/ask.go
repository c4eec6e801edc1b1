package oneshot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/config"
	"ckpt/internal/brief/tokens"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
)

// ReplyTokens is the size that a reply is expected to have.
const ReplyTokens = 500

// Request is one question, and all that is needed to ask it.
type Request struct {
	// Question needs neither Dir, Getenv nor Model.
	harness.Question
	Settings policy.Writer
	// Client may be nil if the settings name a command.
	Client harness.Asker
	Env    config.Environ
	// Clean is applied to all that the program prints.
	Clean func(string) string
	// Take is given the cleaned reply. If it refuses that, the call has failed.
	Take func(reply string) error
}

// Ask makes the call, if the day's cap allows, and returns the tokens that it used.
func (d *Desk) Ask(ctx context.Context, r Request) (used int, err error) {
	if len(r.Settings.Command) == 0 && r.Client == nil {
		return 0, errors.New("this work has no client that ckpt can call; set writer.command")
	}
	input := tokens.Count(r.Prompt)
	estimate := input + ReplyTokens
	if d.Spending = d.Spending.On(d.now()); !r.Settings.Affords(d.Spending, estimate) {
		return 0, d.Note(fmt.Errorf("a call would pass today's cap of %d tokens; wait until tomorrow, or raise writer.daily_tokens", r.Settings.DailyTokens))
	}
	// The call is paid for first, so that it counts even if this process is killed.
	d.Spending.Calls++
	d.Spending.Tokens += estimate
	if err := d.save(); err != nil {
		return 0, err
	}
	answer, err := d.call(ctx, r)
	if ctx.Err() != nil {
		return estimate, ctx.Err()
	}
	if used = answer.Tokens; used <= 0 && !errors.Is(err, errNotStarted) {
		used = input + tokens.Count(answer.Text)
	}
	d.Spending.Tokens += used - estimate
	limited := err != nil && isRateLimit(err.Error())
	if err == nil {
		err = r.Take(r.Clean(answer.Text))
	}
	if err != nil {
		d.Spending.Fail(limited, d.now())
		return used, d.Note(err)
	}
	d.Spending = policy.Spending{Day: d.Spending.Day, Calls: d.Spending.Calls, Tokens: d.Spending.Tokens}
	return used, d.save()
}

func isRateLimit(message string) bool {
	message = strings.ReplaceAll(strings.ToLower(message), "_", " ")
	signs := []string{"429", "rate limit", "usage limit", "limit reached", "hit your", "quota", "too many requests", "resource exhausted", "overloaded", "credit balance"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(message, sign) })
}
