package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/work"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/sys/wording"
)

const (
	background  = "This is background from an earlier session. The user's next request wins."
	chosen      = "The user chose to continue this work, from an earlier session."
	lookUp      = "ckpt recall QUERY"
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
	saved := *o.saved
	if o.over {
		saved.Items = rules.PastTheTask(saved.Items)
	}
	input := render.InputOf(ws, &saved, whose, pins)
	input.Notices, input.Summarised = notices, o.compacted
	if agent, err := agents.Named(t.Agent); err == nil && agent.Traits().Sandboxed {
		input.More = render.LoadCall
	}
	text, err := render.Inject(ws, input, budget)
	t.Ledger.Restores.Tokens += text.Tokens
	notice := fmt.Sprintf("ckpt: restored %s (%s, %s, %d tokens)", work.Quote(o.saved.Meta), o.saved.ID, wording.Age(ws.Now().Sub(o.saved.Created)), text.Tokens)
	if o.others > 0 {
		notice += ". Older work is open here too: `ckpt resume` lists it."
	}
	return harness.Reply{Context: text.Text, Notice: notice}, err
}

// pointerReply gives one line in place of a brief. Pinned notes are given all the same.
func pointerReply(ws *workspace.Workspace, t *Tracked, o offer, pins []checkpoint.Item) (harness.Reply, error) {
	var reply harness.Reply
	if o.several != nil {
		reply = render.ShortList(ws, o.several)
	} else if o.saved != nil {
		reply = render.Pointer(ws, o.saved.Meta, o.withheld)
	}
	if len(pins) == 0 {
		return reply, nil
	}
	text, err := render.Inject(ws, brief.Input{Title: "Checkpoint (pinned notes only)", Notices: []string{reply.Context, untaken(t)}, Items: pins, More: lookUp}, 0)
	return harness.Reply{Context: text.Text, Notice: cmp.Or(reply.Notice, "ckpt: restored your pins and standing rules. See `ckpt rules`.")}, err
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
