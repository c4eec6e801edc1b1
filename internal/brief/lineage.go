package brief

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
)

const (
	// An inherited line loses this much score with each session that does new work.
	decisionFade, workFade = 0.4, 1.0
	// earlierSession ends the Source of an inherited line.
	earlierSession = ", earlier session"
	// mostGoals bounds the goals that pile up in sessions that only say "continue".
	mostGoals = 4
)

// carry ages an inherited item, and reports whether it still stands. Nothing ages without new work.
func (d *distiller) carry(item *checkpoint.Item, h *session.Held, newGoal bool) bool {
	if d.Progress.Work == 0 || item.Pinned {
		return true
	}
	item.Source = strings.TrimSuffix(item.Source, earlierSession)
	if d.toldAfresh(item) {
		return false
	}
	item.Source += earlierSession
	if item.Section == checkpoint.Goal && newGoal {
		item.Layer, item.Score = checkpoint.Important, min(item.Score, scoreLikely)
	}
	onlyWritten := d.Turn.Number == 0 && len(d.Files) == 0
	return onlyWritten || item.Section == checkpoint.Rules || d.fade(item, h)
}

// fade lowers an inherited item's score by one session, and reports whether it is still worth keeping.
func (d *distiller) fade(item *checkpoint.Item, h *session.Held) bool {
	switch item.Section {
	case checkpoint.Goal:
		if d.continues {
			item.Score = min(item.Score, scoreGoal-1)
			goals := d.countIn(checkpoint.Goal)
			return goals == 0 || goals < mostGoals && h.Size >= prose.SubjectTerms
		}
		if !item.Stated {
			return false
		}
		item.Layer, item.Score = "", min(item.Score, scoreLikely)-workFade
	case checkpoint.Decisions:
		if item.Stated || item.Layer == checkpoint.Critical {
			item.Score = rounded(max(item.Score-decisionFade, min(item.Score, scoreImportant)))
			return true
		}
		item.Score = min(item.Score, scoreLikely) - decisionFade
	case checkpoint.Next, checkpoint.Failing:
		if d.leftBehind(h) {
			return false
		}
		item.Score = min(item.Score, scoreLikely+1) - workFade
	default:
		item.Score = min(item.Score, scoreLikely) - workFade
	}
	item.Score = rounded(item.Score)
	if item.Layer != checkpoint.Critical || item.Origin == checkpoint.FromTool {
		item.Layer = "" // Its new score decides.
	}
	return item.Score >= scoreFloor || item.Layer == checkpoint.Critical
}

// toldAfresh reports whether this session knows better what an inherited line says of the state of things.
func (d *distiller) toldAfresh(item *checkpoint.Item) bool {
	check := d.LastCheck()
	switch {
	case d.has(item.Section, item.Text), item.Source == fromTracker:
		return true
	case item.Source == fromTaskList:
		return slices.ContainsFunc(d.DatedTasks(), func(t session.Task) bool { return !t.Inherited && t.Origin == checkpoint.FromAgent })
	case item.Section == checkpoint.Failing && item.Origin == checkpoint.FromTool:
		return d.reran(item.Text) || check != nil && check.Passed && d.Settled(0)
	}
	switch item.Reason {
	case reasonTurn:
		return d.Turn.Number > 0
	case reasonGit:
		return len(d.Git.Commits) > 0 || d.Git.Pushes
	case reasonBranch:
		return d.Progress.Edits > 0 && (d.Branch != "" || d.Git.Branch != "")
	case reasonCheck:
		return d.Progress.Edits > 0 || check != nil
	}
	return false
}

// leftBehind reports whether the user has had other work finished since the agent named a step or a problem.
func (d *distiller) leftBehind(h *session.Held) bool {
	topic := d.Topic()
	return !d.continues && !h.Stated && h.Origin != checkpoint.FromTool && h.Terms.Shared(&topic) < prose.SubjectTerms && d.Settled(0)
}
