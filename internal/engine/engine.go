// Package engine is the life of a session: it handles a hook's signal, follows the transcript, saves checkpoints
// and restores them. The packages below it are each one other use of a workspace.
package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/sys/bounded"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/transcript"
)

// maxAttempts bounds the retries of an update. Each lost race means that another process's won.
const maxAttempts = 200

// Tracked is a session while it is being worked on. Nothing is stored until update commits it.
type Tracked struct {
	store.Session
	// Ledger and State are the decoded forms of the row's fields with those names.
	Ledger ledger.Ledger
	State  *session.State
	DB     *store.Store

	// folded says that state has changed and is to be stored.
	folded     bool
	forgetting forgetting
	// rebuiltFrom is the checkpoint that a state was started again from, until the transcript has shown how it opens.
	rebuiltFrom *checkpoint.Checkpoint
	// undone is the time of a rewind or an undo that is being undone, which no manifest says yet.
	undone time.Time
	// items caches what still stands in state, and stage and awaitsCommit whether that looks finished.
	items        []checkpoint.Item
	stage        checkpoint.Stage
	awaitsCommit bool
	// code is what git has said during a start.
	code *snapshots.Look
	// Pending is the checkpoint that the commit will add.
	Pending *checkpoint.Checkpoint
	// Reading is the result of catching up the transcript.
	Reading transcript.Result
	// OffTimes holds the times in which the session went on with ckpt off, and off says that the last has not ended.
	OffTimes ledger.OffTimes
	IsOff    bool
	// writes are the edits and commands that catching up has just read.
	writes []write
	// rules holds what catching up has just read about the rules that outlast a task.
	rules rules.Listener
}

// Update loads a session, lets change work on it outside any lock, and commits the state, cursor
// and checkpoint together. If another process committed first, change runs again on its result.
// A session that the store does not know is created in the workspace's place, for the given agent.
func Update(ws *workspace.Workspace, id, agent string, change func(*Tracked) error) (*Tracked, error) {
	for attempt := 1; ; attempt++ {
		t, err := Open(ws, id, agent)
		if err != nil {
			return nil, err
		}
		endless := ws.Now().AddDate(1, 0, 0)
		t.OffTimes = ws.OffTimes(t.Session, endless)
		t.IsOff = len(t.OffTimes) > 0 && t.OffTimes[len(t.OffTimes)-1].To.Equal(endless)
		parent := t.State.Parent
		if err := change(t); err != nil {
			return nil, err
		}
		if t.State.Parent != parent && t.State.Parent != "" {
			if again, err := offInFork(ws, t); err != nil {
				return nil, err
			} else if again {
				continue
			}
		}
		err = commit(ws, t)
		if errors.Is(err, store.ErrConflict) && attempt < maxAttempts {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("save session %s: %w", id, err)
		}
		if t.Pending != nil {
			watchlock.Wake(ws.Paths.Run())
		}
		return t, nil
	}
}

// Open reads a session, or prepares a new one for the given agent. It stores nothing.
func Open(ws *workspace.Workspace, id, agent string) (*Tracked, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	t := &Tracked{DB: db, State: &session.State{}, forgetting: forgetting{now: ws.Now()}}
	t.Session, err = db.Session(id)
	var lastErr error
	if t.forgetting.last, lastErr = db.LastForgotten(cmp.Or(t.Project, ws.Place.Project)); lastErr != nil {
		return nil, lastErr
	}
	if errors.Is(err, store.ErrNotFound) {
		return t, create(ws, t, id, agent)
	}
	if err != nil {
		return nil, err
	}
	var known bool
	err = bounded.Beside(func() error {
		t.Ledger, known = ledger.Read(t.Session)
		return nil
	}, func() error { return t.State.UnmarshalBinary(t.Session.State) })
	if !known || err != nil {
		return t, rebuild(ws, t)
	}
	// A time that a wrong clock gave would keep the session the newest, and its work from ever being due.
	t.Active, t.Ledger.Marks.SavedAt = ws.NotLater(t.Active), ws.NotLater(t.Ledger.Marks.SavedAt)
	return t, t.State.Use(ws.Config.Layers.Patterns())
}

