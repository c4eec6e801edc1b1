// Package scope reads from a user's sentence how far a rule reaches, and which rules the sentence lifts.
//
// It goes by set phrases and not by the fitted model alone, because a rule that is wrongly widened is
// obeyed in every later session: a user can learn the phrases, and all else stays with its task.
package scope

import "strings"

// Scope is how far a rule reaches.
type Scope string

// The scopes, from the narrowest.
const (
	Task       Scope = "task"
	Repository Scope = "repository"
	User       Scope = "user"
)

// Sentence is one that the user typed.
type Sentence struct {
	Text string
	// Lead is the text that leads into its list, if it is in one.
	Lead string
	// Odds is the fitted model's log-odds that it is a standing instruction.
	Odds float32
}

// The log-odds that a sentence needs if it starts as an order does, if it has a word of duty, if it opens with
// its place, and if it has none of these.
const orderOdds, dutyOdds, frontedOdds, bareOdds = -4, 0, 2, 2.75

// Of returns the scope that a sentence's own words give it. That is Task if it is no rule at all.
func Of(s Sentence) Scope {
	own, lead := normalise(s.Text), normalise(s.Lead)
	scope := placeIn(own)
	if scope == Task && s.Lead != "" {
		scope = placeIn(lead)
	}
	if scope == Task {
		return Task
	}
	whole := lead + "," + own
	if whole.has(passing) || whole.has(local) || whole.has(errand) && !whole.has(always) || ReadLift(s.Text).onlyLifts() {
		return Task
	}
	needed := float32(bareOdds)
	switch rest := whole.without(" , ", user, repository); {
	case rest.has(order), rest.has(lasting), own.has(labelled), lead.has(ruleName) && IsTitle(s.Lead):
		needed = orderOdds
	case whole.has(always), whole.has(duty), rest.has("^ use"):
		needed = dutyOdds
	case strings.HasPrefix(string(own.without(" , ", user, repository)), " ,"), placeIn(own) == Task:
		needed = frontedOdds
	}
	if s.Odds < needed {
		return Task
	}
	return scope
}

// placeIn takes the narrower of two places, as in "I use npm in all my projects, but pnpm in this repo".
func placeIn(t text) Scope {
	switch {
	case t.has(repository):
		return Repository
	case t.has(user):
		return User
	}
	return Task
}

// IsTitle reports whether a lead-in only announces rules, so that each item of its list can stand alone.
// "In this repo, never:" does not.
func IsTitle(lead string) bool {
	t := normalise(lead)
	return !t.has(ban) && len(t.without(" ", repository, user, ruleName).words()) == 0
}
