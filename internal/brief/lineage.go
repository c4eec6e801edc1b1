package brief

import (
	"math"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// carry ages an inherited item, and reports whether it is kept. Nothing ages without new work.
// later holds the items that follow it.
func (d *distiller) carry(item *checkpoint.Item, later []session.ExternalItem, newGoal bool) bool {
	if d.Progress.Work == 0 {
		return true
	}
	if d.knowsBetter(item) {
		return false
	}
	otherWork := len(d.request) > 0 && d.request[0].NamesWork()
	switch {
	case item.Section == checkpoint.Goal && !newGoal && !otherWork && !d.isOldFollowUp(later):
		return true
	case item.Section == checkpoint.Goal && !item.Explicit, item.Kind == checkpoint.KindHandoff && isOpen(item.Section) && len(d.Messages) > 0:
		quoteInstead(item, 0)
	case item.Section == checkpoint.Rules && item.Kind == checkpoint.KindHandoff && len(d.request) > 0 && d.OnlyForNow(item.Text):
		quoteInstead(item, 0)
	case item.Section == checkpoint.Goal:
		item.Layer, item.Score = checkpoint.Important, min(item.Score, scoreLikely)
	case item.Section == checkpoint.Rules, item.Section == checkpoint.Decisions && (item.Explicit || item.Layer == checkpoint.Critical):
		return true
	}
	if d.Turn.Number > 0 || len(d.Files) > 0 {
		d.fade(item, otherWork)
	}
	return item.Score >= scoreFloor || item.Layer == checkpoint.Critical
}

// isOldFollowUp keeps the goal from growing in sessions that only say "continue": of the inherited
// prompts, the first stays, which names the work, and so does the last.
func (d *distiller) isOldFollowUp(later []session.ExternalItem) bool {
	isPrompt := func(item *checkpoint.Item) bool { return item.Section == checkpoint.Goal && item.Spans != nil }
	return len(d.request) > 0 && len(later) > 0 && isPrompt(&later[0].Item) && len(d.items) > 0 && isPrompt(&d.items[0])
}

// fade lowers an inherited item's score, the more so the more has been said since.
func (d *distiller) fade(item *checkpoint.Item, otherWork bool) {
	const messageCost, otherWorkCost = 0.3, 1
	loss := messageCost * float32(math.Log1p(float64(len(d.Messages))))
	if otherWork {
		loss += otherWorkCost
	}
	if item.Section != checkpoint.Conversation {
		item.Score = min(item.Score, scoreLikely+otherWorkCost)
	}
	shift(item, -loss)
	for i := range item.Spans {
		item.Spans[i].Summarised = false
	}
	if item.Layer != checkpoint.Critical || item.Origin == checkpoint.FromTool {
		item.Layer = "" // Its new score decides.
	}
}

// knowsBetter reports whether this session has outdated what an inherited line says of the state of things.
func (d *distiller) knowsBetter(item *checkpoint.Item) bool {
	switch item.Kind {
	case checkpoint.KindTurn, checkpoint.KindJob:
		return d.Turn.Number > 0
	case checkpoint.KindGit, checkpoint.KindPush:
		return len(d.Git.Commits) > 0 || d.Git.Pushes
	case checkpoint.KindBranch:
		return d.Progress.Edits > 0 && (d.Branch != "" || d.Git.Branch != "")
	case checkpoint.KindCheck:
		return d.Changed || d.LastCheck() != nil
	case checkpoint.KindFailure:
		rerun := func(command string) bool { return checkpoint.KeyOf(d.shortenPaths(command)) == item.Key }
		return slices.ContainsFunc(d.Commands(), rerun) || d.Progress.Edits > 0 && d.LastCheck() != nil && d.LastCheck().Passed
	case checkpoint.KindTask:
		return true // The tasks themselves are inherited too.
	case checkpoint.KindPlan:
		return item.Section == checkpoint.Decisions && d.MovedOn(0)
	case "":
		return slices.ContainsFunc(d.DatedTasks(), func(t session.Task) bool { return strings.HasPrefix(item.Text, taskText(&t)) }) ||
			!item.Explicit && item.Origin != checkpoint.FromFile && (item.Section == checkpoint.Next || item.Section == checkpoint.Failing) && d.Progress.Edits > 0
	}
	return false
}
