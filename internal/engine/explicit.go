package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/follow"
	"ckpt/internal/session"
	"ckpt/internal/sys/wording"
)

// MaxSaveBytes bounds the text of one save or note.
const MaxSaveBytes = 1 << 20

// Save is a checkpoint that someone asks for.
type Save struct {
	caller.Target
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

// SaveNow adds what was written down to a session and saves a checkpoint, whether or not one is due.
func SaveNow(ws *workspace.Workspace, request Save) (*checkpoint.Checkpoint, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	row, err := caller.Resolve(ws, db, request.Target)
	if err != nil {
		return nil, err
	}
	own := ws
	if row.Agent != workspace.ManualAgent {
		if own, err = ws.Within(row); err != nil {
			return nil, err
		}
	}
	if own, err = KnowingSecrets(own); err != nil {
		return nil, err
	}
	if err := CleanSave(own, &request); err != nil {
		return nil, err
	}
	own.MarkRepository() // The session may be older than the repository, if that was cloned anew.
	t, err := saveWithCode(own, row, func(t *Tracked) error { return saveExplicitly(own, t, request) })
	if err != nil {
		return nil, err
	}
	return t.Pending, nil
}

// CleanSave checks a request, and turns all of its text into cleaned Items.
func CleanSave(ws *workspace.Workspace, request *Save) (err error) {
	request.Items, request.Tasks = slices.Clone(request.Items), slices.Clone(request.Tasks)
	add := func(section checkpoint.Section, texts ...string) {
		for _, text := range texts {
			request.Items = append(request.Items, checkpoint.Item{Section: section, Text: text, Origin: request.Origin, Source: checkpoint.SourceSave, Explicit: true})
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
		request.Items[i].Text = strings.TrimSpace(ws.Clean(item.Text))
	}
	request.Items = slices.DeleteFunc(request.Items, func(item checkpoint.Item) bool { return item.Text == "" })
	for i, task := range request.Tasks {
		request.Tasks[i].ID, request.Tasks[i].Title, request.Tasks[i].Phase = ws.Clean(task.ID), ws.Clean(task.Title), ws.Clean(task.Phase)
	}
	if request.Thoughts != "" {
		items, err := follow.ReadThoughts(request.Thoughts, ws.Clean)
		if err != nil {
			return fmt.Errorf("read the thoughts: %w", err)
		}
		request.Items = append(request.Items, items...)
	}
	request.Context, err = cleanContext(ws, request.Context)
	return err
}

func saveExplicitly(ws *workspace.Workspace, t *Tracked, request Save) error {
	if err := PrepareSave(ws, t, request); err != nil {
		return err
	}
	return FinishSave(ws, t, request)
}

// PrepareSave brings a session up to date with all that came before a save.
func PrepareSave(ws *workspace.Workspace, t *Tracked, request Save) error {
	if t.Agent == workspace.ManualAgent {
		if err := joinRoute(ws, t, request); err != nil {
			return err
		}
	}
	CatchUp(ws, t)
	if t.Agent == workspace.ManualAgent {
		lookAtBranch(ws, t)
		t.Ledger.Work.Branch = cmp.Or(t.Ledger.Work.Head, t.Ledger.Work.Branch)
	}
	return nil
}

// FinishSave adds a cleaned request to a session, and prepares its checkpoint.
func FinishSave(ws *workspace.Workspace, t *Tracked, request Save) error {
	id := checkpoint.NewID(ws.Now())
	request.nameProvenances(t, id)
	written := session.Event{Kind: session.Noted, At: ws.Now(), Items: request.Items, Tasks: request.Tasks}
	if request.Thoughts != "" || request.Trigger == checkpoint.TriggerImport {
		written = written.Without(t.forgottenFrom(time.Time{}, false)) // A file does not say when a line was written.
	}
	t.Add(written)
	if request.Tokens == nil && request.Trigger == checkpoint.TriggerInit {
		request.Tokens = new(int)
	}
	if request.Tokens != nil && t.Transcript == "" {
		t.Apply(session.Event{Kind: session.Usage, At: ws.Now(), Tokens: *request.Tokens, Spent: max(*request.Tokens-t.Tokens, 0)})
		t.Tokens = *request.Tokens
	}
	t.Active = ws.Now()
	t.Ledger.Restores.Missed = t.Ledger.Restores.Missed || request.Client == "" || !t.Ended.IsZero()
	t.Ledger.CriticalKeys = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Ledger.CriticalKeys, request.CriticalKeys))))
	Prepare(ws, t, cmp.Or(request.Trigger, checkpoint.TriggerSave))
	saved := t.Pending
	saved.ID, t.Ledger.Latest = id, id
	saved.Summary = cmp.Or(wording.OneLine(ws.Clean(cmp.Or(request.Message, request.Goal)), workspace.MaxSummary), saved.Summary)
	saved.Workflow = ws.Clean(request.Workflow)
	if request.Tokens != nil {
		saved.Tokens = *request.Tokens
	}
	if request.Context != nil {
		saved.Context, saved.ContextFrom, t.Ledger.ContextFrom = request.Context, "", saved.ID
	} else if saved.Workflow != "" {
		return keepToWorkflow(t.DB, saved)
	}
	return nil
}

// joinRoute brings a route's own session level with the newest work of the route or branch, so that a save
// by hand adds to that work instead of hiding it. A workflow or a named session keeps to itself.
func joinRoute(ws *workspace.Workspace, t *Tracked, request Save) error {
	t.AgentType, t.AgentID = cmp.Or(ws.Config.AgentType, t.AgentType), cmp.Or(ws.Config.AgentID, t.AgentID)
	if t.Version == 0 {
		baselineNotes(ws, t, true)
	}
	if request.Fresh {
		t.Ledger, t.Tokens, t.Parent = ledger.Ledger{}, 0, ""
		baselineNotes(ws, t, true)
		return resetState(ws, t)
	}
	if request.Session != "" || request.Workflow != "" {
		return nil
	}
	lookAtBranch(ws, t)
	newest, err := Newest(ws, t)
	if err != nil {
		return err
	}
	if newest != nil && newest.Session != t.ID && ws.Config.Restore.Expired(newest.Meta, ws.Now()) {
		newest = nil
	}
	w := t.Ledger.Work
	otherWork := !work.IsNamed(t.Session) && w.ID != "" && (newest != nil && newest.WorkID() != w.ID || newest == nil && w.Saved.Branch != w.Head)
	// A session that carried this one's state on knows which of it is finished.
	if otherWork || newest != nil && newest.Session != t.ID && newest.Parent == t.ID {
		t.Ledger.Work, t.Parent = ledger.Work{Head: w.Head}, ""
		t.Ledger.ContextFrom, t.Ledger.CriticalKeys, t.Ledger.Check = "", nil, nil
		if err := resetState(ws, t); err != nil {
			return err
		}
	}
	if newest != nil && (newest.Session != t.ID || otherWork) {
		TakeOver(ws, t, newest)
	}
	return nil
}
