package render

import (
	"errors"
	"slices"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
)

// RuleBook returns the rules and pins that briefs give here, with those of the latest work on this branch or route.
func RuleBook(ws *workspace.Workspace) (*rules.Book, error) {
	saved, err := ws.Find("")
	if errors.Is(err, workspace.ErrNothingSaved) {
		saved, err = nil, nil
	}
	code := snapshots.LookAt(ws)
	defer code.Close()
	if saved != nil {
		work.NoteCommit(ws, ws.Opened(), code, saved)
	}
	if branch := work.Branch(ws); err == nil && ws.Place.Route == checkpoint.DefaultRoute && branch != "" &&
		(saved == nil || saved.Work.Branch != "" && saved.Work.Branch != branch) {
		var pieces []checkpoint.Meta
		if pieces, err = work.OnBranch(ws, ws.Opened(), branch); len(pieces) > 0 {
			saved, err = work.Load(ws.Opened(), pieces[0])
		} else {
			saved = nil
		}
	}
	if err != nil {
		return nil, err
	} else if saved == nil || saved.Foreign() {
		return rules.Open(ws, "", nil)
	}
	// An open session keeps its task's rules until it turns to other work.
	if row, _ := ws.Opened().Session(saved.Session); work.Name(saved.Meta) == "" && !ws.IsLive(row) && work.IsOver(ws, ws.Opened(), code, saved) {
		saved.Items = rules.PastTheTask(saved.Items)
	}
	return rules.Open(ws, saved.Session, slices.Concat(ContextPins(ws, saved), saved.Items))
}

// RulesOnly returns a subagent's brief: the pins, the wider rules, those among a session's items, and its cautions as quotations.
// It is empty if there are none, and has nothing of the work, which the subagent's parent describes.
func RulesOnly(ws *workspace.Workspace, project string, items []checkpoint.Item, cautions []string) (string, error) {
	notes, err := rules.Of(ws, project)
	items = slices.DeleteFunc(slices.Clone(items), func(item checkpoint.Item) bool { return item.Section != checkpoint.Rules && !item.Pinned })
	for i, text := range cautions {
		items = append(items, checkpoint.Item{Section: checkpoint.Conversation, Kind: checkpoint.KindPrompt, Origin: checkpoint.FromUser, Text: text, Order: i + 1})
	}
	// With no work to share it with, the whole budget is for the rules.
	if items = slices.Concat(notes.Items(2*ws.Config.Restore.Budget), notes.Prune(items)); len(items) == 0 {
		return "", err
	}
	text, renderErr := Inject(ws, brief.Input{
		Title: "Checkpoint (rules only)", Notices: []string{"The user's rules hold for your part of the work too."}, Items: items, More: "ckpt rules",
	}, 0)
	return text.Text, errors.Join(err, renderErr)
}
