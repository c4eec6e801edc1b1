package engine

import (
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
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
	// chosen says that the user has asked for this work, with `ckpt resume`.
	chosen bool
	// over says that the work has probably ended or been left, so the rules that were given just for it are left out.
	over     bool
	withheld policy.Withheld
	// several is the work that could be meant, if that is more than one piece.
	several []policy.Piece
	// others counts the open work on the branch that was passed over.
	others int
	drift  string
}

func (t *Tracked) reopen(now time.Time) {
	t.Active, t.Ended, t.EndCause = now, time.Time{}, ""
}

// start answers a SessionStart, once however often it is delivered.
func start(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (harness.Reply, error) {
	given := &t.Ledger.Restores
	if given.Cause == signal.Cause && given.Events == t.Ledger.Events {
		return harness.Reply{}, nil
	}
	given.Cause, given.Events = signal.Cause, t.Ledger.Events
	t.code = snapshots.LookAt(ws)
	defer t.code.Close()
	o, err := choose(ws, t, signal)
	if err != nil {
		return harness.Reply{}, err
	}
	if t.reopen(ws.Now()); t.Version == 0 {
		t.Started = t.Active // What it has just saved for other sessions was done before it.
	}
	if signal.Cause == harness.Compact {
		// Some clients write the compaction's boundary only after this hook.
		given.Compactions++
		o.compacted = true
	}
	reply, err := give(ws, t, o)
	if given.Pending = (harness.Reply{}); !signal.CanInject {
		given.Pending, reply = reply, harness.Reply{}
	}
	return reply, err
}

// beforeRequest restores in a client that had no way to take the brief when it was due.
func beforeRequest(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (harness.Reply, error) {
	given := &t.Ledger.Restores
	switch {
	case !signal.CanInject:
	case t.State.Progress.Compactions > given.Compactions:
		given.Pending = harness.Reply{}
		o, err := ownOffer(ws, t)
		if err != nil {
			return harness.Reply{}, err
		}
		o.compacted = true
		return give(ws, t, o)
	case given.Pending != harness.Reply{}:
		reply := given.Pending
		given.Pending = harness.Reply{}
		return reply, nil
	}
	return harness.Reply{}, saveIfDue(ws, t, "")
}

// choose finds what a session should be given: its own state, else its lineage's, else that of a new start.
func choose(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (offer, error) {
	worked := t.State.Progress.Prompts > 0 || t.Ledger.Latest != ""
	switch {
	case signal.Cause == harness.Resume && t.Version != 0:
		return resume(ws, t)
	case signal.Cause == harness.Fork, signal.Cause == harness.Resume:
		return branch(ws, t, signal, worked)
	case signal.Cause == harness.Compact, worked && t.Version != 0:
		return ownOffer(ws, t)
	case signal.Cause == harness.Clear:
		return afterClear(ws, t, signal)
	}
	return newStart(ws, t)
}

// ownOffer saves the session if it has changed, and offers it its own state.
func ownOffer(ws *workspace.Workspace, t *Tracked) (offer, error) {
	if t.Ledger.Marks.Unsaved(t.State.Progress) {
		if err := saveIfDue(ws, t, checkpoint.TriggerRestore); err != nil || t.Pending != nil {
			return offer{saved: t.Pending, own: true}, err
		}
	}
	items := Standing(ws, t)
	if len(items) == 0 {
		return offer{}, nil
	}
	latest, err := t.DB.Checkpoints(store.Filter{Session: t.ID, Limit: 1})
	if err != nil {
		return offer{}, err
	}
	if len(latest) == 0 {
		Prepare(ws, t, checkpoint.TriggerRestore)
		return offer{saved: t.Pending, own: true}, nil
	}
	saved := &checkpoint.Checkpoint{Meta: latest[0], Items: items}
	saved.ContextFrom, saved.CriticalKeys = t.context()
	return offer{saved: saved, own: true}, nil
}

// resume gives a resumed session its brief only if its conversation lacks something: it was
// compacted or killed, something was saved to it from outside, or the code has moved.
func resume(ws *workspace.Workspace, t *Tracked) (offer, error) {
	last, err := workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID}))
	if err != nil {
		return offer{}, err
	}
	drift, moved := "", false
	if last != nil {
		drift, moved = t.code.Drift(last)
		ws.Warn(takeLaterSaves(ws, t, last))
	}
	given := t.Ledger.Restores
	compacted := t.State.Progress.Compactions > given.Compactions
	lost := t.Ended.IsZero() || len(t.Reading.Files) == 0
	if !compacted && !lost && !given.Missed && !moved {
		return offer{}, nil
	}
	o, err := ownOffer(ws, t)
	o.drift = drift
	return o, err
}

// takeLaterSaves gives a resumed session what was saved by hand on top of its last checkpoint while
// it was away. Its next checkpoint would otherwise be the route's newest, and lack that.
func takeLaterSaves(ws *workspace.Workspace, t *Tracked, last *checkpoint.Checkpoint) error {
	route, err := caller.Manual(ws, t.DB, store.Filter{AgentID: t.AgentID, Since: last.Created})
	if err != nil || route.Parent != t.ID {
		return err
	}
	later, err := workspace.Optional(t.DB.Latest(store.Filter{Session: route.ID}))
	if later == nil || !later.Created.After(last.Created) {
		return err
	}
	if added := addedSince(later, last); len(added) > 0 {
		t.Add(session.Event{Kind: session.Noted, At: later.Created, Items: added})
		t.Ledger.Restores.Missed = true
	}
	return nil
}

// give turns an offer into the hook's reply, as the mode allows.
func give(ws *workspace.Workspace, t *Tracked, o offer) (harness.Reply, error) {
	given := &t.Ledger.Restores
	given.Compactions, given.Missed = max(given.Compactions, t.State.Progress.Compactions), false
	if o.saved != nil && !o.own {
		given.Offered = o.saved.ID
	}
	if ws.Config.Restore.Mode == policy.Off && !o.chosen {
		return harness.Reply{}, nil
	}
	pins, err := render.Pins(ws, t.Project)
	if err != nil {
		return harness.Reply{}, err
	}
	if o.saved != nil && o.withheld == "" && (ws.Config.Restore.Mode == policy.Inject || o.chosen) {
		return briefReply(ws, t, o, pins)
	}
	reply, err := pointerReply(ws, t, o, pins)
	given.Tokens += brief.Tokens(reply.Context)
	return reply, err
}
