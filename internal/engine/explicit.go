package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/sys/wording"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/journal"
	"ckpt/internal/session"
)

// MaxSaveBytes bounds the text of one save or note.
const MaxSaveBytes = 1 << 20

// Save is a checkpoint that someone asks for.
type Save struct {
	Target
	// Trigger is TriggerSave if it is empty.
	Trigger checkpoint.Trigger
	// Fresh starts a route's own session again, with nothing carried over.
	Fresh bool
	// Origin says whose words these are.
	Origin checkpoint.Origin

	Message, Goal                        string
	Done, Decisions, NextSteps, Blockers []string
	// Items and Tasks are added as they are, once cleaned.
	Items []checkpoint.Item
	Tasks []checkpoint.Task
	// Thoughts is a file of notes to take in whole.
	Thoughts string
	// Tokens, if set, is the size of the caller's context.
	Tokens       *int
	Context      json.RawMessage
	CriticalKeys []string
}

// Save adds what was written down to a session and saves a checkpoint, whether or not one is due.
func (e *Engine) Save(request Save) (*checkpoint.Checkpoint, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	row, err := e.resolve(db, request.Target)
	if err != nil {
		return nil, err
	}
	own := e
	if row.Agent != manualAgent {
		if own, err = e.within(row); err != nil {
			return nil, err
		}
	}
	if err := own.cleanSave(&request); err != nil {
		return nil, err
	}
	own.markRepository() // The session may be older than the repository, if that was cloned anew.
	t, err := own.saveWithCode(row, func(t *tracked) error { return own.saveExplicitly(t, request) })
	if err != nil {
		return nil, err
	}
	return t.saved, nil
}

// cleanSave checks a request, and turns all of its text into cleaned Items.
func (e *Engine) cleanSave(request *Save) (err error) {
	request.Items, request.Tasks = slices.Clone(request.Items), slices.Clone(request.Tasks)
	add := func(section checkpoint.Section, texts ...string) {
		for _, text := range texts {
			request.Items = append(request.Items, checkpoint.Item{Section: section, Text: text, Origin: request.Origin, Source: checkpoint.Saved, Stated: true})
		}
	}
	add(checkpoint.Goal, request.Goal)
	add(checkpoint.Decisions, request.Decisions...)
	add(checkpoint.Done, request.Done...)
	add(checkpoint.Failing, request.Blockers...)
	add(checkpoint.Next, request.NextSteps...)
	if request.Trigger == checkpoint.TriggerInit && request.Goal == "" {
		add(checkpoint.Goal, request.Message)
	} else if request.Trigger != checkpoint.TriggerImport {
		add(checkpoint.Done, request.Message)
	}
	size := 0
	for i, item := range request.Items {
		if size += len(item.Text); size > MaxSaveBytes && request.Trigger != checkpoint.TriggerImport {
			return fmt.Errorf("the text is larger than the limit of %d KB; save less, or put it in a file and name that", MaxSaveBytes>>10)
		}
		request.Items[i].Text = strings.TrimSpace(e.Clean(item.Text))
	}
	request.Items = slices.DeleteFunc(request.Items, func(item checkpoint.Item) bool { return item.Text == "" })
	for i, task := range request.Tasks {
		request.Tasks[i].ID, request.Tasks[i].Title, request.Tasks[i].Phase = e.Clean(task.ID), e.Clean(task.Title), e.Clean(task.Phase)
	}
	if request.Thoughts != "" {
		items, err := journal.ReadThoughts(request.Thoughts, e.Clean)
		if err != nil {
			return fmt.Errorf("read the thoughts: %w", err)
		}
		request.Items = append(request.Items, items...)
	}
	request.Context, err = e.cleanContext(request.Context)
	return err
}

func (e *Engine) saveExplicitly(t *tracked, request Save) error {
	if err := e.prepareSave(t, request); err != nil {
		return err
	}
	return e.finishSave(t, request)
}

// prepareSave brings a session up to date with all that came before a save.
func (e *Engine) prepareSave(t *tracked, request Save) error {
	if t.Agent == manualAgent {
		if err := e.joinRoute(t, request); err != nil {
			return err
		}
	}
	e.catchUp(t)
	return nil
}

func (e *Engine) finishSave(t *tracked, request Save) error {
	id := checkpoint.NewID(e.Now())
	request.nameGivers(t, id)
	written := session.Event{Kind: session.Written, At: e.Now(), Items: request.Items, Tasks: request.Tasks}
	if request.Thoughts != "" || request.Trigger == checkpoint.TriggerImport {
		written = written.Without(t.forgottenFrom(time.Time{}, false)) // A file does not say when a line was written.
	}
	t.apply(written)
	if request.Tokens == nil && request.Trigger == checkpoint.TriggerInit {
		request.Tokens = new(int)
	}
	if request.Tokens != nil && t.Transcript == "" {
		t.Apply(session.Event{Kind: session.Usage, At: e.Now(), Tokens: *request.Tokens, Spent: max(*request.Tokens-t.Tokens, 0)})
		t.Tokens = *request.Tokens
	}
	t.Active = e.Now()
	t.ledger.Restores.Missed = t.ledger.Restores.Missed || request.Client == "" || !t.Ended.IsZero()
	t.ledger.CriticalKeys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.ledger.CriticalKeys, request.CriticalKeys))))
	e.save(t, cmp.Or(request.Trigger, checkpoint.TriggerSave))
	saved := t.saved
	saved.ID, t.ledger.Latest = id, id
	saved.Summary = cmp.Or(wording.OneLine(e.Clean(cmp.Or(request.Message, request.Goal)), maxSummary), saved.Summary)
	saved.Workflow = e.Clean(request.Workflow)
	if request.Tokens != nil {
		saved.Tokens = *request.Tokens
	}
	if request.Context != nil {
		saved.Context, saved.ContextFrom, t.ledger.ContextFrom = request.Context, "", saved.ID
	} else if saved.Workflow != "" {
		return keepToWorkflow(t.db, saved)
	}
	return nil
}

// joinRoute brings a route's own session level with the route, so that a save by hand adds to
// the last agent's work instead of hiding it. A workflow or a named session keeps to itself.
func (e *Engine) joinRoute(t *tracked, request Save) error {
	t.AgentType, t.AgentID = cmp.Or(e.Config.AgentType, t.AgentType), cmp.Or(e.Config.AgentID, t.AgentID)
	if t.Version == 0 {
		e.openJournal(t, true)
	}
	if request.Fresh {
		t.ledger, t.Tokens, t.Parent = ledger{}, 0, ""
		e.openJournal(t, true)
		return e.resetState(t)
	}
	if request.Session != "" || request.Workflow != "" {
		return nil
	}
	newest, err := e.newest(t)
	if newest == nil || newest.Session == t.ID || e.Config.Restore.Expired(newest.Meta, e.Now()) {
		return err
	}
	if newest.Parent == t.ID {
		// That session carried this one's state on, and knows which of it is finished.
		if err := e.resetState(t); err != nil {
			return err
		}
	}
	return e.succeed(t, newest)
}
