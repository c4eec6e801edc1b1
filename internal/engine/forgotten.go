package engine

import (
	"errors"
	"time"

	"ckpt/internal/forget"
)

// maxEchoes bounds the forgotten lines that are looked for in new text, and so the cost of a hook.
const maxEchoes = 200

// forgetting keeps what was forgotten out of a session that is being read.
type forgetting struct {
	// last is when the project last forgot anything, as the session was loaded.
	last time.Time
	// all is loaded for text from before that, and recent for the rest.
	all, recent *forget.Set
	err         error
}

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
	loaded, limit := &f.all, -1
	if said.After(f.last) && f.all == nil {
		loaded, limit = &f.recent, maxEchoes
	}
	if *loaded == nil {
		set, err := t.DB.ForgottenSince(t.Project, time.Time{}, limit)
		*loaded, f.err = &set, errors.Join(f.err, err)
	}
	return (*loaded).Since(since)
}
