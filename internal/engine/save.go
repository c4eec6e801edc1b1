package engine

import (
	"slices"

	"ckpt/internal/sys/wording"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
)

const maxSummary = 200

// situation describes a session to the policy.
func (e *Engine) situation(t *tracked) policy.Situation {
	return policy.Situation{
		Progress:     t.state.Progress,
		FilesWritten: t.state.FilesSince(t.ledger.Marks.Saved.Edits),
		CompactsAt:   e.compactsAt(t.CompactsAt),
		Now:          e.Now(),
	}
}

func (e *Engine) compactsAt(known int) int {
	if e.Config.Triggers.CompactsAt > 0 {
		return e.Config.Triggers.CompactsAt
	}
	return known
}

// saveIfDue saves a checkpoint if the policy calls for one, or else under the trigger otherwise,
// which may be empty. Unchanged state is not saved again; a grown context is a change.
func (e *Engine) saveIfDue(t *tracked, otherwise checkpoint.Trigger) error {
	trigger := e.Config.Triggers.Due(t.ledger.Marks, e.situation(t))
	grown := trigger == checkpoint.TriggerInterval || trigger == checkpoint.TriggerSize || trigger == checkpoint.TriggerShare
	if trigger == "" || otherwise == checkpoint.TriggerCompact || otherwise == checkpoint.TriggerEnd {
		trigger = otherwise
	}
	if trigger == "" {
		return nil
	}
	changed := e.changed(t)
	if changed || grown {
		e.save(t, trigger)
		return nil
	}
	// The last checkpoint already holds all that the trigger would have saved.
	t.ledger.Marks.Saved = t.state.Progress
	return nil
}

// changed reports whether a checkpoint would differ from the one that the session last saved or inherited.
func (e *Engine) changed(t *tracked) bool {
	if fingerprint(e.standing(t), t.state.Tasks()) != t.ledger.Fingerprint {
		return true
	}
	// A file that is edited again, or a check that is run again, can leave every line as it was.
	progress, saved := t.state.Progress, t.ledger.Marks.Saved
	return progress.Edits > saved.Edits || progress.Commits > saved.Commits || progress.Wear > saved.Wear || progress.Fixes > saved.Fixes
}

// save prepares the checkpoint that the session's commit will add. The caller may add to t.saved.
func (e *Engine) save(t *tracked, trigger checkpoint.Trigger) {
	items := e.standing(t)
	now, progress := e.Now(), t.state.Progress
	t.saved = &checkpoint.Checkpoint{
		Meta: checkpoint.Meta{
			ID: checkpoint.NewID(now), Session: t.ID, Agent: t.Agent, Place: t.Place, AgentType: t.AgentType, AgentID: t.AgentID,
			Trigger: trigger, Created: now, Tokens: t.Tokens, Consumed: progress.Consumed, Compactions: progress.Compactions,
			Summary: summarise(items), Headless: t.Headless,
		},
		Parent: t.Parent, Items: items, Tasks: t.state.Tasks(), Check: t.lastCheck(),
		ContextFrom: t.ledger.ContextFrom, CriticalKeys: t.ledger.CriticalKeys,
		Code: e.codeState(),
	}
	t.ledger.Latest, t.ledger.Fingerprint = t.saved.ID, fingerprint(items, t.saved.Tasks)
	t.ledger.Marks.Save(progress, now)
}

// fingerprint hashes what a checkpoint says, whatever its order and scores. It is 0 for nothing.
func fingerprint(items []checkpoint.Item, tasks []checkpoint.Task) (sum uint64) {
	for _, item := range items {
		if item.Kind != checkpoint.KindSummary { // It only tells again what was there.
			sum += hashText(string(item.Section), item.Text)
		}
	}
	for _, task := range tasks {
		sum += hashText(task.Title, string(task.Status))
	}
	return sum
}

func summarise(items []checkpoint.Item) string {
	if len(items) == 0 {
		return ""
	}
	goal := slices.IndexFunc(items, func(item checkpoint.Item) bool { return item.Section == checkpoint.Goal })
	return wording.OneLine(items[max(goal, 0)].Text, maxSummary)
}
