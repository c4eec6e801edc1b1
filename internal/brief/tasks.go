package brief

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// tasks adds the tracker's rows and the agent's own tasks. A list that the agent has left alone while
// the user moved on is only quoted: nothing shows whether its tasks were done, dropped or put off.
func (d *distiller) tasks() {
	const openStep, doneStep, inProgressGain, doneCost, shownDone = 0.2, 0.1, 1, 2, 4
	all, pending, touched, order := d.DatedTasks(), 0, 0, 0
	for _, t := range all {
		if !isTracked(&t) && !t.Inherited {
			touched = max(touched, t.Changed)
		}
	}
	var left []string
	lapsed := d.MovedOn(touched) || touched == 0 && d.lapsedEarlier(all)
	for i, t := range all {
		item := checkpoint.Item{
			Section: checkpoint.Next, Kind: checkpoint.KindTask, Text: taskText(&t), Origin: t.Origin, Provenance: t.Provenance, Inherited: t.Inherited && !isTracked(&t),
			Score: scoreLikely, Source: "task list", Reason: "a task that is " + strings.ReplaceAll(string(t.Status), "_", " "),
		}
		if isTracked(&t) {
			item.Score, item.Source = scoreExplicit, "task tracker"
		}
		switch own := !isTracked(&t); {
		case t.Status == checkpoint.Cancelled, t.Inherited && d.Progress.Work == 0: // The latter came with its line.
			continue
		case t.Status == checkpoint.Completed:
			if own && (lapsed || len(all)-i-pending > shownDone+openAfter(all[i:])) {
				continue
			}
			item.Section, item.Score = checkpoint.Done, min(item.Score, 1)-doneCost-doneStep*float32(len(all)-i)
		case own && lapsed:
			left = append(left, t.Title)
			continue
		case t.Status == checkpoint.Failed, t.Status == checkpoint.Blocked:
			item.Section, item.Text = checkpoint.Failing, item.Text+" ("+string(t.Status)+")"
		case t.Status == checkpoint.InProgress:
			item.Text, item.Score = item.Text+" (in progress)", item.Score+inProgressGain
		default:
			item.Score -= openStep * float32(pending)
			pending++
		}
		if item.Score >= scoreFloor {
			d.add(item)
		}
	}
	if later := slices.IndexFunc(d.Messages, func(m session.Message) bool { return m.Turn > touched }); later >= 0 {
		order = d.Messages[later].Order - 1
	}
	if len(left) > 0 && touched > 0 {
		d.add(checkpoint.Item{
			Section: checkpoint.Conversation, Kind: checkpoint.KindTasks, Text: strings.Join(left, "; "), Origin: checkpoint.FromAgent,
			Key: openKey(all), Order: order, Score: scoreOften - doneCost, Source: "task list", Reason: "the user has since asked for other work",
		})
	}
}

// lapsedEarlier reports whether the session that this one continues had already left these tasks.
func (d *distiller) lapsedEarlier(tasks []session.Task) bool {
	return slices.ContainsFunc(d.ExternalItems(), func(item session.ExternalItem) bool {
		return item.Kind == checkpoint.KindTasks && item.Key == openKey(tasks)
	})
}

// openKey names a list by the agent's own tasks that are open.
func openKey(tasks []session.Task) (key uint32) {
	for i := range tasks {
		if t := &tasks[i]; !isTracked(t) && t.Status != checkpoint.Completed {
			key += checkpoint.KeyOf(t.Title)
		}
	}
	return key
}

func openAfter(tasks []session.Task) (open int) {
	for i := range tasks {
		if tasks[i].Status != checkpoint.Completed {
			open++
		}
	}
	return open
}

func isTracked(t *session.Task) bool {
	return t.Origin == checkpoint.FromFile || t.Origin == checkpoint.FromImport
}

func taskText(t *session.Task) string {
	if isTracked(t) {
		return strings.TrimSpace(t.ID + " " + t.Title)
	}
	return t.Title
}
