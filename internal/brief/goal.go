package brief

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

const (
	// goalWords bounds the quotation of the latest request, and earlierGoalWords that of any other.
	goalWords, earlierGoalWords = 70, 35
	// fewTurns is how long a piece of work counts as new, or as recent.
	fewTurns = 3

	askedEarlier, agreed = "Asked earlier: ", "Agreed: "
)

// goal adds what the user asked for in this turn, the request that it follows up if it means
// little alone, and the plan or request that the work began with.
func (d *distiller) goal() {
	all := d.requests()
	d.continues = !slices.ContainsFunc(all, func(r request) bool { return r.standsAlone() })
	first := len(all)
	for first > 0 && all[first-1].turn() == all[len(all)-1].turn() {
		first--
	}
	earlier, latest := all[:first], all[first:]
	if d.pastedError(latest) {
		earlier, latest = all, nil
	}
	d.latestRequests(latest)
	if !slices.ContainsFunc(latest, func(r request) bool { return r.standsAlone() && r.first().Voice != session.Agreed }) {
		if len(latest) == 0 || !d.pasted(&latest[0]) {
			earlier = d.followedUp(earlier)
		}
	}
	plan := d.plan()
	if plan != nil {
		d.planAim(plan)
	} else if r := d.mainWork(earlier); r != nil {
		d.requestAim(r)
	}
	d.opening(earlier, plan)
}

// latestRequests adds the turn's prompt, and the last few messages sent since. With any of those, each gets half the words.
func (d *distiller) latestRequests(latest []request) {
	const mostQueued = 2
	for i := range latest {
		if i == 0 || i >= len(latest)-mostQueued {
			item := d.quote(&latest[i], "", goalWords/min(len(latest), 2))
			item.Layer, item.Score, item.Reason = checkpoint.Critical, scoreGoal, "the user's latest request"
			d.add(item)
		}
	}
}

// pastedError adds the error that the latest prompt shows, if the prompt asks for nothing in words.
func (d *distiller) pastedError(latest []request) bool {
	i := slices.IndexFunc(d.Statements, func(st session.Statement) bool { return st.Voice == session.Shown && st.Turn == d.Turn.Number })
	if i < 0 || len(latest) > 0 && latest[0].turn() == d.Turn.Number {
		return false
	}
	item := d.quote(&request{sentences: []*session.Statement{&d.Statements[i]}}, "The user pasted: ", goalWords)
	item.Layer, item.Score, item.Reason = checkpoint.Critical, scoreGoal, "the error that makes up the latest prompt"
	d.add(item)
	d.continues = false
	return true
}

// pasted adds the gist of what came with a request such as "look at this", and reports whether
// there was any. It passes over orders, which are not the user's.
func (d *distiller) pasted(r *request) bool {
	const orders, leastTerms = prose.Instructs | prose.Requests | prose.Chore, 4
	paste := request{}
	for i := range d.Statements {
		st := &d.Statements[i]
		if st.Message == r.first().Message && st.Cues.Any(prose.Pasted) && st.Size >= leastTerms && !st.Cues.Any(orders) {
			paste.sentences = append(paste.sentences, st)
		}
	}
	if len(paste.sentences) == 0 || r.cues.Any(prose.Refutes) {
		return false
	}
	item := d.quote(&paste, "Pasted with it: ", earlierGoalWords)
	item.Score, item.Reason = scoreLikely, "text that the latest prompt refers to"
	d.add(item)
	return true
}

// followedUp adds the last request that names a piece of work, and returns those before it.
func (d *distiller) followedUp(earlier []request) []request {
	for i := range slices.Backward(earlier) {
		r := &earlier[i]
		if first := r.first(); first.IsSlashCommand() && first.Worked && !first.CutOff && d.Turn.Number-r.turn() > fewTurns {
			return earlier[:i] // A slash command that ran its course long ago.
		}
		if slices.ContainsFunc(r.sentences, (*session.Statement).IsTask) || i == 0 && r.standsAlone() {
			item := d.quote(r, "Following up on: ", earlierGoalWords)
			item.Score, item.Reason = scoreState, "the request that the latest prompt refers to"
			d.add(item)
			return earlier[:i]
		}
	}
	return nil
}
