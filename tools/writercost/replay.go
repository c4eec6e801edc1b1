package main

import (
	"errors"
	"fmt"
	"time"

	"ckpt/config"
	"ckpt/internal/brief"
	"ckpt/internal/brief/tokens"
	"ckpt/internal/brief/writer"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/oneshot"
	"ckpt/internal/policy"
	"ckpt/internal/session"
)

// replay stands for the hooks and the watcher of one session. Every call succeeds at once, and there is no daily cap.
type replay struct {
	overhead      int
	state         session.State
	writing       policy.Writing
	active, ended time.Time
	err           error
}

// Apply makes the call that fell due before an event, if there is one.
func (r *replay) Apply(e session.Event) {
	now := r.active
	if e.At.After(now) {
		now = e.At
	}
	if e.Kind == session.Prompt && !e.Queued { // A hook would have reported the end of the turn before it.
		r.state.Apply(session.Event{Kind: session.TurnEnd, Outcome: session.Succeeded})
	}
	if e.Kind == session.Compaction {
		r.writing.Compacting = r.state.Mark().Order
	}
	r.writeIfDue(now)
	r.state.Apply(e)
	if e.Kind != session.Setting && e.Kind != session.Unknown {
		r.active = now
	}
}

// Restart implements transcript.Sink.
func (r *replay) Restart() { *r = replay{overhead: r.overhead} }

func (r *replay) end() {
	r.ended = r.active.Add(time.Second)
	r.writeIfDue(r.ended)
}

func (r *replay) writeIfDue(until time.Time) {
	settings := config.Default()
	settings.Writer.Enabled = true
	candidate := policy.Candidate{State: &r.state, Writing: r.writing, Active: r.active, Ended: r.ended, Interval: settings.Triggers.TokenInterval}
	at := settings.Writer.Due(candidate, r.active)
	if at.IsZero() || at.After(until) {
		return
	}
	prompt, err := writer.Prompt(&r.state, brief.Tree{Root: r.state.Dir}, settings.Layers, settings.Restore.Budget)
	r.err = errors.Join(r.err, err)
	r.writing.Begin(&r.state, at)
	r.writing.Tokens += tokens.Count(prompt) + r.overhead + oneshot.ReplyTokens
	r.state.Apply(session.Event{Kind: session.Condensed, Through: r.state.Mark(), Items: filler()})
}

// filler has the size of a reply, which the next prompt repeats.
func filler() (items []checkpoint.Item) {
	for size := 0; size < oneshot.ReplyTokens; {
		text := fmt.Sprintf("Filler number %d stands for one line that the writer gave", size)
		items = append(items, checkpoint.Item{Section: checkpoint.Decisions, Kind: checkpoint.KindWritten, Text: text})
		size += tokens.Count(text)
	}
	return items
}
