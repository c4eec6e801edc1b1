package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

func (e *Engine) importWork(db *store.Store, request Import, d *formats.Document, result *Imported) error {
	own, err := e.onRoute(request, d.Route)
	if err != nil {
		return err
	}
	row, err := own.resolve(db, request.Target)
	if err == nil && row.Agent != manualAgent {
		own, err = own.within(row)
	}
	if err != nil {
		return err
	}
	save := Save{Target: request.Target, Trigger: checkpoint.TriggerImport, Items: attribute(request, d.Items), Tasks: d.Tasks, Context: d.Context}
	for i := range save.Tasks {
		save.Tasks[i].Origin = checkpoint.FromImport
	}
	if d.Tokens > 0 {
		save.Tokens = &d.Tokens
	}
	if err := own.cleanSave(&save); err != nil {
		return fmt.Errorf("import %s: %w", request.Name, err)
	}
	_, err = own.update(row.ID, row.Agent, func(t *tracked) error { return own.merge(t, request, d, save, result) })
	if errors.Is(err, errNothingNew) {
		return nil
	}
	return err
}

// merge adds a file's work to a session, in place of what an earlier import of that file gave.
func (e *Engine) merge(t *tracked, request Import, d *formats.Document, save Save, result *Imported) error {
	previous, err := optional(t.db.Latest(store.Filter{Tree: t.Tree, Route: t.Route, AgentID: t.AgentID}))
	if err != nil {
		return err
	}
	if err := e.prepareSave(t, save); err != nil {
		return err
	}
	standing := e.standing(t)
	pins, err := e.pins(t.Project)
	if err != nil {
		return err
	}
	tasks := t.state.Tasks()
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
	if config.CheckName(d.AgentType) == nil && t.Agent == manualAgent {
		t.AgentType = cmp.Or(e.Config.AgentType, d.AgentType)
	}
	t.apply(session.Event{Kind: session.Written, At: e.Now(), Retracted: stale})
	save.Items = fresh
	if err := e.finishSave(t, save); err != nil {
		return err
	}
	saved := t.saved
	if previous != nil && previous.Trigger == checkpoint.TriggerImport && !e.Config.Restore.Expired(previous.Meta, e.Now()) &&
		fingerprint(previous.Items, previous.Tasks) == t.ledger.Fingerprint && previous.Tokens == saved.Tokens &&
		(saved.Context == nil || bytes.Equal(previous.Context, saved.Context)) && d.Repeats(previous, e.redactor) {
		result.Checkpoint, result.Added = previous.ID, 0
		return errNothingNew
	}
	result.Checkpoint, saved.Consumed = saved.ID, max(saved.Consumed, d.Consumed)
	saved.Carried, err = d.Carried(alone, e.redactor)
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
		if item.Origin == checkpoint.FromImport && strings.HasPrefix(item.Source+",", source+",") && source != Stdin && !inFile[item.ID()] {
			stale = append(stale, item.ID())
		}
	}
	return fresh, stale
}
