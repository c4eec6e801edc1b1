package main

import (
	"errors"
	"fmt"
	"slices"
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

// callTime is how long a call is taken to last, and leavingTime how soon after its last event a session ends.
const callTime, leavingTime = 15 * time.Second, time.Minute

// replay stands for the hooks and the watcher of one session. Every call succeeds, and there is no daily cap.
type replay struct {
	overhead      int
	state         session.State
	writing       policy.Writing
	active, ended time.Time
	// reply is that of the call that is running, if there is one.
	reply *session.Event
	// These hold the age of the written brief at each such moment, before the call that the moment itself starts.
	atCompactions, atPrompts, atEnd []age
	err                             error
}

// age is how far a written brief is behind: in turns that it lacks all or a part of, and in messages.
type age struct{ turns, messages int }

// Apply makes the calls that fell due before an event.
func (r *replay) Apply(e session.Event) {
	now := r.active
	if e.At.After(now) {
		now = e.At
	}
	startsTurn := e.Kind == session.Prompt && !e.Queued
	if startsTurn { // A hook would have reported the end of the turn before it.
		r.state.Apply(session.Event{Kind: session.TurnEnd, Outcome: session.Succeeded})
	}
	r.runUntil(now)
	switch {
	case startsTurn && r.state.Turn.Number > 0:
		r.atPrompts = append(r.atPrompts, r.age())
	case e.Kind == session.Compaction:
		r.atCompactions = append(r.atCompactions, r.age())
		r.writing.Compacting = r.state.Mark().Order
	}
	r.state.Apply(e)
	if e.Kind != session.Setting && e.Kind != session.Unknown {
		r.active = now
	}
}

// Restart implements transcript.Sink.
func (r *replay) Restart() { *r = replay{overhead: r.overhead} }

func (r *replay) end() {
	r.state.Apply(session.Event{Kind: session.TurnEnd, Outcome: session.Succeeded})
	r.runUntil(r.active.Add(leavingTime))
	r.atEnd, r.ended = []age{r.age()}, r.active.Add(leavingTime)
	r.runUntil(r.ended.Add(callTime))
}

func (r *replay) age() age {
	written := r.state.Handoff().Order
	for _, m := range r.state.Messages {
		if m.Order > written && m.Kind != checkpoint.KindSummary {
			return age{r.state.Turn.Number - m.Turn + 1, r.state.Mark().Order - written}
		}
	}
	return age{}
}

func (r *replay) runUntil(until time.Time) {
	for r.finishCall(until) {
		if !r.startCall(until) {
			return
		}
	}
}

// finishCall reports whether no call is running by then.
func (r *replay) finishCall(until time.Time) bool {
	if r.reply != nil && !r.writing.At.Add(callTime).After(until) {
		r.state.Apply(*r.reply)
		r.reply = nil
	}
	return r.reply == nil
}

func (r *replay) startCall(until time.Time) bool {
	settings := config.Default()
	settings.Writer.Enabled = true
	candidate := policy.Candidate{State: &r.state, Writing: r.writing, Active: r.active, Ended: r.ended, Interval: settings.Triggers.TokenInterval}
	at := settings.Writer.Due(candidate, slices.MaxFunc([]time.Time{r.active, r.ended, r.writing.At.Add(callTime)}, time.Time.Compare))
	if at.IsZero() || at.After(until) {
		return false
	}
	prompt, err := writer.Prompt(&r.state, brief.Tree{Root: r.state.Dir}, settings.Layers, settings.Restore.Budget)
	r.err = errors.Join(r.err, err)
	r.writing.Begin(&r.state, at)
	r.writing.Tokens += tokens.Count(prompt) + r.overhead + oneshot.ReplyTokens
	r.reply = &session.Event{Kind: session.Condensed, Through: r.state.Mark(), Items: filler()}
	return true
}

// filler has the size of a reply, which the next prompt repeats.
func filler() (items []checkpoint.Item) {
	for size := 0; size < oneshot.ReplyTokens; {
		text := fmt.Sprintf("Filler number %d stands for one line that the writer gave", size)
		items = append(items, checkpoint.Item{Section: checkpoint.Decisions, Kind: checkpoint.KindHandoff, Text: text})
		size += tokens.Count(text)
	}
	return items
}
