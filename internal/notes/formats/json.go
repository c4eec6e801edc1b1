package formats

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/notes/tracker"
)

const schemaVersion = "1.0.0"

type checkpointFile struct {
	Timestamp          scalar          `json:"timestamp"`
	SessionID          scalar          `json:"sessionId"`
	SchemaVersion      scalar          `json:"schemaVersion"`
	CurrentTask        *currentTask    `json:"currentTask,omitempty"`
	DiscoveredPatterns texts           `json:"discoveredPatterns"`
	PendingQueries     texts           `json:"pendingQueries"`
	AgentMemory        json.RawMessage `json:"agentMemory"`
	Extension          extension       `json:"ckpt"`
}

type currentTask struct {
	TaskID     scalar `json:"taskId"`
	Title      scalar `json:"title"`
	Status     scalar `json:"status"`
	LastAction scalar `json:"lastAction,omitempty"`
	Progress   number `json:"progress"`
}

type handoffFile struct {
	FromSession scalar `json:"fromSession"`
	ToSession   scalar `json:"toSession"`
	Timestamp   scalar `json:"timestamp"`
	Summary     scalar `json:"summary"`
	Context     struct {
		SchemaHash              scalar `json:"schemaHash"`
		PendingActions          texts  `json:"pendingActions"`
		DiscoveredRelationships texts  `json:"discoveredRelationships"`
		ImportantConstraints    texts  `json:"importantConstraints"`
	} `json:"context"`
	Extension extension `json:"ckpt"`
}

func newCheckpointFile(saved *checkpoint.Checkpoint) checkpointFile {
	c, p := carriedBy(saved), newPile(saved.Items)
	file := checkpointFile{
		Timestamp: cmp.Or(c.Timestamp, scalar(formatTime(saved.Created))), SessionID: cmp.Or(c.Session, scalar(saved.Session)),
		SchemaVersion: schemaVersion, DiscoveredPatterns: p.take(decisions, deadEnds), PendingQueries: p.take(next),
		AgentMemory: json.RawMessage(cmp.Or(string(saved.Context), "{}")),
	}
	if title := p.take(goal).joined(); title != "" || c.TaskID != "" || len(saved.Tasks) > 0 {
		w := workOf(saved)
		file.CurrentTask = &currentTask{
			TaskID: cmp.Or(c.TaskID, w.taskID), Title: title, Status: w.status, Progress: cmp.Or(c.Progress, w.progress),
		}
		switch status, _ := tracker.ParseStatus(string(c.Status)); status {
		case checkpoint.InProgress, checkpoint.Completed:
			file.CurrentTask.Status = scalar(status)
		case checkpoint.Blocked:
			file.CurrentTask.Status = "paused"
		default:
		}
		for _, item := range p {
			if item.Section == checkpoint.Done && (c.LastAction == "" || c.LastAction == item.ID()) {
				file.CurrentTask.LastAction = scalar(item.Text)
			}
		}
	}
	file.Extension = p.rest(saved.Tasks)
	file.Extension.Stamp = stamp.Blank
	return file
}

func newHandoffFile(saved *checkpoint.Checkpoint, to string) handoffFile {
	c, p := carriedBy(saved), newPile(saved.Items)
	file := handoffFile{
		FromSession: cmp.Or(c.Session, scalar(saved.Session)), ToSession: cmp.Or(scalar(to), c.To, "next"),
		Timestamp: cmp.Or(c.Timestamp, scalar(formatTime(saved.Created))), Summary: p.take(goal).joined(),
	}
	if file.Context.SchemaHash = c.SchemaHash; saved.Code != nil {
		file.Context.SchemaHash = cmp.Or(c.SchemaHash, scalar(saved.Code.SchemaHash))
	}
	for i := range p {
		if p[i].Field == fieldJSON {
			p[i].Field = "" // A handoff's lists hold strings only.
		}
	}
	file.Context.PendingActions = p.take(next)
	file.Context.DiscoveredRelationships = p.take(decisions, deadEnds)
	file.Context.ImportantConstraints = p.take(rules, pinned, critical)
	file.Extension = p.rest(saved.Tasks)
	file.Extension.Stamp = stamp.Blank
	return file
}

// work is how far a checkpoint's work has got. Progress is the percentage of its tasks that are done.
type work struct {
	taskID, phase, status scalar
	progress              number
}

func workOf(saved *checkpoint.Checkpoint) work {
	w := work{taskID: scalar(saved.Route), status: "in_progress"}
	tasks := slices.DeleteFunc(slices.Clone(saved.Tasks), func(t checkpoint.Task) bool { return t.Status == checkpoint.Cancelled })
	open := slices.DeleteFunc(slices.Clone(tasks), func(t checkpoint.Task) bool { return t.Status == checkpoint.Completed })
	w.progress = number(strconv.Itoa(100 * (len(tasks) - len(open)) / max(len(tasks), 1)))
	if len(open) > 0 {
		current := open[max(0, slices.IndexFunc(open, func(t checkpoint.Task) bool { return t.Status == checkpoint.InProgress }))]
		w.taskID, w.phase = cmp.Or(scalar(current.ID), w.taskID), scalar(current.Phase)
	}
	unfinished := slices.ContainsFunc(saved.Items, func(item checkpoint.Item) bool {
		return item.Section == checkpoint.Next || item.Section == checkpoint.Failing
	})
	if len(tasks) > 0 && len(open) == 0 && !unfinished {
		w.status = "completed"
	} else if saved.Trigger == checkpoint.TriggerEnd {
		w.status = "paused"
	}
	return w
}
