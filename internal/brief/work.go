package brief

import (
	"path"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

// stepBytes bounds the command that shows how far a turn got.
const stepBytes = 60

// The reasons of the lines that describe a state, which a later session may find changed.
const (
	reasonTurn   = "how far the last turn got"
	reasonGit    = "no commit or push of this session covers it"
	reasonBranch = "the latest branch that the session was seen on"
	reasonCheck  = "the latest check, with no edit since"
)

// progress says how far the last turn got, and what git does not have yet.
func (d *distiller) progress() {
	if text := d.lastTurn(); text != "" {
		d.addState(text, reasonTurn, scoreState)
	}
	if text := d.missingFromGit(); text != "" {
		d.addState(text, reasonGit, scoreLikely)
	}
}

func (d *distiller) addState(text, reason string, score float32) {
	d.add(checkpoint.Item{
		Section: checkpoint.Next, Text: text, Origin: checkpoint.FromTool, Score: score,
		Source: inTurn("steps", d.Turn.Number), Reason: reason,
	})
}

// idle says, if nothing else is next, that the goal has had its answer and is not to be begun again.
func (d *distiller) idle() {
	if d.Turn.Stage == session.Finished && d.countIn(checkpoint.Next) == 0 {
		d.addState("The last turn ran to its end.", reasonTurn, scoreLikely)
	}
}

func (d *distiller) lastTurn() string {
	t := d.Turn
	if t.Number == 0 || t.Stage == session.Finished {
		return ""
	}
	text := "The turn is unfinished"
	if t.Stage == session.Stopped {
		text = "The turn was interrupted"
	}
	switch step := prose.Clip(d.shortenPaths(t.LastStep), stepBytes); {
	case t.Declined:
		return text + ": the user refused `" + step + "`."
	case step == "":
		return text + ", with no edits so far."
	case t.Edited:
		return text + ", after editing " + path.Base(t.LastStep) + "."
	default:
		return text + ", after running `" + step + "`."
	}
}

func (d *distiller) addDone(text, source, reason string, score float32) {
	d.add(checkpoint.Item{
		Section: checkpoint.Done, Text: text, Origin: checkpoint.FromTool, Score: rounded(score), Source: source, Reason: reason,
	})
}
