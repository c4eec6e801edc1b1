package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/policy"
	"ckpt/internal/sys/wording"
)

const (
	background = "This is background from an earlier session. The user's next request wins."
	chosen     = "The user chose to continue this work, from an earlier session."
	lookUp     = "ckpt recall QUERY"
	// loadCall gets the whole of a checkpoint for an agent whose shell cannot reach the store.
	loadCall    = "workflow_checkpoint_load"
	maxPointers = 3
)

func briefReply(ws *workspace.Workspace, t *Tracked, o offer, pins []checkpoint.Item) (harness.Reply, error) {
	whose, notices := "this session", []string{o.drift, untaken(t)}
	budget := 0
	if o.chosen {
		whose, notices, budget = render.Owner(o.saved.Meta), slices.Insert(notices, 0, chosen), max(brief.FullBudget, ws.Config.Restore.Budget)
	} else if !o.own {
		whose, notices = render.Owner(o.saved.Meta), slices.Insert(notices, 0, background)
	}
	input := render.InputOf(ws, o.saved, whose, pins)
	input.Notices, input.Summarised = notices, o.compacted
	if agent, err := agents.Named(t.Agent); err == nil && agent.Traits().Sandboxed {
		input.More = loadCall
	}
	text, err := render.Inject(ws, input, budget)
	t.Ledger.Restores.Tokens += text.Tokens
	notice := fmt.Sprintf("ckpt: restored %s (%s, %s, %d tokens)", work.Quote(o.saved.Meta), o.saved.ID, wording.Age(ws.Now().Sub(o.saved.Created)), text.Tokens)
	return harness.Reply{Context: text.Text, Notice: notice}, err
}

// pointerReply gives one line in place of a brief. Pinned notes are given all the same.
func pointerReply(ws *workspace.Workspace, t *Tracked, o offer, pins []checkpoint.Item) (harness.Reply, error) {
	var reply harness.Reply
	if o.several != nil {
		reply = shortList(ws, o.several)
	} else if o.saved != nil {
		reply = pointer(ws, o.saved.Meta, o.withheld)
	}
	if len(pins) == 0 {
		return reply, nil
	}
	text, err := render.Inject(ws, brief.Input{Title: "Checkpoint (pinned notes only)", Notices: []string{reply.Context, untaken(t)}, Items: pins, More: lookUp}, 0)
	return harness.Reply{Context: text.Text, Notice: cmp.Or(reply.Notice, "ckpt: restored the pinned notes")}, err
}

// pointer names the work only to the user, since the session may well be for something else.
func pointer(ws *workspace.Workspace, saved checkpoint.Meta, withheld policy.Withheld) harness.Reply {
	available := fmt.Sprintf("checkpoint %s (%s, %s) is available.", saved.ID, render.Owner(saved), wording.Age(ws.Now().Sub(saved.Created)))
	if withheld != "" {
		available += " It was not restored because it " + string(withheld) + "."
	}
	return harness.Reply{
		Notice:  fmt.Sprintf("ckpt: %s: %s To go on with it, ask the agent to load it.", work.Quote(saved), available),
		Context: fmt.Sprintf("ckpt: %s To continue that work, call %s with that checkpointId and continue=true; to read it, run `ckpt show %s`.", available, loadCall, saved.ID),
	}
}

func shortList(ws *workspace.Workspace, several []policy.Piece) harness.Reply {
	var entries []string
	for _, c := range several {
		state := wording.Age(ws.Now().Sub(c.Created))
		if c.Running {
			state += ", still running"
		}
		entries = append(entries, fmt.Sprintf("%s (%s, %s)", work.Quote(c.Meta), c.ID, state))
	}
	list := fmt.Sprintf("ckpt: %d pieces of work are open here, so none was restored: %s.", len(several), strings.Join(entries, "; "))
	return harness.Reply{
		Notice:  list + " Tell the agent which to continue, or choose with `ckpt resume` before a start.",
		Context: list + " If the user wants to continue one, call " + loadCall + " with its checkpointId and continue=true.",
	}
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
