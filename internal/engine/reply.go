package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/sys/wording"
)

const (
	background = "This is background from an earlier session. The user's next request wins."
	lookUp     = "ckpt recall QUERY"
	// loadCall gets the whole of a checkpoint for an agent whose shell cannot reach the store.
	loadCall    = "workflow_checkpoint_load"
	maxPointers = 3
)

func briefReply(ws *workspace.Workspace, t *Tracked, o offer, pins []checkpoint.Item) (harness.Reply, error) {
	whose, notices := "this session", []string{o.drift, untaken(t)}
	if !o.own {
		whose, notices = render.Owner(o.saved.Meta), slices.Insert(notices, 0, background)
	}
	input := render.InputOf(ws, o.saved, whose, pins)
	input.Notices, input.Summarised = notices, o.compacted
	if agent, err := agents.Named(t.Agent); err == nil && agent.Traits().Sandboxed {
		input.More = loadCall
	}
	text, err := render.Inject(ws, input)
	t.Ledger.Restores.Tokens += text.Tokens
	notice := fmt.Sprintf("ckpt: restored %s (%s, %d tokens)", o.saved.ID, wording.Age(ws.Now().Sub(o.saved.Created)), text.Tokens)
	return harness.Reply{Context: text.Text, Notice: notice}, err
}

// pointerReply gives one line in place of a brief. Pinned notes are given all the same.
func pointerReply(ws *workspace.Workspace, t *Tracked, o offer, pins []checkpoint.Item) (harness.Reply, error) {
	var reply harness.Reply
	if saved := o.saved; saved != nil {
		why := ""
		if o.withheld != "" {
			why = " It was not restored because it " + string(o.withheld) + "."
		}
		reply.Notice = fmt.Sprintf("ckpt: checkpoint %s (%s, %s) is available.%s", saved.ID, render.Owner(saved.Meta), wording.Age(ws.Now().Sub(saved.Created)), why)
		reply.Context = fmt.Sprintf("%s To continue that work, call workflow_checkpoint_load with that checkpointId or run `ckpt show %s`.", reply.Notice, saved.ID)
	}
	if len(pins) == 0 {
		return reply, nil
	}
	text, err := render.Inject(ws, brief.Input{Title: "Checkpoint (pinned notes only)", Notices: []string{reply.Context, untaken(t)}, Items: pins, More: lookUp})
	return harness.Reply{Context: text.Text, Notice: cmp.Or(reply.Notice, "ckpt: restored the pinned notes")}, err
}

// untaken points to the project's files that were there before this lineage began.
func untaken(t *Tracked) string {
	if t.Ledger.Notes == nil {
		return ""
	}
	paths := t.Ledger.Notes.Unread()
	if len(paths) == 0 {
		return ""
	}
	return "Older notes, not read: " + strings.Join(paths[:min(len(paths), maxPointers)], ", ")
}
