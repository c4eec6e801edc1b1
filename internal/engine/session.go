package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/redact"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/store/watchdog"
	"ckpt/internal/transcript"
)

// maxAttempts bounds the retries of an update. Each lost race means that another process's won.
const maxAttempts = 200

// tracked is a session while it is being worked on. Nothing is stored until update commits it.
type tracked struct {
	store.Session
	// Ledger and State are the decoded forms of the row's fields with those names.
	ledger ledger
	state  *session.State
	db     *store.Store

	// folded says that state has changed and is to be stored.
	folded     bool
	forgetting forgetting
	// rebuiltFrom is the checkpoint that a state was started again from, until the transcript has shown how it opens.
	rebuiltFrom *checkpoint.Checkpoint
	// undone is the time of a rewind or an undo that is being undone, which no manifest says yet.
	undone time.Time
	// items caches what still stands in state.
	items []checkpoint.Item
	// saved is the checkpoint that the commit will add.
	saved *checkpoint.Checkpoint
	// read is the result of catching up the transcript.
	read transcript.Result
	// unheard holds the times in which the session went on with ckpt off, and off says that the last has not ended.
	unheard spans
	off     bool
	// writes are the edits and commands that catching up has just read.
	writes []write
}

// update loads a session, lets change work on it outside any lock, and commits the state, cursor
// and checkpoint together. If another process committed first, change runs again on its result.
// A session that the store does not know is created in the engine's place, for the given agent.
func (e *Engine) update(id, agent string, change func(*tracked) error) (*tracked, error) {
	for attempt := 1; ; attempt++ {
		t, err := e.load(id, agent)
		if err != nil {
			return nil, err
		}
		endless := e.Now().AddDate(1, 0, 0)
		t.unheard = e.unheard(t.Session, endless)
		t.off = len(t.unheard) > 0 && t.unheard[len(t.unheard)-1].To.Equal(endless)
		parent := t.state.Parent
		if err := change(t); err != nil {
			return nil, err
		}
		if t.state.Parent != parent && t.state.Parent != "" {
			if again, err := e.unheardInFork(t); err != nil {
				return nil, err
			} else if again {
				continue
			}
		}
		err = e.commit(t)
		if errors.Is(err, store.ErrConflict) && attempt < maxAttempts {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("save session %s: %w", id, err)
		}
		if t.saved != nil {
			watchdog.Wake(e.Paths)
		}
		return t, nil
	}
}

func (e *Engine) load(id, agent string) (*tracked, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	t := &tracked{db: db, state: &session.State{}}
	t.Session, err = db.Session(id)
	var lastErr error
	if t.forgetting.last, lastErr = db.LastForgotten(cmp.Or(t.Project, e.Place.Project)); lastErr != nil {
		return nil, lastErr
	}
	if errors.Is(err, store.ErrNotFound) {
		return t, e.create(t, id, agent)
	}
	if err != nil {
		return nil, err
	}
	var known bool
	if t.ledger, known = readLedger(t.Session); !known || t.state.UnmarshalBinary(t.Session.State) != nil {
		return t, e.rebuild(t)
	}
	// A time that a wrong clock gave would keep the session the newest, and its work from ever being due.
	t.Active, t.ledger.Marks.SavedAt = e.notLater(t.Active), e.notLater(t.ledger.Marks.SavedAt)
	return t, t.state.Use(e.Config.Layers.Patterns())
}

func (e *Engine) create(t *tracked, id, agent string) error {
	if forgotten, err := t.db.IsForgotten(id); err != nil {
		return err
	} else if forgotten {
		return fmt.Errorf("session %q %w, so nothing more is stored for it; use another session", id, store.ErrForgotten)
	}
	if err := e.recognise(t.db, true); err != nil {
		return err
	}
	now := e.Now()
	t.Session = store.Session{
		ID: id, Agent: agent, Place: e.Place, AgentType: e.Config.AgentType, AgentID: e.Config.AgentID, Started: now, Active: now,
	}
	t.ledger.Marks.SavedAt = now
	return e.resetState(t)
}

func (e *Engine) resetState(t *tracked) error {
	t.state = &session.State{}
	t.touch()
	return t.state.Use(e.Config.Layers.Patterns())
}

