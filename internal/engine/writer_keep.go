package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/transcript"
)

// reply is the outcome of a call. The event has no items if that failed.
type reply struct {
	event session.Event
	used  int
	// before is the session, and stones what had been forgotten, when the call began.
	before *tracked
	stones []store.Tombstone
}

// keepWritten charges a session for a call and, unless it must be discarded, saves what was written.
func (e *Engine) keepWritten(r reply) error {
	var discarded error
	var plain *checkpoint.Checkpoint
	t, err := e.update(r.before.ID, r.before.Agent, func(t *tracked) (err error) {
		t.ledger.Writing.Tokens += r.used
		if discarded, plain = r.outdated(t), nil; discarded != nil || r.event.Items == nil {
			return nil
		}
		e.catchUp(t)
		idle := !t.ledger.Marks.Unsaved(t.state.Progress)
		work := t.state.Progress.Work
		if t.apply(r.event); t.state.Progress.Work == work {
			discarded = errors.New("the session was rewound meanwhile")
			return nil
		}
		e.save(t, checkpoint.TriggerWriter)
		if idle {
			plain, err = optional(t.db.Latest(store.Filter{Session: t.ID}))
		}
		e.dateByWork(t, plain)
		return err
	})
	if err != nil || discarded != nil {
		return cmp.Or(err, discarded)
	}
	if plain != nil {
		e.report(errors.Join(e.shareSnapshot(plain.ID, t.saved.ID), e.handDown(t, plain)))
	}
	return nil
}

// outdated says why a reply may hold what the user no longer wants kept, or is nil.
func (r reply) outdated(t *tracked) error {
	stones, err := t.db.Tombstones(t.Project)
	switch {
	case err != nil:
		return err
	case !slices.Equal(stones, r.stones):
		return errors.New("something was forgotten meanwhile")
	case t.off || len(t.unheard) != len(r.before.unheard):
		return errors.New("ckpt was turned off in the session meanwhile")
	}
	return nil
}

// dateByWork keeps a written checkpoint from making its work look newer than it is. If plain is not nil, it holds the same work.
func (e *Engine) dateByWork(t *tracked, plain *checkpoint.Checkpoint) {
	saved := t.saved
	switch {
	case plain != nil:
		saved.Created, saved.Code, saved.Workflow = plain.Created.Add(time.Millisecond), plain.Code, plain.Workflow
		if plain.Trigger.Explicit() {
			saved.Summary = plain.Summary
		}
	case !e.live(t.Session):
		saved.Created, saved.Code = t.Active.Add(time.Millisecond), nil
	default:
		return
	}
	saved.ID = checkpoint.NewID(saved.Created)
	t.ledger.Latest, t.ledger.Marks.SavedAt = saved.ID, saved.Created
}

// shareSnapshot gives a checkpoint the files of another that holds the same work.
func (e *Engine) shareSnapshot(from, to string) error {
	source, err := e.manifestOf(from)
	if err != nil || source.Tree == "" {
		return err
	}
	source.Commands = nil
	return e.updateManifest(to, func(m *manifest) { *m = source })
}

// handDown gives a written checkpoint to the open sessions that inherited the plain one while it was being written.
func (e *Engine) handDown(from *tracked, plain *checkpoint.Checkpoint) error {
	rows, err := e.liveSessions(store.SessionFilter{Tree: from.Tree})
	for _, row := range rows {
		if row.Parent != from.ID {
			continue
		}
		if heir, offErr := e.writerFor(row); offErr == nil {
			_, heirErr := heir.update(row.ID, row.Agent, func(t *tracked) error { return heir.inheritAgain(t, plain, from.saved) })
			err = errors.Join(err, heirErr)
		}
	}
	return err
}

// inheritAgain then reads the heir's transcript anew, since what the user has said may take back what is inherited.
// A fork has the history itself, and a transcript that was compacted may have lost its start.
func (e *Engine) inheritAgain(t *tracked, plain, written *checkpoint.Checkpoint) error {
	e.catchUp(t)
	giver, progress := checkpoint.GiverOf(plain.Meta), t.state.Progress
	holdsPlain := slices.ContainsFunc(t.state.Held(), func(h session.Held) bool { return h.Inherited && h.Giver == giver })
	if !holdsPlain || t.off || t.state.Parent != "" || progress.Compactions > 0 || progress.Prompts > 0 && !disk.Exists(t.Transcript) {
		return nil
	}
	own := t.ledger
	inherit := func() {
		t.inherit(written)
		t.ledger.ContextFrom, t.ledger.CriticalKeys = own.ContextFrom, own.CriticalKeys
	}
	if progress.Prompts == 0 {
		e.withoutWork(t, inherit)
		return nil
	}
	inherit()
	t.Restart()
	t.ledger.Position = transcript.Position{}
	e.catchUp(t)
	if t.state.Progress.Prompts == progress.Prompts {
		t.ledger.Closing = own.Closing
	}
	return nil
}
