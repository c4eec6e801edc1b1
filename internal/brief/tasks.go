package brief

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

const (
	fromTaskList, fromTracker = "task list", "task tracker"
	// scoreTask is that of the agent's next task. The one in progress gains inProgressGain.
	scoreTask, inProgressGain = 1, 1
	// A finished task keeps doneShare of its score, less doneCost.
	doneShare, doneCost = 0.25, 0.5
	// taskStep is what a task's score loses for each one between it and the work in hand.
	taskStep = 0.1
	// shownDone is how many of the agent's finished tasks are told.
	shownDone = 4
)

// tasks adds the tracker's rows and the agent's own tasks. An inherited list comes with its lines.
func (d *distiller) tasks() {
	all, pending := d.DatedTasks(), 0
	for i, t := range all {
		item := checkpoint.Item{Section: checkpoint.Next, Text: t.Title, Origin: t.Origin, Giver: t.Giver}
		item.Score, item.Source = scoreTask, fromTaskList
		tracked := t.Origin == checkpoint.FromFile || t.Origin == checkpoint.FromImport
		if tracked {
			item.Text, item.Score, item.Source = strings.TrimSpace(t.ID+" "+t.Title), scoreWritten, fromTracker
		}
		if t.Inherited && (!tracked || d.Progress.Work == 0) || !tracked && d.lapsed(&t, len(all)-i) {
			continue
		}
		switch t.Status {
		case checkpoint.Cancelled:
			continue
		case checkpoint.Completed:
			item.Section, item.Score = checkpoint.Done, item.Score*doneShare-doneCost-taskStep*float32(len(all)-i)
		case checkpoint.Failed, checkpoint.Blocked:
			item.Section, item.Text = checkpoint.Failing, item.Text+" ("+string(t.Status)+")"
		case checkpoint.InProgress:
			item.Text, item.Score = item.Text+" (in progress)", item.Score+inProgressGain
		default:
			item.Score -= taskStep * float32(pending)
			pending++
		}
		item.Score, item.Reason = rounded(item.Score), "a task that is "+strings.ReplaceAll(string(t.Status), "_", " ")
		if item.Score >= scoreFloor && !d.has(item.Section, item.Text) {
			d.told.add(item.Section, new(prose.Read(t.Title).Terms))
			d.add(item)
		}
	}
}

// lapsed reports whether a task of the agent's is old news: finished before this turn or before
// a closing summary, or left untouched through later work.
func (d *distiller) lapsed(t *session.Task, fromEnd int) bool {
	if t.Status == checkpoint.Completed {
		return t.Changed < d.Turn.Number || fromEnd > shownDone || d.Turn.Stage == session.Finished && !d.Turn.Curt
	}
	if t.Status == checkpoint.InProgress && t.Edits < d.Progress.Edits && prose.Read(t.Title).Lead.Any(prose.Looks) { // Editing has begun.
		return true
	}
	return d.Turn.Number-t.Changed >= fewTurns && d.workedInTurns(t.Changed) >= fewTurns-1 || d.neverTicked(t)
}

// neverTicked reports whether the agent left its list alone while it worked, then summed up
// in a task's own terms, or named nothing as left and was given other work.
func (d *distiller) neverTicked(t *session.Task) bool {
	if !d.Settled(t.Edits) || slices.ContainsFunc(d.DatedTasks(), func(other session.Task) bool { return other.Edits > t.Edits }) {
		return false
	}
	var summary prose.Terms
	unfinished, movedOn := false, false
	for i := range d.Statements {
		switch st := &d.Statements[i]; {
		case st.Edits <= t.Edits:
		case !st.Closing:
			movedOn = movedOn || summary.Len() > 0 && st.IsTask()
		case st.Cues.Any(prose.Remains | prose.Intends | prose.Offers):
			unfinished = unfinished || st.Cues.Any(prose.Remains|prose.Intends)
		default:
			summary.Merge(&st.Terms)
		}
	}
	title := prose.Read(t.Title)
	return movedOn && !unfinished || title.Terms.Within(&summary) >= mostTerms
}

// workedInTurns counts the turns after this one in which some file was first or last edited.
func (d *distiller) workedInTurns(after int) int {
	var turns []int
	for _, f := range d.Files {
		for _, turn := range []int{f.FirstTurn, f.LastTurn} {
			if turn > after && !slices.Contains(turns, turn) {
				turns = append(turns, turn)
			}
		}
	}
	return len(turns)
}
