package scope

import "slices"

// Rule is a rule in force.
type Rule struct {
	Text  string
	Scope Scope
	// AtHand says that "that rule" could mean it, since it belongs to the conversation.
	AtHand bool
}

// Lift is what a sentence takes back. Most sentences take back nothing.
type Lift struct {
	endings []ending
	// all holds the words of the whole sentence, and place is the one that it names.
	all   words
	place Scope
	// passing marks an exception for now, which leaves a wider rule in force.
	passing bool
	// demands says that some clause is an instruction of its own.
	demands bool
}

// ending is one clause that takes something back.
type ending struct {
	how     how
	subject words
	// forGood says that it is no mere go-ahead, and ofBan that it calls its rule a restriction.
	forGood, ofBan bool
}

type how uint8

const (
	// byName is "forget the rule about pnpm".
	byName how = iota
	// byPermit is "you can edit api/gen again".
	byPermit
	// byGivingUp is "we no longer use pnpm".
	byGivingUp
)

// ReadLift reads a sentence that the user typed, and that is no question.
func ReadLift(sentence string) Lift {
	t := normalise(sentence)
	if t.has(looseName) && t.has(lapsed) {
		t = t.without(" rule ", looseName)
	}
	if !t.has(ruleName) && !t.has(permit) && !t.has(freed) && !t.has(givenUp) && !t.has(stop) || t.has(supposing) {
		return Lift{}
	}
	l := Lift{place: placeIn(t), passing: t.has(passing)}
	forGood := t.has(lasting) || l.place != Task
	for _, clause := range t.without(" , ", user, repository, "and/but").clauses() {
		e, ends := readEnding(clause+", ", forGood, t.has(now))
		if ends {
			l.endings = append(l.endings, e)
		}
		// What follows "forget the rule:" is the rule that is meant.
		quoted := len(l.endings) > 0 && len(l.endings[0].subject) == 0
		l.demands = l.demands || !quoted && (!ends && clause.has(order) || ends && e.how == byGivingUp && (clause.has(order) || clause.has("^ use")))
	}
	if len(l.endings) > 0 {
		l.all = t.without(" ", ended, ruleName).words().things()
	}
	return l
}

func readEnding(clause text, forGood, changed bool) (e ending, ends bool) {
	const restriction cues = "restriction/restrictions/ban/freeze"
	if rest := clause.without(" ", ended); rest != clause && rest.has(ruleName) {
		e = ending{how: byName, subject: rest.without(" ", ruleName).words().things(), ofBan: rest.has(restriction)}
		e.forGood = forGood || !clause.has("ignore")
		return e, !clause.has(stillHolds)
	}
	if clause.has(freed) {
		return ending{how: byPermit, subject: clause.without(" ", freed).words().things(), forGood: true}, true
	}
	if rest := clause.without(" ", permit); rest != clause && !rest.has(ban) && !clause.has(givenUp) {
		// "You can push now" is a go-ahead, and "you can edit billing now" a new state of things.
		forGood = forGood || changed && (clause.has(editing) || clause.has(using))
		return ending{how: byPermit, subject: rest.without(" ", now).words().things(), forGood: forGood}, forGood || changed
	}
	from, to := clause.find(givenUp)
	if from < 0 && forGood {
		from, to = clause.find(stop)
	}
	if from < 0 {
		return e, false
	}
	object := " " + clause[to:]
	if end, _ := object.find(successor); end >= 0 {
		object = object[:end]
	}
	if e = (ending{how: byGivingUp, subject: object.words(), forGood: true}); len(e.subject) == 0 {
		e.subject = (clause[:from] + " ").words()
	}
	return e, len(e.subject) > 0
}

// Any reports whether the sentence takes anything back.
func (l Lift) Any() bool { return len(l.endings) > 0 }

func (l Lift) onlyLifts() bool { return l.Any() && !l.demands }

// Ends returns the places of the rules that the sentence lifts. If it could mean either of two, it lifts neither.
func (l Lift) Ends(rules []Rule) (places []int) {
	if !l.Any() {
		return nil
	}
	terms := make([]terms, len(rules))
	for i, rule := range rules {
		terms[i] = termsOf(rule.Text)
	}
	for _, e := range l.endings {
		var best []int
		most := 1
		for i, rule := range rules {
			fit := l.fit(e, rule, terms[i])
			if fit > most {
				best, most = nil, fit
			}
			if fit == most {
				best = append(best, i)
			}
		}
		if len(best) == 1 || e.how != byName {
			places = append(places, best...)
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// fit says how well an ending suits a rule; 0 is not at all.
func (l Lift) fit(e ending, rule Rule, t terms) int {
	// What is said of one project leaves the rule for all the others.
	ofOneProject := l.place == Repository || l.place == Task && e.how == byGivingUp
	if rule.Scope != Task && (l.passing || !e.forGood) || rule.Scope == User && ofOneProject {
		return 0
	}
	all := slices.Concat(t.demanded, t.banned)
	switch {
	case e.how == byPermit:
		return one(e.subject.within(all) && t.banned.things().within(e.subject))
	case e.how == byGivingUp:
		return one(e.subject.within(t.demanded))
	case len(e.subject) > 0:
		// With a word that the rule lacks it may be some tool's rule, as in "remove the eslint rule for api/gen".
		return one(e.subject.within(all))
	case e.ofBan && len(t.banned) == 0:
		return 0
	}
	return 2*l.all.shared(all) + one(rule.AtHand)
}

// Contradicts reports whether a new rule bans just what an old one demands, or the reverse.
func Contradicts(rule, old string) bool {
	a, b := termsOf(rule), termsOf(old)
	same := func(x, y words) bool { return x.within(y) && y.within(x) }
	return same(a.banned, b.demanded) || same(a.demanded, b.banned)
}

// terms are the words of a rule, by what it says of them.
type terms struct{ demanded, banned words }

func termsOf(rule string) (t terms) {
	for _, clause := range normalise(rule).without(" ", user, repository, passing).clauses() {
		from, to := clause.find(ban)
		if from < 0 {
			t.demanded = append(t.demanded, clause.words()...)
			continue
		}
		before, after := clause[:from]+" ", " "+clause[to:]
		if from, to := after.find(proviso); from >= 0 {
			t.demanded, after = append(t.demanded, (" "+after[to:]).words()...), after[:from]
		}
		// In "use pnpm not npm" the ban starts in the middle. In "billing is off limits" it is of what came first.
		if banned := after.without(" ", ban).words(); len(banned.things()) > 0 && before.has(using) {
			t.demanded, t.banned = append(t.demanded, before.words()...), append(t.banned, banned...)
		} else {
			t.banned = slices.Concat(t.banned, before.without(" ", ban).words(), banned)
		}
	}
	return t
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
