package engine

import (
	"cmp"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/transcript"
)

// No transcript tells of a rewind or an undo. When one is read from its start, those that the snapshots'
// manifests record are applied again, each at its time.

// pastReturn names a rewind or an undo in a checkpoint's manifest.
type pastReturn struct {
	Checkpoint string    `json:"checkpoint"`
	At         time.Time `json:"at"`
}

// replaying folds a transcript into a session, with the returns in between.
type replaying struct {
	*tracked
	engine *Engine
}

// Apply implements transcript.Sink.
func (r replaying) Apply(event session.Event) {
	r.replayUntil(event.At)
	starts := r.state.Progress.Started.IsZero()
	if r.tracked.Apply(event); starts && !r.state.Progress.Started.IsZero() {
		r.ledger.Returns = r.returnsSince(r.state.Progress.Started)
	}
}

// refoldWithout reads a session again as if one return had not been, which gives back what that dropped.
// If the transcript no longer holds the whole session, the state stays as it is.
func (e *Engine) refoldWithout(t *tracked, undone time.Time) {
	state, was := *t.state, t.ledger
	t.Restart()
	t.ledger.Position, t.undone = transcript.Position{}, undone
	e.catchUp(t)
	if now := t.state.Progress; now.Prompts < state.Progress.Prompts || now.Started.IsZero() || t.read.Behind {
		*t.state, t.ledger = state, was
	} else if now.Prompts == state.Progress.Prompts {
		t.ledger.Closing, t.ledger.Events = was.Closing, was.Events
	}
}

// returnsSince lists the returns in the session's work tree and route that have not been undone, oldest first.
func (r replaying) returnsSince(start time.Time) (returns []pastReturn) {
	metas, err := r.db.Checkpoints(store.Filter{Tree: r.Tree, Route: r.Route, Since: start, Own: true})
	r.engine.report(err)
	undone := map[int64]bool{r.undone.UnixNano(): true}
	for _, meta := range metas {
		if meta.Trigger != checkpoint.TriggerRewind {
			continue
		}
		m, err := r.engine.manifestOf(meta.ID)
		r.engine.report(err)
		for _, one := range slices.Backward(m.Commands) {
			if one.IsReturn() && !undone[one.At.UnixNano()] {
				returns, undone[one.Undoes.UnixNano()] = append(returns, pastReturn{meta.ID, one.At}), true
			}
		}
	}
	slices.Reverse(returns)
	return returns
}

// replayUntil applies the returns from before a moment.
func (r replaying) replayUntil(moment time.Time) {
	for len(r.ledger.Returns) > 0 && r.ledger.Returns[0].At.Before(moment) {
		next := r.ledger.Returns[0]
		r.ledger.Returns = r.ledger.Returns[1:]
		m, err := r.engine.manifestOf(next.Checkpoint)
		r.engine.report(err)
		if i := slices.IndexFunc(m.Commands, func(one command) bool { return one.At.Equal(next.At) }); i >= 0 {
			r.replay(m.Commands[i], next.Checkpoint)
		}
	}
}

func (r replaying) replay(one command, holder string) {
	event := session.Return{Whole: one.Whole}
	if one.To != "" {
		to, _ := r.db.Checkpoint(one.To)
		if to != nil && r.state.Progress.Updated.Before(to.Created) && to.Session != r.ID {
			return // All of this session's work was there already.
		}
		// If that checkpoint has been pruned, the rewind's own has what was left standing.
		own, _ := r.db.Checkpoint(holder)
		event.To = cmp.Or(to, own)
	}
	for _, name := range one.Scopes[0].Paths {
		event.Paths = append(event.Paths, string(name))
	}
	r.state.Replay(event)
	r.touch()
}
