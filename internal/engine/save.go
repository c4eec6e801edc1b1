package engine

import (
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/sys/wording"
)

// Situation describes a session to the policy.
func Situation(ws *workspace.Workspace, t *Tracked) policy.Situation {
	return policy.Situation{
		Progress:     t.State.Progress,
		FilesWritten: t.State.FilesSince(t.Ledger.Marks.Saved.Edits),
		CompactsAt:   ws.CompactsAt(t.CompactsAt),
		Now:          ws.Now(),
	}
}

// saveIfDue saves a checkpoint if the policy calls for one, or else under the trigger otherwise,
// which may be empty. Unchanged state is not saved again; a grown context is a change.
func saveIfDue(ws *workspace.Workspace, t *Tracked, otherwise checkpoint.Trigger) error {
	trigger := ws.Config.Triggers.Due(t.Ledger.Marks, Situation(ws, t))
	grown := trigger == checkpoint.TriggerInterval || trigger == checkpoint.TriggerSize || trigger == checkpoint.TriggerShare
	if trigger == "" || otherwise == checkpoint.TriggerCompact || otherwise == checkpoint.TriggerEnd {
		trigger = otherwise
	}
	if trigger == "" {
		return nil
	}
	changed := changed(ws, t)
	if changed || grown {
		Prepare(ws, t, trigger)
		return nil
	}
	// The last checkpoint already holds all that the trigger would have saved.
	t.Ledger.Marks.Saved = t.State.Progress
	return nil
}

// changed reports whether a checkpoint would differ from the one that the session last saved or inherited.
func changed(ws *workspace.Workspace, t *Tracked) bool {
	if Fingerprint(Standing(ws, t), t.Continued().Tasks()) != t.Ledger.Fingerprint {
		return true
	}
	// A file that is edited again, or a check that is run again, can leave every line as it was.
	progress, saved := t.State.Progress, t.Ledger.Marks.Saved
	return progress.Edits > saved.Edits || progress.Commits > saved.Commits || progress.Wear > saved.Wear || progress.Fixes > saved.Fixes
}

// Prepare prepares the checkpoint that the session's commit will add. The caller may add to t.saved.
func Prepare(ws *workspace.Workspace, t *Tracked, trigger checkpoint.Trigger) {
	ws.Warn(errors.Join(rejoin(ws, t), turnToOtherWork(ws, t)))
	items := Standing(ws, t)
	now, progress := ws.Now(), t.State.Progress
	t.Pending = &checkpoint.Checkpoint{
		Meta: checkpoint.Meta{
			ID: checkpoint.NewID(now), Session: t.ID, Agent: t.Agent, Place: t.Place, AgentType: t.AgentType, AgentID: t.AgentID,
			Trigger: trigger, Created: now, Tokens: t.Tokens, Consumed: progress.Consumed, Compactions: progress.Compactions,
			Summary: summarise(items), Headless: t.Headless,
		},
		Parent: t.Parent, Items: items, Tasks: t.Continued().Tasks(), Check: t.LastCheck(),
		Code: snapshots.CodeState(ws),
	}
	t.Pending.ContextFrom, t.Pending.CriticalKeys = t.context()
	if t.Ledger.Work.SetAside() || !t.State.Inherits() && t.State.Parent == "" && t.Ledger.Restores.Offered != "" {
		t.Pending.Parent = "" // It follows that session, but does not continue it.
	}
	t.Pending.Work = t.workOf(items, t.Pending.Code)
	t.Ledger.Work.Judge(t.Pending, t.awaitsCommit)
	t.Ledger.Latest, t.Ledger.Fingerprint = t.Pending.ID, Fingerprint(items, t.Pending.Tasks)
	t.Ledger.Marks.Save(progress, now)
}

// Fingerprint hashes what a checkpoint says, whatever its order and scores. It is 0 for nothing.
func Fingerprint(items []checkpoint.Item, tasks []checkpoint.Task) (sum uint64) {
	for _, item := range items {
		if item.Kind != checkpoint.KindSummary { // It only tells again what was there.
			sum += workspace.HashText(string(item.Section), item.Text)
		}
	}
	for _, task := range tasks {
		sum += workspace.HashText(task.Title, string(task.Status))
	}
	return sum
}

func summarise(items []checkpoint.Item) string {
	if len(items) == 0 {
		return ""
	}
	goal := slices.IndexFunc(items, func(item checkpoint.Item) bool { return item.Section == checkpoint.Goal })
	return wording.OneLine(items[max(goal, 0)].Text, workspace.MaxSummary)
}

// SavePast ends a session at a time in the past, with a checkpoint of that time.
func SavePast(ws *workspace.Workspace, t *Tracked, when time.Time) error {
	when = ws.NotLater(when)
	if t.Version == 0 {
		t.Started = when
	}
	t.Active, t.Ended = when, when
	if !changed(ws, t) && t.Ledger.Latest != "" {
		return nil
	}
	then := *ws
	then.Now = func() time.Time { return when }
	then.Location.GitDir = "" // The code as it is now is not what that session left.
	Prepare(&then, t, checkpoint.TriggerHistory)
	return nil
}

// ErrNothingNew ends an update that would only repeat what is stored.
var ErrNothingNew = errors.New("nothing new")