// rebuild starts a session's state again when the index has lost it. The latest checkpoint gives
// what no transcript holds; the transcript, if it is still there, is then read from its start.
func (e *Engine) rebuild(t *tracked) error {
	t.ledger.Position, t.ledger.Marks.SavedAt = transcript.Position{}, e.Now()
	if err := e.resetState(t); err != nil {
		return err
	}
	latest, err := optional(t.db.Latest(store.Filter{Session: t.ID, Own: true}))
	if latest == nil {
		return err
	}
	t.ledger.Latest, t.ledger.Fingerprint = latest.ID, fingerprint(latest.Items, latest.Tasks)
	if _, err := os.Stat(t.Transcript); err == nil {
		t.inherit(carried(*latest))
		t.rebuiltFrom = latest
	} else {
		t.inherit(latest)
	}
	t.ledger.Marks.Save(t.state.Progress, latest.Created)
	t.ledger.Marks.Floor, t.ledger.Marks.Peak, t.ledger.Marks.Saved.Consumed = latest.Tokens, latest.Tokens, latest.Consumed
	return nil
}

// inherit carries on from a checkpoint.
func (t *tracked) inherit(from *checkpoint.Checkpoint) {
	if from.Session != t.ID {
		from = handedOn(*from)
	}
	t.apply(session.Event{Kind: session.Inherited, At: from.Created, Items: from.Items, Tasks: from.Tasks})
	t.ledger.ContextFrom, t.ledger.CriticalKeys = contextHolder(from), from.CriticalKeys
	t.ledger.Check = from.Check
}

// lastCheck returns the session's last check, or else that of the work which it continues.
func (t *tracked) lastCheck() *checkpoint.Check {
	check := t.state.LastCheck()
	if check == nil && t.ledger.Check != nil {
		check = new(*t.ledger.Check)
		check.EditedSince = check.EditedSince || t.state.Changed
	}
	return check
}

// apply folds an event that did not come from the transcript.
func (t *tracked) apply(event session.Event) {
	t.state.Apply(event)
	t.touch()
}

// touch notes that the state has changed.
func (t *tracked) touch() { t.folded, t.items = true, nil }

func (e *Engine) commit(t *tracked) error {
	if t.read.Bytes > 0 {
		if gone := t.forgottenFrom(t.state.Progress.Updated, false); gone.HasLines() {
			t.ledger.rewrite(gone.Cut)
		}
	}
	if t.forgetting.err != nil {
		return t.forgetting.err
	}
	t.ledger.AllSaved = !t.ledger.Marks.Unsaved(t.state.Progress)
	if t.read.Bytes > 0 && !t.off {
		t.ledger.Heard = t.state.Progress.Updated
	}
	row := t.Session
	row.State = nil // The stored one stays, unless it has changed.
	encode := func() (err error) {
		if row.Ledger, err = json.Marshal(t.ledger); err == nil && t.folded {
			row.State, err = t.state.MarshalBinary()
		}
		return err
	}
	if t.saved == nil { // With a checkpoint, the store encodes while the blob is written.
		if err := encode(); err != nil {
			return err
		}
		if !t.folded && slices.Equal(row.Ledger, t.Session.Ledger) {
			return nil
		}
	}
	return e.Commit(store.Change{Session: &row, Checkpoint: t.saved, Complete: encode, Forgotten: &t.forgetting.last})
}

// within returns an engine with the work tree and the settings that were recorded for a session.
func (e *Engine) within(row store.Session) (*Engine, error) {
	l, _ := readLedger(row)
	own := e.Env.Settings()
	env := slices.DeleteFunc(slices.Clone(e.Env), func(entry string) bool { return slices.Contains(own, entry) })
	other, err := e.at(row.Place, slices.Concat(env, l.Settings), l.Folders...)
	// ckpt can be turned off and on again between two hooks.
	_, offErr := onlyIfOn(other, err)
	if off, isOff := errors.AsType[*offError](offErr); isOff && e.live(row) {
		e.report(e.recordOff(row.ID, off, func(*offlog.Open, bool) {}))
	}
	return other, err
}

// at returns an engine for a session's place. What the caller wants redacted stays so.
func (e *Engine) at(place checkpoint.Place, env config.Environ, folders ...string) (*Engine, error) {
	other, err := e.amid(place.Tree, env, slices.Concat(folders, []string{place.Project})...)
	if err != nil {
		return nil, err
	}
	other.Place, other.visiting = place, true
	patterns := &other.Config.RedactPatterns
	if extra := slices.DeleteFunc(slices.Clone(e.Config.RedactPatterns), func(p string) bool { return slices.Contains(*patterns, p) }); len(extra) > 0 {
		*patterns = slices.Concat(*patterns, extra)
		other.redactor, err = redact.New(*patterns)
	}
	return other, err
}
