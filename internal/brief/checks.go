package brief

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// failures adds the commands that failed and have not passed since.
func (d *distiller) failures() {
	const shown = 3
	added := 0
	for _, f := range slices.Backward(d.Failures) {
		if added == shown || !d.stillFails(&f) {
			continue
		}
		item := checkpoint.Item{
			Section: checkpoint.Failing, Text: "`" + d.shortenPaths(f.Command) + "` fails", Origin: checkpoint.FromTool,
			Score: scoreLikely, Source: inTurn("command", f.Turn), Reason: "it failed and has not passed since",
		}
		if f.Edits < d.Progress.Edits {
			item.Text = strings.TrimSuffix(item.Text, "fails") + "failed, not rerun since later edits"
		} else if added == 0 && f.Kind.IsCheck() {
			item.Layer, item.Score = checkpoint.Critical, scoreState
		}
		if f.Error != "" {
			item.Text += ": " + d.shortenPaths(f.Error)
		}
		d.add(item)
		added++
	}
}

// reran reports whether a failure's line quotes a command that this session has lately run.
func (d *distiller) reran(line string) bool {
	_, quoted, _ := strings.Cut(line, "`")
	quoted, _, _ = strings.Cut(quoted, "`")
	return slices.ContainsFunc(d.Commands(), func(command string) bool { return d.shortenPaths(command) == quoted })
}

// stillFails lets a failure that was never rerun lapse once the work has moved on.
func (d *distiller) stillFails(f *session.Failure) bool {
	age := d.Turn.Number - f.Turn
	committed := len(d.Git.Commits) > 0 && d.Git.Commits[len(d.Git.Commits)-1].Edits > f.Edits
	if !f.Open() || d.Settled(f.Edits) && (age > 1 || committed) {
		return false
	}
	return f.Kind.IsCheck() || age == 0 || age == 1 && d.Turn.Commands == 0
}

// passingCheck adds the latest check, if it passed and no edit has followed it.
func (d *distiller) passingCheck() {
	if check := d.LastCheck(); check != nil && check.Passed && !check.EditedSince {
		d.addDone("`"+d.shortenPaths(check.Command)+"` passes", "command", reasonCheck, scoreImportant)
	}
}
