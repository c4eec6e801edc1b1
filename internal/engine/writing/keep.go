package writing

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/transcript"
)

// reply is the outcome of a call. The event has no items if that failed.
type reply struct {
	event session.Event
	used  int
	// before is the session, and stones what had been forgotten, when the call began.
	before *engine.Tracked
	stones []store.Tombstone
}

// keepWritten charges a session for a call and, unless it must be discarded, saves what was written.
func keepWritten(ws *workspace.Workspace, r reply) error {
	var discarded error
	var plain *checkpoint.Checkpoint
	t, err := engine.Update(ws, r.before.ID, r.before.Agent, func(t *engine.Tracked) (err error) {
		t.Ledger.Writing.Tokens += r.used
		if discarded, plain = r.outdated(t), nil; discarded != nil || r.event.Items == nil {
			return nil
		}
		engine.CatchUp(ws, t)
		idle := !t.Ledger.Marks.Unsaved(t.State.Progress)
		work := t.State.Progress.Work
		if t.Add(r.event); t.State.Progress.Work == work {
			discarded = errors.New("the session was rewound meanwhile")
			return nil
		}
		engine.Prepare(ws, t, checkpoint.TriggerWriter)
		if idle {
			plain, err = workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID}))
		}
		dateByWork(ws, t, plain)
		return err
	})
	if err != nil || discarded != nil {
		return cmp.Or(err, discarded)
	}
	if plain != nil {
		ws.Warn(errors.Join(snapshots.Share(ws, plain.ID, t.Pending.ID), handDown(ws, t, plain)))
	}
	return nil
}

// outdated says why a reply may hold what the user no longer wants kept, or is nil.
func (r reply) outdated(t *engine.Tracked) error {
	stones, err := t.DB.Tombstones(t.Project)
	switch {
	case err != nil:
		return err
	case !slices.Equal(stones, r.stones):
		return errors.New("something was forgotten meanwhile")
	case t.IsOff || len(t.OffTimes) != len(r.before.OffTimes):
		return errors.New("ckpt was turned off in the session meanwhile")
	}
	return nil
}

// dateByWork keeps a written checkpoint from making its work look newer than it is. If plain is not nil, it holds the same work.
func dateByWork(ws *workspace.Workspace, t *engine.Tracked, plain *checkpoint.Checkpoint) {
	saved := t.Pending
	switch {
	case plain != nil:
		saved.Created, saved.Code, saved.Workflow = plain.Created.Add(time.Millisecond), plain.Code, plain.Workflow
		if plain.Trigger.Explicit() {
			saved.Summary = plain.Summary
		}
	case !ws.IsLive(t.Session):
		saved.Created, saved.Code = t.Active.Add(time.Millisecond), nil
	default:
		return
	}
	saved.ID = checkpoint.NewID(saved.Created)
	t.Ledger.Latest, t.Ledger.Marks.SavedAt = saved.ID, saved.Created
}

// handDown gives a written checkpoint to the open sessions that inherited the plain one while it was being written.
func handDown(ws *workspace.Workspace, from *engine.Tracked, plain *checkpoint.Checkpoint) error {
	rows, err := ws.LiveWhere(store.SessionFilter{Tree: from.Tree})
	for _, row := range rows {
		if row.Parent != from.ID {
			continue
		}
		if heir, offErr := writerFor(ws, row); offErr == nil {
			_, heirErr := engine.Update(heir, row.ID, row.Agent, func(t *engine.Tracked) error { return inheritAgain(heir, t, plain, from.Pending) })
			err = errors.Join(err, heirErr)
		}
	}
	return err
}

// inheritAgain then reads the heir's transcript anew, since what the user has said may take back what is inherited.
// A fork has the history itself, and a transcript that was compacted may have lost its start.
func inheritAgain(ws *workspace.Workspace, t *engine.Tracked, plain, written *checkpoint.Checkpoint) error {
	engine.CatchUp(ws, t)
	provenance, progress := checkpoint.ProvenanceOf(plain.Meta), t.State.Progress
	holdsPlain := slices.ContainsFunc(t.State.ExternalItems(), func(h session.ExternalItem) bool { return h.Inherited && h.Provenance == provenance })
	_, readable := agents.Modified(t.Transcript)
	if !holdsPlain || t.IsOff || t.State.Parent != "" || progress.Compactions > 0 || progress.Prompts > 0 && !readable {
		return nil
	}
	own := t.Ledger
	inherit := func() {
		t.Inherit(written)
		t.Ledger.ContextFrom, t.Ledger.CriticalKeys = own.ContextFrom, own.CriticalKeys
	}
	if progress.Prompts == 0 {
		engine.WithoutWork(ws, t, inherit)
		return nil
	}
	inherit()
	t.Restart()
	t.Ledger.Position = transcript.Position{}
	engine.CatchUp(ws, t)
	if t.State.Progress.Prompts == progress.Prompts {
		t.Ledger.Closing = own.Closing
	}
	return nil
}
