package engine

import (
	"cmp"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/transcript"
)

// replaying folds a transcript into a session, with the returns in between.
type replaying struct {
	*Tracked
	engine *workspace.Workspace
}

// Apply implements transcript.Sink.
func (r replaying) Apply(event session.Event) {
	r.replayUntil(event.At)
	starts := r.State.Progress.Started.IsZero()
	if r.Tracked.Apply(event); starts && !r.State.Progress.Started.IsZero() {
		r.Ledger.Returns = r.returnsSince(r.State.Progress.Started)
	}
}

// RefoldWithout reads a session again as if one return had not been, which gives back what that dropped.
// If the transcript no longer holds the whole session, the state stays as it is.
func RefoldWithout(ws *workspace.Workspace, t *Tracked, undone time.Time) {
	state, was := *t.State, t.Ledger
	t.Restart()
	t.Ledger.Position, t.undone = transcript.Position{}, undone
	CatchUp(ws, t)
	if now := t.State.Progress; now.Prompts < state.Progress.Prompts || now.Started.IsZero() || t.Reading.Behind {
		*t.State, t.Ledger = state, was
	} else if now.Prompts == state.Progress.Prompts {
		t.Ledger.Closing, t.Ledger.Events = was.Closing, was.Events
	}
}

// returnsSince lists the returns in the session's work tree and route that have not been undone, oldest first.
func (r replaying) returnsSince(start time.Time) (returns []ledger.PastReturn) {
	metas, err := r.DB.Checkpoints(store.Filter{Tree: r.Tree, Route: r.Route, Since: start, Own: true})
	r.engine.Warn(err)
	undone := map[int64]bool{r.undone.UnixNano(): true}
	for _, meta := range metas {
		if meta.Trigger != checkpoint.TriggerRewind {
			continue
		}
		m, err := snapshots.ManifestOf(r.engine, meta.ID)
		r.engine.Warn(err)
		for _, one := range slices.Backward(m.Commands) {
			if one.IsReturn() && !undone[one.At.UnixNano()] {
				returns, undone[one.Undoes.UnixNano()] = append(returns, ledger.PastReturn{Checkpoint: meta.ID, At: one.At}), true
			}
		}
	}
	slices.Reverse(returns)
	return returns
}

// replayUntil applies the returns from before a moment.
func (r replaying) replayUntil(moment time.Time) {
	for len(r.Ledger.Returns) > 0 && r.Ledger.Returns[0].At.Before(moment) {
		next := r.Ledger.Returns[0]
		r.Ledger.Returns = r.Ledger.Returns[1:]
		m, err := snapshots.ManifestOf(r.engine, next.Checkpoint)
		r.engine.Warn(err)
		if i := slices.IndexFunc(m.Commands, func(one snapshots.Command) bool { return one.At.Equal(next.At) }); i >= 0 {
			r.replay(m.Commands[i], next.Checkpoint)
		}
	}
}

func (r replaying) replay(one snapshots.Command, holder string) {
	event := session.Return{Whole: one.Whole}
	if one.To != "" {
		to, _ := r.DB.Checkpoint(one.To)
		if to != nil && r.State.Progress.Updated.Before(to.Created) && to.Session != r.ID {
			return // All of this session's work was there already.
		}
		// If that checkpoint has been pruned, the rewind's own has what was left standing.
		own, _ := r.DB.Checkpoint(holder)
		event.To = cmp.Or(to, own)
	}
	for _, name := range one.Scopes[0].Paths {
		event.Paths = append(event.Paths, string(name))
	}
	r.State.Replay(event)
	r.Touch()
}
