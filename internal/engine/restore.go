package engine

import (
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// offer is what a starting session is to be told about. With no checkpoint it gets only its pins.
type offer struct {
	saved *checkpoint.Checkpoint
	// own says that the checkpoint is of this very conversation, not background from another.
	own bool
	// compacted says that the agent has just been given its client's summary.
	compacted bool
	withheld  policy.Withheld
	drift     string
}

func (t *tracked) reopen(now time.Time) {
	t.Active, t.Ended, t.EndCause = now, time.Time{}, ""
}

// start answers a SessionStart, once however often it is delivered.
func (e *Engine) start(t *tracked, signal harness.Signal) (harness.Reply, error) {
	given := &t.ledger.Restores
	if given.Cause == signal.Cause && given.Events == t.ledger.Events {
		return harness.Reply{}, nil
	}
	given.Cause, given.Events = signal.Cause, t.ledger.Events
	o, err := e.choose(t, signal)
	if err != nil {
		return harness.Reply{}, err
	}
	t.reopen(e.Now())
	if signal.Cause == harness.Compact {
		// Some clients write the compaction's boundary only after this hook.
		given.Compactions++
		o.compacted = true
	}
	reply, err := e.give(t, o)
	if given.Pending = (harness.Reply{}); !signal.CanInject {
		given.Pending, reply = reply, harness.Reply{}
	}
	return reply, err
}

// beforeRequest restores in a client that had no way to take the brief when it was due.
func (e *Engine) beforeRequest(t *tracked, signal harness.Signal) (harness.Reply, error) {
	given := &t.ledger.Restores
	switch {
	case !signal.CanInject:
	case t.state.Progress.Compactions > given.Compactions:
		given.Pending = harness.Reply{}
		o, err := e.ownOffer(t)
		if err != nil {
			return harness.Reply{}, err
		}
		o.compacted = true
		return e.give(t, o)
	case given.Pending != harness.Reply{}:
		reply := given.Pending
		given.Pending = harness.Reply{}
		return reply, nil
	}
	return harness.Reply{}, e.saveIfDue(t, "")
}

// choose finds what a session should be given: its own state, else its lineage's, else the newest here.
func (e *Engine) choose(t *tracked, signal harness.Signal) (offer, error) {
	worked := t.state.Progress.Prompts > 0 || t.ledger.Latest != ""
	switch {
	case signal.Cause == harness.Resume && t.Version != 0:
		return e.resume(t)
	case signal.Cause == harness.Fork, signal.Cause == harness.Resume:
		return e.branch(t, signal, worked)
	case signal.Cause == harness.Compact, worked && t.Version != 0:
		return e.ownOffer(t)
	case signal.Cause == harness.Clear:
		return e.afterClear(t, signal)
	}
	return e.newStart(t)
}

// ownOffer saves the session if it has changed, and offers it its own state.
func (e *Engine) ownOffer(t *tracked) (offer, error) {
	if t.ledger.Marks.Unsaved(t.state.Progress) {
		if err := e.saveIfDue(t, checkpoint.TriggerRestore); err != nil || t.saved != nil {
			return offer{saved: t.saved, own: true}, err
		}
	}
	items := e.standing(t)
	if len(items) == 0 {
		return offer{}, nil
	}
	latest, err := t.db.Checkpoints(store.Filter{Session: t.ID, Limit: 1})
	if err != nil {
		return offer{}, err
	}
	if len(latest) == 0 {
		e.save(t, checkpoint.TriggerRestore)
		return offer{saved: t.saved, own: true}, nil
	}
	saved := &checkpoint.Checkpoint{Meta: latest[0], Items: items, ContextFrom: t.ledger.ContextFrom, CriticalKeys: t.ledger.CriticalKeys}
	return offer{saved: saved, own: true}, nil
}

// resume gives a resumed session its brief only if its conversation lacks something: it was
// compacted or killed, something was saved to it from outside, or the code has moved.
func (e *Engine) resume(t *tracked) (offer, error) {
	last, err := optional(t.db.Latest(store.Filter{Session: t.ID}))
	if err != nil {
		return offer{}, err
	}
	drift, moved := "", false
	if last != nil {
		drift, moved = e.drift(last)
		e.report(e.takeLaterSaves(t, last))
	}
	given := t.ledger.Restores
	compacted := t.state.Progress.Compactions > given.Compactions
	lost := t.Ended.IsZero() || len(t.read.Files) == 0
	if !compacted && !lost && !given.Missed && !moved {
		return offer{}, nil
	}
	o, err := e.ownOffer(t)
	o.drift = drift
	return o, err
}

// takeLaterSaves gives a resumed session what was saved by hand on top of its last checkpoint while
// it was away. Its next checkpoint would otherwise be the route's newest, and lack that.
func (e *Engine) takeLaterSaves(t *tracked, last *checkpoint.Checkpoint) error {
	route, err := e.manual(t.db, store.Filter{AgentID: t.AgentID, Since: last.Created})
	if err != nil || route.Parent != t.ID {
		return err
	}
	later, err := optional(t.db.Latest(store.Filter{Session: route.ID}))
	if later == nil || !later.Created.After(last.Created) {
		return err
	}
	if added := addedSince(later, last); len(added) > 0 {
		t.apply(session.Event{Kind: session.Written, At: later.Created, Items: added})
		t.ledger.Restores.Missed = true
	}
	return nil
}

// give turns an offer into the hook's reply, as the mode allows.
func (e *Engine) give(t *tracked, o offer) (harness.Reply, error) {
	given := &t.ledger.Restores
	given.Compactions, given.Missed = max(given.Compactions, t.state.Progress.Compactions), false
	if e.Config.Restore.Mode == policy.Off {
		return harness.Reply{}, nil
	}
	pins, err := e.pins(t.Project)
	if err != nil {
		return harness.Reply{}, err
	}
	if o.saved != nil && o.withheld == "" && e.Config.Restore.Mode == policy.Inject {
		return e.briefReply(t, o, pins)
	}
	reply, err := e.pointerReply(t, o, pins)
	given.Tokens += brief.Tokens(reply.Context)
	return reply, err
}
