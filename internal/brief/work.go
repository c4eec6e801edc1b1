package brief

import (
	"path"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
)

// stepBytes bounds the command that shows how far a turn got.
const stepBytes = 32

// addEvent adds a line that events show to be true.
func (d *distiller) addEvent(section checkpoint.Section, kind checkpoint.Kind, text, reason string, score float32) {
	d.add(checkpoint.Item{Section: section, Kind: kind, Text: text, Origin: checkpoint.FromTool, Score: score, Source: "events", Reason: reason})
}

// progress says how far the last turn got, what is still running, and what git does not have yet.
func (d *distiller) progress(changed []changedFile) {
	const reason, olderJobCost = "how far the last turn got", 0.5
	switch {
	case d.Turn.Number == 0:
	case d.Turn.Stage == session.Finished:
		d.addEvent(checkpoint.Done, checkpoint.KindTurn, "The agent has replied; the turn is over.", reason, scoreState)
	case d.Turn.Stage == session.Running && d.Turn.Spoke > 0 && !d.Turn.WentOn: // Not every client marks the end of a turn.
		d.addEvent(checkpoint.Done, checkpoint.KindTurn, "The agent has replied, and did nothing after that.", reason, scoreState)
	default:
		d.addEvent(checkpoint.Next, checkpoint.KindTurn, d.unfinishedTurn(), reason, scoreState)
	}
	for i, job := range slices.Backward(d.Jobs) {
		text := "`" + d.shortenPaths(job.Subject) + "`"
		if job.Delegated {
			text = "subagent “" + job.Subject + "”"
		}
		if job.ID != "" && job.ID != session.Awaited {
			text += " (id " + job.ID + ")"
		}
		score := -session.Cost(text) - olderJobCost*float32(len(d.Jobs)-1-i+min(d.Turn.Number-job.Turn, maxTurnsCounted))
		d.addEvent(checkpoint.Next, checkpoint.KindJob, "Last seen running: "+text, "it was started and has not been seen to end", score)
	}
	if text := d.missingFromGit(changed); text != "" {
		d.addEvent(checkpoint.Next, checkpoint.KindGit, text, "no commit or push of this session covers it", scoreLikely)
	}
}

// maxTurnsCounted bounds what a line from events loses by age, since it stays true.
const maxTurnsCounted = 3

func (d *distiller) unfinishedTurn() string {
	t := d.Turn
	text := "The turn is unfinished"
	if t.Stage == session.Stopped {
		text = "The turn was interrupted"
	}
	switch step := prose.Clip(d.shortenPaths(t.LastStep), stepBytes); {
	case t.Declined:
		return text + ": the user refused `" + step + "`."
	case step == "":
		return text + "."
	case t.Edited:
		return text + ", after editing " + path.Base(t.LastStep) + "."
	default:
		return text + ", after running `" + step + "`."
	}
}
