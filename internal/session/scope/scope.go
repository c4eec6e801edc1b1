// Package scope reads from a user's sentence how far a rule reaches, and which rules the sentence lifts.
//
// It goes by set phrases and not by the fitted model alone, because a rule that is wrongly widened is
// obeyed in every later session: a user can learn the phrases, and all else stays with its task.
package scope

import (
	"slices"
	"strings"
)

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

// The log-odds that a sentence needs if it starts as an order does, if it has a word of duty, if it opens with its
// place, and if it only says when or how to do something. With none of these signs it stays with its task.
const orderOdds, dutyOdds, frontedOdds, habitOdds = -4, 0, 2, 2.75

// longest is the number of words past which a sentence is a train of thought, in which a place is mostly no scope.
const longest = 40

// Of returns the scope that a sentence's own words give it. That is Task if it is no rule at all.
func Of(s Sentence) Scope {
	own, lead := normalise(s.Text), normalise(s.Lead)
	scope := placeIn(own)
	if scope == Task && s.Lead != "" {
		scope = placeIn(lead)
	}
	if scope == Task || strings.Count(string(own), " ") > longest {
		return Task
	}
	whole := lead + "," + own
	if whole.has(passing) || whole.has(local) || whole.has(errand) && !whole.has(always) || ReadLift(s.Text).onlyLifts() {
		return Task
	}
	said, fronted := governed(own, scope)
	said = lead.without(" , ", user, repository) + "," + said
	ordered := said.has(order) || said.has(lasting) && !said.has(narration) || own.has(labelled) || lead.has(ruleName) && IsTitle(s.Lead)
	plain := len(said.clauses()) == 1 && !said.has(narration)
	if ordered && s.Odds >= orderOdds || (said.has(always) || plain && said.has(duty)) && s.Odds >= dutyOdds ||
		plain && (fronted && s.Odds >= frontedOdds || said.has(habit) && s.Odds >= habitOdds) {
		return scope
	}
	return Task
}

// NamesTask reports whether a sentence says that it holds for the task in hand.
func NamesTask(sentence string) bool { return normalise(sentence).has(task) }

// Forbids reports whether some clause of a sentence starts as a ban does.
func Forbids(sentence string) bool {
	return slices.ContainsFunc(normalise(sentence).without(" , ", "but/and").clauses(), func(clause text) bool {
		return clause.has(order) && clause.has(ban) && !clause.has(local)
	})
}

// IsRequest reports whether a question asks for something to be done, and not for an answer.
func IsRequest(question string) bool { return normalise(question).has(polite) }

// IsRule reports whether a sentence is a rule in so many words: an order for every time or none, or one for the whole task in hand.
func IsRule(s Sentence) bool {
	if s.Odds < orderOdds {
		return false
	}
	whole := normalise(s.Text)
	from, _ := whole.find(task)
	everyTime := s.Odds >= dutyOdds && whole.has(always)
	if from < 0 && !everyTime || strings.Count(string(whole), " ") > longest || whole.has(local) {
		return false
	}
	said := whole.without(" ", task)
	if said.has(passing) || said.has(narration) || said.has(goAhead) || ReadLift(s.Text).onlyLifts() {
		return false
	}
	if from < 0 {
		first := firstClause(whole)
		return first.has(always) && first.has(order)
	}
	// Only the clause that names the task counts, or the next if those words stand alone.
	clause := firstClause((" " + whole[strings.LastIndexByte(string(whole[:from]), ',')+1:]).without(" ", task))
	return clause.has(order) || clause.has(restraint) || clause.has(ban) && clause.has(editing) && s.Odds >= dutyOdds
}

// firstClause returns the first that has words.
func firstClause(t text) text {
	for _, clause := range t.clauses() {
		if strings.TrimSpace(string(clause)) != "" {
			return clause
		}
	}
	return ""
}

// governed returns the part of a sentence that its place applies to: all of it if the place comes first, and else its clause.
func governed(t text, scope Scope) (part text, fronted bool) {
	place := repository
	if scope == User {
		place = user
	}
	from, to := t.find(place)
	if from < 0 {
		return t, true
	}
	before, after := t[:from], " "+t[to:]
	if t.opensAt(from) {
		return before + "," + after, len(before.words()) == 0
	}
	rest, _, _ := strings.Cut(string(after), ",")
	if text(rest).has(another) { // As in "upgrade it in this repo but don't push".
		rest = " "
	}
	return before[strings.LastIndexByte(string(before), ',')+1:] + "," + text(rest), false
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

// Governs reports whether a lead-in is only a ban or a condition, without which the items of its list would say something else.
func Governs(lead string) bool {
	const mostWords = 8
	t := normalise(lead).without(" ", repository, user)
	return len(t.clauses()) == 1 && len(strings.Fields(string(t))) <= mostWords && (t.has(ban) || t.has(condition))
}

// IsTitle reports whether a lead-in only announces rules, so that each item of its list can stand alone.
// "In this repo, never:" does not.
func IsTitle(lead string) bool {
	t := normalise(lead)
	return !t.has(ban) && len(t.without(" ", repository, user, ruleName).words()) == 0
}
