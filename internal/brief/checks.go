package brief

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// failures adds the commands that failed and have not passed since.
func (d *distiller) failures() {
	const shown, olderCost = 3, 0.7
	added := 0
	for _, f := range slices.Backward(d.Failures) {
		if added == shown || !d.stillFails(&f) {
			continue
		}
		command := d.shortenPaths(f.Command)
		item := checkpoint.Item{
			Section: checkpoint.Failing, Kind: checkpoint.KindFailure, Key: checkpoint.KeyOf(command), Text: "`" + command + "` fails", Origin: checkpoint.FromTool,
			Score: scoreLikely - olderCost*float32(added), Source: inTurn("command", f.Turn), Reason: "it failed and has not passed since",
		}
		switch {
		case f.Rerun:
			item.Text, item.Score = "`"+command+"` failed, and its rerun gave no verdict", item.Score-olderCost
		case f.EditedSince:
			item.Text = "`" + command + "` failed before later edits"
		case added == 0 && f.Kind.IsCheck():
			item.Layer, item.Score = checkpoint.Critical, scoreState
		}
		if f.Error != "" {
			item.Text += ": " + d.shortenPaths(f.Error)
		}
		item.Score -= session.Cost(item.Text)
		d.add(item)
		added++
	}
}

// stillFails lets a failure that was never rerun lapse once files have changed and the work has moved on.
func (d *distiller) stillFails(f *session.Failure) bool {
	age := d.Turn.Number - f.Turn
	committed := len(d.Git.Commits) > 0 && d.Git.Commits[len(d.Git.Commits)-1].Edits > f.Edits
	if !f.Open() || committed || f.EditedSince && (age > 1 || age > 0 && f.Rerun) {
		return false
	}
	return f.Kind.IsCheck() || age == 0 || age == 1 && d.Turn.Commands == 0
}

// passingCheck adds the latest check, if it passed and no edit has followed it.
func (d *distiller) passingCheck() {
	if check := d.LastCheck(); check != nil && check.Passed && !check.EditedSince {
		text := "`" + d.shortenPaths(check.Command) + "` passes"
		d.addEvent(checkpoint.Done, checkpoint.KindCheck, text, "the latest check, with no edit since", scoreOften-session.Cost(text))
	}
}
