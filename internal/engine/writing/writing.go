// Package writing decides when a model condenses a brief, makes the call and stores the result.
package writing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/brief/writer"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/oneshot"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// subject is what the writer is to condense.
type subject struct {
	state                   *session.State
	tree, agent, transcript string
	budget                  int
}

// condense makes one call. It returns the event that gives the state the written lines, and the tokens that were used.
func condense(ctx context.Context, ws *workspace.Workspace, desk *oneshot.Desk, s subject) (session.Event, int, error) {
	event := session.Event{Kind: session.Condensed, Through: s.state.Mark()}
	if err := ws.Off(""); err != nil {
		return event, 0, err
	}
	prompt, err := promptFor(ws, s)
	if err != nil || prompt == "" {
		return event, 0, cmp.Or(err, errors.New("nothing has been said yet"))
	}
	used, err := desk.Ask(ctx, oneshot.Request{
		Question: harness.Question{Prompt: prompt, SessionModel: s.state.Model, Transcript: s.transcript},
		Settings: ws.Config.Writer, Client: askerNamed(s.agent), Env: ws.Env,
		Clean: func(text string) string { return ws.Clean(record.WithoutOwn(strings.ToValidUTF8(text, ""))) },
		Take: func(reply string) (err error) {
			event.Items, err = writer.Read(reply, prompt, s.state)
			return err
		},
	})
	return event, used, err
}

// promptFor redacts again, since a pattern may be newer than the state.
func promptFor(ws *workspace.Workspace, s subject) (string, error) {
	prompt, err := writer.Prompt(s.state, workspace.BriefTree(s.tree), ws.Config.Layers, cmp.Or(s.budget, ws.Config.Restore.Budget))
	return ws.Clean(prompt), err
}

// Unwritten turns a failure of the writer, if there was one, into the warning that goes with a plain brief.
func Unwritten(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("no brief was written, so this is the plain one: %w", err)
}

// askerNamed returns nil for an agent whose client cannot be called.
func askerNamed(name string) harness.Asker {
	agent, _ := agents.Named(name)
	asker, _ := agent.(harness.Asker)
	return asker
}

// openDesk waits for as long as another process's call can take.
func openDesk(ctx context.Context, ws *workspace.Workspace) (*oneshot.Desk, error) {
	if err := ws.Off(""); err != nil { // As it is in the writer's own program, which would wait for itself.
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, ws.Config.Writer.Timeout+workspace.CommandLockTimeout)
	defer cancel()
	return oneshot.Open(ctx, ws.Paths, ws.Now)
}

// condenseInPlace gives the written lines to a state that is not stored.
func condenseInPlace(ctx context.Context, ws *workspace.Workspace, s subject) error {
	desk, err := openDesk(ctx, ws)
	if err != nil {
		return err
	}
	defer desk.Close()
	event, _, err := condense(ctx, ws, desk, s)
	if err == nil {
		s.state.Apply(event)
	}
	return err
}

// Write has the writer condense a checkpoint now, whether or not it is enabled. For the latest checkpoint of
// an agent's session the result is saved, as the watcher's is. Any other is condensed as it stands, and stays as it is.
func Write(ctx context.Context, ws *workspace.Workspace, saved *checkpoint.Checkpoint, budget int) (*checkpoint.Checkpoint, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	row, err := db.Session(saved.Session)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	own, err := workspace.OnlyIfOn(ws.At(saved.Place, ws.Env))
	if err != nil {
		return nil, err
	}
	if l, _ := ledger.Read(row); l.Latest == saved.ID && row.Transcript != "" {
		desk, err := openDesk(ctx, own)
		if err != nil {
			return nil, err
		}
		defer desk.Close()
		if err := writeSession(ctx, ws, desk, row, max(budget, ws.Config.Restore.Budget)); err != nil {
			return nil, err
		}
		return db.Latest(store.Filter{Session: row.ID})
	}
	s := subject{state: &session.State{}, tree: saved.Tree, agent: saved.Agent, transcript: row.Transcript, budget: budget}
	s.state.Apply(session.Event{Kind: session.Inherited, At: saved.Created, Items: saved.Items, Tasks: saved.Tasks})
	if err := condenseInPlace(ctx, own, s); err != nil {
		return nil, err
	}
	written := *saved
	written.Items = brief.Distill(s.state, workspace.BriefTree(s.tree), ws.Config.Layers)
	return &written, nil
}

// writeSession condenses a stored session under its own settings, and keeps the result.
func writeSession(ctx context.Context, ws *workspace.Workspace, desk *oneshot.Desk, row store.Session, budget int) error {
	own, err := writerFor(ws, row)
	if err != nil {
		return err
	}
	db, err := ws.Store()
	if err != nil {
		return err
	}
	stones, err := db.Tombstones(row.Project)
	if err != nil {
		return err
	}
	before, err := engine.Update(own, row.ID, row.Agent, func(t *engine.Tracked) error {
		engine.CatchUp(own, t)
		t.Ledger.Writing.Begin(t.Overlaid(), ws.Now())
		return nil
	})
	if err != nil {
		return err
	}
	s := subject{state: before.Overlaid(), tree: row.Tree, agent: row.Agent, transcript: before.Transcript, budget: budget}
	event, used, failure := condense(ctx, own, desk, s)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if own, err = writerFor(ws, before.Session); err == nil {
		err = keepWritten(own, reply{event: event, used: used, before: before, stones: stones})
	}
	if failure == nil && err != nil {
		return desk.Note(fmt.Errorf("the written brief was discarded: %w", err))
	}
	return failure
}
