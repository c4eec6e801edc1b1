package brief

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

const (
	goalWords, earlierGoalWords = 70, 35
	// fewTurns is how long a piece of work counts as new, or as recent.
	fewTurns = 3

	askedEarlier = "Asked earlier: "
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
	for i := range latest {
		if i == 0 || i >= len(latest)-2 { // The turn's prompt, and the last two messages sent since.
			item := d.quote(&latest[i], "", goalWords/min(len(latest), 2))
			item.Layer, item.Score, item.Reason = checkpoint.Critical, scoreGoal, "the user's latest request"
			d.add(item)
		}
	}
	if !slices.ContainsFunc(latest, func(r request) bool { return r.standsAlone() && r.sentences[0].Voice != session.Agreed }) {
		if len(latest) == 0 || !d.pasted(&latest[0]) {
			earlier = d.followedUp(earlier)
		}
	}
	if plan := d.plan(); plan != nil {
		d.aim(plan, true)
	} else if r := d.mainWork(earlier); r != nil {
		d.aim(r, false)
	}
	d.opening(earlier)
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
	paste := request{}
	for i := range d.Statements {
		st := &d.Statements[i]
		if st.Message == r.sentences[0].Message && st.Cues.Any(prose.Pasted) && st.Size > 3 && !st.Cues.Any(prose.Standing|prose.Forbids|prose.Directs|prose.Requests|prose.Chore) {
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
		if first := r.sentences[0]; strings.HasPrefix(first.Text, "/") && first.Worked && !first.CutOff && d.Turn.Number-r.turn() > fewTurns {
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

// opening adds the prompt that the session began with, which mostly says what all the rest is for.
func (d *distiller) opening(earlier []request) {
	const fewTerms = 5
	i := slices.IndexFunc(earlier, func(r request) bool { return r.turn() <= fewTurns && r.terms.Len() >= fewTerms })
	if i < 0 || slices.ContainsFunc(earlier[i].sentences, func(st *session.Statement) bool { return slices.Contains(d.inGoal, st) }) {
		return
	}
	if plan := d.plan(); plan != nil && plan.terms.Within(&earlier[i].terms) == 1 { // It only handed over the plan.
		return
	}
	if r := &earlier[i]; len(r.sentences) == 1 && r.cues.Any(prose.Question) && !r.cues.Any(prose.Requests|prose.Asks|prose.Trouble) {
		return
	}
	item := d.quote(&earlier[i], "Began with: ", earlierGoalWords)
	item.Section, item.Score, item.Reason = checkpoint.Done, scoreFloor, "the session's first request"
	d.add(item)
}

// mainWork returns the request that brought in most of the files, or nil. A turn that began with
// "ok" counts for the request before it.
func (d *distiller) mainWork(requests []request) *request {
	const fewTerms = 4
	var best *request
	most, until := 0, d.Turn.Number
	for i := range slices.Backward(requests) {
		r := &requests[i]
		if queued := i > 0 && requests[i-1].turn() == r.turn(); queued || !r.standsAlone() || r.terms.Len() < fewTerms || !r.cues.Any(prose.Requests|prose.Asks) || r.sentences[0].Lead.Any(prose.Question) {
			continue
		}
		files := 0
		for _, f := range d.Files {
			if r.turn() <= f.FirstTurn && f.FirstTurn < min(until, r.turn()+2*fewTurns) {
				files++
			}
		}
		if until = r.turn(); files > 0 && files >= most {
			best, most = r, files
		}
	}
	return best
}

// plan returns the title of the latest approved plan, as a request.
func (d *distiller) plan() *request {
	for i := range slices.Backward(d.Statements) {
		if st := &d.Statements[i]; st.IsPlanTitle() {
			return &request{sentences: []*session.Statement{st}, terms: st.Terms, cues: st.Cues}
		}
	}
	return nil
}

// aim adds the request or plan behind the work: as a goal while the files that it led to are still
// being changed, and after that as something done.
func (d *distiller) aim(r *request, isPlan bool) {
	const scoreFinishedAim = 0.5
	if d.told.cover(&prose.Reading{Terms: r.terms, Size: r.terms.Len()}, checkpoint.Goal) {
		return
	}
	recent := d.Turn.Number-r.turn() < fewTurns
	alive := !r.sentences[0].Lead.Any(prose.Chore) && slices.ContainsFunc(d.Files, func(f session.File) bool {
		return f.FirstTurn < r.turn()+fewTurns && f.LastTurn > d.Turn.Number-fewTurns
	})
	prefix, lasts := "Wider aim: ", alive && (!recent || r.sentences[0].CutOff && r.sentences[0].Fate == session.Stands) // A request just finished is not the aim of the next.
	if isPlan {
		prefix, lasts = "Plan: ", alive || recent
	}
	if !lasts && !isPlan {
		if slices.ContainsFunc(r.sentences, (*session.Statement).IsRule) { // It is shown as one.
			return
		}
		prefix = askedEarlier
	}
	if strings.HasPrefix(r.sentences[0].Text, prefix) {
		prefix = ""
	}
	item := d.quote(r, prefix, earlierGoalWords)
	item.Score, item.Reason = scoreLikely, "the wider aim, whose files are still being changed"
	if !lasts {
		item.Section, item.Score, item.Reason = checkpoint.Done, scoreFinishedAim, "an earlier aim, which the work has moved on from"
	}
	d.add(item)
}