func create(ws *workspace.Workspace, t *Tracked, id, agent string) error {
	if forgotten, err := t.DB.IsForgotten(id); err != nil {
		return err
	} else if forgotten {
		return fmt.Errorf("session %q %w, so nothing more is stored for it; use another session", id, store.ErrForgotten)
	}
	if err := ws.Recognise(t.DB, true); err != nil {
		return err
	}
	now := ws.Now()
	t.Session = store.Session{
		ID: id, Agent: agent, Place: ws.Place, AgentType: ws.Config.AgentType, AgentID: ws.Config.AgentID, Started: now, Active: now,
	}
	t.Ledger.Marks.SavedAt = now
	return resetState(ws, t)
}

func resetState(ws *workspace.Workspace, t *Tracked) error {
	t.State = &session.State{}
	t.Touch()
	return t.State.Use(ws.Config.Layers.Patterns())
}

// rebuild starts a session's state again when the index has lost it. The latest checkpoint gives
// what no transcript holds; the transcript, if it is still there, is then read from its start.
func rebuild(ws *workspace.Workspace, t *Tracked) error {
	t.Ledger.Position, t.Ledger.Marks.SavedAt = transcript.Position{}, ws.Now()
	if err := resetState(ws, t); err != nil {
		return err
	}
	latest, err := workspace.Optional(t.DB.Latest(store.Filter{Session: t.ID, Own: true}))
	if latest == nil {
		return err
	}
	t.Ledger.Work.Piece, t.Ledger.Work.Background = ledger.PieceOf(t.Session, latest.Meta), nil
	t.Ledger.Latest, t.Ledger.Fingerprint = latest.ID, Fingerprint(latest.Items, latest.Tasks)
	if _, found := agents.Modified(t.Transcript); found {
		t.Inherit(carried(*latest))
		t.rebuiltFrom = latest
	} else {
		t.Inherit(latest)
	}
	t.Ledger.Marks.Save(t.State.Progress, latest.Created)
	t.Ledger.Marks.Floor, t.Ledger.Marks.Peak, t.Ledger.Marks.Saved.Consumed = latest.Tokens, latest.Tokens, latest.Consumed
	return nil
}

// Inherit carries on from a checkpoint.
func (t *Tracked) Inherit(from *checkpoint.Checkpoint) {
	if from.Session != t.ID {
		from = handedOn(*from)
	}
	t.Add(session.Event{Kind: session.Inherited, At: from.Created, Items: from.Items, Tasks: from.Tasks})
	t.Ledger.ContextFrom, t.Ledger.CriticalKeys = render.ContextHolder(from), from.CriticalKeys
	t.Ledger.Check = from.Check
	t.Ledger.Work.Inherit(from)
}

// LastCheck returns the session's last check, or else that of the work which it continues.
func (t *Tracked) LastCheck() *checkpoint.Check {
	check := t.State.LastCheck()
	if check == nil && t.Ledger.Check != nil && !t.Ledger.Work.SetAside() {
		check = new(*t.Ledger.Check)
		check.EditedSince = check.EditedSince || t.State.Changed
	}
	return check
}

// Add folds an event that did not come from the transcript.
func (t *Tracked) Add(event session.Event) {
	t.State.Apply(event)
	t.Touch()
}

// Touch notes that the state has changed.
func (t *Tracked) Touch() { t.folded, t.items = true, nil }

func commit(ws *workspace.Workspace, t *Tracked) error {
	if t.Reading.Bytes > 0 {
		if gone := t.forgottenFrom(t.State.Progress.Updated, false); gone.HasLines() {
			t.Ledger.Rewrite(gone.Cut)
		}
	}
	if err := t.Unclean(); err != nil {
		return err
	}
	// The cursor must not pass a rule that has not been kept.
	if err := t.rules.Keep(ws, t.Session, &t.Ledger.RuleNews); err != nil {
		return err
	}
	t.Ledger.AllSaved = !t.Ledger.Marks.Unsaved(t.State.Progress)
	if t.Reading.Bytes > 0 && !t.IsOff {
		t.Ledger.LastOn = t.State.Progress.Updated
	}
	row := t.Session
	row.State = nil // The stored one stays, unless it has changed.
	encode := func() (err error) {
		if row.Ledger, err = json.Marshal(t.Ledger); err == nil && t.folded {
			row.State, err = t.State.MarshalBinary()
		}
		return err
	}
	if t.Pending == nil { // With a checkpoint, the store encodes while the blob is written.
		if err := encode(); err != nil {
			return err
		}
		if !t.folded && slices.Equal(row.Ledger, t.Session.Ledger) {
			return nil
		}
	}
	return ws.Commit(store.Change{Session: &row, Checkpoint: t.Pending, Complete: encode, Forgotten: &t.forgetting.last})
}
