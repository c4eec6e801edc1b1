package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/forget"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// eachSession visits a project's sessions that have a state. That is nil if another version wrote it.
func eachSession(db *store.Store, project string, visit func(store.Session, *session.State) error) error {
	rows, err := db.Sessions(store.SessionFilter{Project: project})
	for i := 0; err == nil && i < len(rows); i++ {
		var row store.Session
		if row, err = db.Session(rows[i].ID); err == nil && len(row.State) > 0 {
			state := &session.State{}
			if state.UnmarshalBinary(row.State) != nil {
				state = nil
			}
			err = visit(row, state)
		}
		if errors.Is(err, store.ErrConflict) {
			err, i = nil, i-1
		} else if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrForgotten) {
			err = nil
		}
	}
	return err
}

func (e *Engine) surveySessions(db *store.Store, into *forget.Survey) error {
	return eachSession(db, e.Place.Project, func(row store.Session, state *session.State) error {
		place := "session " + row.ID
		l, _ := readLedger(row)
		l.rewrite(func(text string) string {
			into.Text(place, text)
			return text
		})
		if state != nil {
			state.Survey(place, into, func(text string) string {
				for _, root := range []string{row.Tree, cmp.Or(state.Dir, row.Tree)} {
					text = strings.ReplaceAll(text, filepath.ToSlash(root)+"/", "")
				}
				return strings.TrimPrefix(text, "https://")
			})
			into.Items(place, brief.Distill(state, briefTree(row.Tree), e.Config.Layers))
		}
		return nil
	})
}

// forgetInSessions is by itself no reason for a new checkpoint.
func (e *Engine) forgetInSessions(db *store.Store, project string, gone forget.Set) error {
	return eachSession(db, project, func(row store.Session, state *session.State) error {
		if state == nil {
			// It cannot be searched, and would be folded again in any case.
			l, _ := readLedger(row)
			l.forget(gone)
			var err error
			if row.Ledger, err = json.Marshal(l); err != nil {
				return err
			}
			row.State = []byte{0}
			return db.Commit(store.Change{Session: &row})
		}
		_, err := e.update(row.ID, row.Agent, func(t *tracked) error {
			t.ledger.forget(gone)
			t.state.Forget(gone)
			if after, err := t.state.MarshalBinary(); err != nil || bytes.Equal(after, t.Session.State) {
				return err
			}
			e.withoutWork(t, t.touch)
			return nil
		})
		return err
	})
}

func (l *ledger) forget(gone forget.Set) {
	if gone.Check(l.Check) {
		l.Check = nil
	}
	l.CriticalKeys = slices.DeleteFunc(l.CriticalKeys, gone.Holds)
	l.Restores.Pending.Context, l.Restores.Pending.Notice = "", "" // A brief does not say who gave its lines.
	l.rewrite(gone.Cut)
}

// rewrite changes the text that waits for the transcript: the closing message, and calls that have no result yet.
func (l *ledger) rewrite(with func(string) string) {
	if l.Closing != nil {
		l.Closing.Message = with(l.Closing.Message)
	}
	l.Position.RewriteMemos(with)
}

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
func (t *tracked) forgottenFrom(said time.Time, byUser bool) forget.Set {
	f, since := &t.forgetting, said
	for _, start := range []time.Time{t.Started, t.state.Progress.Started} {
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
		set, err := t.db.ForgottenSince(t.Project, time.Time{}, limit)
		*loaded, f.err = &set, errors.Join(f.err, err)
	}
	return (*loaded).Since(since)
}
