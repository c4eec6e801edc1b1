package brief

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

// opening adds the prompt that the session began with, which mostly says what all the rest is for.
func (d *distiller) opening(earlier []request, plan *request) {
	const leastTerms = 5
	i := slices.IndexFunc(earlier, func(r request) bool { return r.turn() <= fewTurns && r.terms.Len() >= leastTerms })
	if i < 0 {
		return
	}
	r := &earlier[i]
	quoted := slices.ContainsFunc(r.sentences, func(st *session.Statement) bool { return slices.Contains(d.inGoal, st) })
	handsOverPlan := plan != nil && plan.terms.Within(&r.terms) == 1
	mereQuestion := len(r.sentences) == 1 && r.cues.Any(prose.Question) && !r.cues.Any(prose.Wants|prose.Trouble)
	if quoted || handsOverPlan || mereQuestion {
		return
	}
	item := d.quote(r, "Began with: ", earlierGoalWords)
	item.Section, item.Score, item.Reason = checkpoint.Done, scoreFloor, "the session's first request"
	d.add(item)
}

// mainWork returns the request that brought in most of the files, or nil. A turn that began with
// "ok" counts for the request before it.
func (d *distiller) mainWork(requests []request) *request {

	var best *request
	most, until := 0, d.Turn.Number
	for i := range slices.Backward(requests) {
		r := &requests[i]
		if queued := i > 0 && requests[i-1].turn() == r.turn(); queued || !r.startsWork() {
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

// planAim adds the plan's title, which is a goal while it is recent or its files are still being changed.
func (d *distiller) planAim(plan *request) {
	d.aim(plan, "Plan: ", d.isRecent(plan) || d.stillChanging(plan))
}

// requestAim adds the request behind the work. One that was just finished is not the aim of the next.
func (d *distiller) requestAim(r *request) {
	unfinished := r.first().CutOff && r.first().Fate == session.Stands
	switch {
	case (!d.isRecent(r) || unfinished) && d.stillChanging(r):
		d.aim(r, "Wider aim: ", true)
	case !slices.ContainsFunc(r.sentences, (*session.Statement).IsRule): // Else it is shown as one.
		d.aim(r, askedEarlier, false)
	}
}

func (d *distiller) isRecent(r *request) bool { return d.Turn.Number-r.turn() < fewTurns }

// stillChanging reports whether a file that was in work by a request's first turns has been changed lately.
func (d *distiller) stillChanging(r *request) bool {
	return !r.first().Lead.Any(prose.Chore) && slices.ContainsFunc(d.Files, func(f session.File) bool {
		return f.FirstTurn < r.turn()+fewTurns && f.LastTurn > d.Turn.Number-fewTurns
	})
}

// aim adds a request as a goal if it lasts, and else as something done, unless the goal already says as much.
func (d *distiller) aim(r *request, prefix string, lasts bool) {
	const scoreFinishedAim = 0.5
	if d.told.cover(&prose.Reading{Terms: r.terms, Size: r.terms.Len()}, checkpoint.Goal) {
		return
	}
	if strings.HasPrefix(r.first().Text, prefix) {
		prefix = ""
	}
	item := d.quote(r, prefix, earlierGoalWords)
	item.Score, item.Reason = scoreLikely, "the wider aim, whose files are still being changed"
	if !lasts {
		item.Section, item.Score, item.Reason = checkpoint.Done, scoreFinishedAim, "an earlier aim, which the work has moved on from"
	}
	d.add(item)
}
