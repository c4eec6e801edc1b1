package engine

import (
	"cmp"
	"errors"
	"time"

	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// forgetting keeps what was forgotten out of a session that is being read.
type forgetting struct {
	// last is when the project last forgot anything, and now the time, as the session was loaded.
	last, now time.Time
	// loaded has all that was forgotten from a time on.
	loaded *forget.Set
	from   time.Time
	err    error
}

// Aside returns a session with an empty state, which is never stored. A transcript that is read into it loses
// what was forgotten, and what lies in the times off.
func Aside(ws *workspace.Workspace, db *store.Store, row store.Session, off ledger.OffTimes) (t *Tracked, err error) {
	t = &Tracked{Session: row, DB: db, OffTimes: off, forgetting: forgetting{now: ws.Now()}}
	t.forgetting.last, err = db.LastForgotten(row.Project)
	return t, errors.Join(err, resetState(ws, t))
}

// Unclean returns the failure, if there was one, after which the state may hold something that was forgotten.
func (t *Tracked) Unclean() error { return t.forgetting.err }

// forgottenFrom returns the lines that text from a given time must not hold. The user's words count as said
// anew after a forgetting. An agent's do not if it may be repeating what it heard before.
func (t *Tracked) forgottenFrom(said time.Time, byUser bool) forget.Set {
	f, since := &t.forgetting, said
	for _, start := range []time.Time{t.Started, t.State.Progress.Started} {
		if !byUser && !start.IsZero() && start.Before(since) {
			since = start
		}
	}
	if f.last.IsZero() || since.After(f.last) {
		return forget.Set{}
	}
	if f.loaded == nil || since.Before(f.from) {
		set, err := t.DB.ForgottenSince(t.Project, since)
		f.loaded, f.from, f.err = &set, since, errors.Join(f.err, err)
	}
	return f.loaded.Since(since)
}

// MarkRead records that all which the transcript holds has been read.
func (t *Tracked) MarkRead() { t.Ledger.ReadAfter = t.forgetting.last }

// forgetWaitingCalls cleans the calls that have no result, after the transcript was read from its start.
func (t *Tracked) forgetWaitingCalls() {
	if !t.Ledger.ReadAfter.IsZero() {
		return
	}
	if gone := t.forgottenFrom(t.forgetting.now, false); gone.HasLines() {
		t.Ledger.Position.RewriteMemos(gone.Cut)
	}
}

// withoutForgotten cleans an event of the transcript. Whether the user said something anew is told by its place
// there, and by its timestamp only when the transcript is read from its start.
func (t *Tracked) withoutForgotten(event session.Event) session.Event {
	l, last := &t.Ledger, t.State.Progress.Updated
	l.NewestStamp = workspace.LatestOf(l.NewestStamp, event.At)
	gone := t.forgottenFrom(cmp.Or(event.At, last), event.ByUser())
	if !gone.HasLines() {
		return event
	}
	// A client may write an earlier message again, with the timestamp that it had.
	copied := event.At.Before(last) && !event.At.IsZero() && t.forgetting.now.After(last)
	if event.ByUser() && !l.ReadAfter.IsZero() && !copied && !event.At.After(l.ReadAfter) && gone.Holds(event.Text) {
		if gone = gone.Since(l.ReadAfter.Add(time.Nanosecond)); !event.At.IsZero() {
			t.forgetting.err = errors.Join(t.forgetting.err, t.DB.Retyped(t.Project, event.At, l.ReadAfter))
		}
	}
	return event.Without(gone)
}
