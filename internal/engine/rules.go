package engine

import (
	"cmp"
	"errors"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

// addHearing folds an event, and notes what it means for the rules that outlast the task. The prompts
// of a script, and those of an old session that is only imported, are not the user's word for all later ones.
func (t *Tracked) addHearing(event session.Event) {
	if event.Kind == session.Prompt && !event.Relayed {
		t.Ledger.Typed = event.Note
	}
	t.rules.Before(t.State, event)
	t.fold(event)
	if !t.Ledger.Hooked.IsZero() && !t.Headless && (!t.State.Headless || t.PID != 0) {
		t.rules.After(t.State, event, cmp.Or(event.At, t.State.Progress.Updated, t.Ledger.Hooked))
	}
}

// startSubagent gives a subagent the pins and the rules, which its own context lacks.
func startSubagent(ws *workspace.Workspace, agent harness.Agent, signal harness.Signal) (harness.Reply, error) {
	var project string
	var items []checkpoint.Item
	var cautions []string
	// The model is the subagent's, and the transcript, if one is named, the session's.
	signal.Subagent, signal.Model = false, ""
	_, err := updateSignalled(ws, agent, signal, func(t *Tracked) error {
		own, err := workspace.OnlyIfOn(whereItWorks(ws, t, ""))
		if err == nil {
			err = takeSignal(own, t, agent, &signal)
		}
		if err == nil {
			lookAtBranch(own, t)
			own.Warn(rejoin(own, t))
			project, items, cautions = t.Project, standingForRequest(own, t), t.State.Cautions()
		}
		return err
	})
	if project == "" || ws.Config.Restore.Mode == policy.Off {
		return harness.Reply{}, err
	}
	text, renderErr := render.RulesOnly(ws, project, items, cautions)
	return harness.Reply{Context: text}, errors.Join(err, renderErr)
}
