package exchange

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/formats"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

func importWork(ws *workspace.Workspace, db *store.Store, request Import, d *formats.Document, result *Imported) error {
	own, err := onRoute(ws, request, d.Route)
	if err != nil {
		return err
	}
	row, err := caller.Resolve(own, db, request.Target)
	if err == nil && row.Agent != workspace.ManualAgent {
		own, err = own.Within(row)
	}
	if err != nil {
		return err
	}
	save := engine.Save{Target: request.Target, Trigger: checkpoint.TriggerImport, Items: attribute(request, d.Items), Tasks: d.Tasks, Context: d.Context}
	for i := range save.Tasks {
		save.Tasks[i].Origin = checkpoint.FromImport
	}
	if d.Tokens > 0 {
		save.Tokens = &d.Tokens
	}
	if err := engine.CleanSave(own, &save); err != nil {
		return fmt.Errorf("import %s: %w", request.Name, err)
	}
	_, err = engine.Update(own, row.ID, row.Agent, func(t *engine.Tracked) error { return merge(own, t, request, d, save, result) })
	if errors.Is(err, engine.ErrNothingNew) {
		return nil
	}
	return err
}

// merge adds a file's work to a session, in place of what an earlier import of that file gave.
func merge(ws *workspace.Workspace, t *engine.Tracked, request Import, d *formats.Document, save engine.Save, result *Imported) error {
	previous, err := workspace.Optional(t.DB.Latest(store.Filter{Tree: t.Tree, Route: t.Route, AgentID: t.AgentID}))
	if err != nil {
		return err
	}
	if err := engine.PrepareSave(ws, t, save); err != nil {
		return err
	}
	standing := engine.Standing(ws, t)
	pins, err := render.Pins(ws, t.Project)
	if err != nil {
		return err
	}
	tasks := t.State.Tasks()
	alone := len(standing) == 0
	fresh, stale := newItems(save.Items, slices.Concat(standing, pins), request.Name)
	result.Added, result.Untrusted, result.Route = len(fresh), 0, t.Route
	for _, task := range save.Tasks {
		if !slices.ContainsFunc(tasks, func(old checkpoint.Task) bool { return old.Title == task.Title && old.Status == task.Status }) {
			result.Added++
		}
	}
	for _, item := range fresh {
		if item.Origin == checkpoint.FromImport && formats.Binding(item) {
			result.Untrusted++
		}
	}
	if config.CheckName(d.AgentType) == nil && t.Agent == workspace.ManualAgent {
		t.AgentType = cmp.Or(ws.Config.AgentType, d.AgentType)
	}
	t.Add(session.Event{Kind: session.Noted, At: ws.Now(), Retracted: stale})
	save.Items = fresh
	if err := engine.FinishSave(ws, t, save); err != nil {
		return err
	}
	saved := t.Pending
	if previous != nil && previous.Trigger == checkpoint.TriggerImport && !ws.Config.Restore.Expired(previous.Meta, ws.Now()) &&
		engine.Fingerprint(previous.Items, previous.Tasks) == t.Ledger.Fingerprint && previous.Tokens == saved.Tokens &&
		(saved.Context == nil || bytes.Equal(previous.Context, saved.Context)) && d.Repeats(previous, ws.Redactor) {
		result.Checkpoint, result.Added = previous.ID, 0
		return engine.ErrNothingNew
	}
	result.Checkpoint, saved.Consumed = saved.ID, max(saved.Consumed, d.Consumed)
	saved.Carried, err = d.Carried(alone, ws.Redactor)
	return err
}

// newItems returns the items that say something new, and the ids of those that an earlier import of
// the same file gave and that it no longer holds. A copy of the user's own rule is not new.
func newItems(items, standing []checkpoint.Item, source string) (fresh []checkpoint.Item, stale []string) {
	sections, inFile := map[string]checkpoint.Section{}, map[string]bool{}
	for _, item := range standing {
		if id := item.ID(); sections[id] != checkpoint.Rules {
			sections[id] = item.Section
		}
	}
	for _, item := range items {
		id := item.ID()
		inFile[id] = true
		if known := sections[id]; known != item.Section && known != checkpoint.Rules {
			fresh = append(fresh, item)
		}
	}
	for _, item := range standing {
		if item.Origin == checkpoint.FromImport && item.Source == source && source != Stdin && !inFile[item.ID()] {
			stale = append(stale, item.ID())
		}
	}
	return fresh, stale
}
