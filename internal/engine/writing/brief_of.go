package writing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"ckpt/internal/brief"
	"ckpt/internal/engine"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/sys/wording"
	"ckpt/internal/transcript"
	"ckpt/internal/worktree"
)

// BriefOf returns the brief of any transcript, and stores nothing. A budget of 0 is the configured one.
// With write the writer condenses it; if that fails, the failure is reported and the brief is the plain one.
func BriefOf(ctx context.Context, ws *workspace.Workspace, path string, budget int, write bool) (brief.Brief, error) {
	agent, err := transcript.Identify(path, agents.All())
	if err != nil {
		return brief.Brief{}, err
	}
	state := &session.State{}
	if err := state.Use(ws.Config.Layers.Patterns()); err != nil {
		return brief.Brief{}, err
	}
	whole := &roaming{State: state}
	result, err := readWhole(ws, agent, path, whole)
	if err != nil {
		return brief.Brief{}, err
	}
	tree := state.Dir
	if _, err := os.Stat(tree); err == nil {
		tree = worktree.Locate(tree).Tree
	}
	if write {
		written, err := writeTranscript(ctx, ws, agent, whole, subject{tree: tree, agent: agent.Name(), transcript: path, budget: budget})
		if ws.Warn(Unwritten(err)); err == nil {
			state = written
		}
	}
	last := state.Progress.Updated
	if last.IsZero() {
		last = result.Modified
	}
	title := fmt.Sprintf("Checkpoint (%s transcript, not saved, %s)", agent.Name(), wording.Age(max(ws.Now().Sub(last), 0)))
	return render.Items(ws, title, brief.Distill(state, workspace.BriefTree(tree), ws.Config.Layers), budget, "a larger --budget")
}

func readWhole(ws *workspace.Workspace, agent harness.Agent, path string, sink transcript.Sink) (transcript.Result, error) {
	reader := ws.Reader(agent)
	reader.Final = true
	return reader.Read(path, &transcript.Position{}, sink)
}

// roaming is a state with all the folders that its session has worked in.
type roaming struct {
	*session.State
	folders []string
}

// Apply implements transcript.Sink.
func (r *roaming) Apply(event session.Event) {
	if event.Dir != "" && !slices.Contains(r.folders, event.Dir) {
		r.folders = append(r.folders, event.Dir)
	}
	r.State.Apply(event)
}

// writeTranscript reads a transcript again as a hook of its own project would have, and condenses that.
// Only the first reading, whole, tells which project that is.
func writeTranscript(ctx context.Context, ws *workspace.Workspace, agent harness.Agent, whole *roaming, s subject) (*session.State, error) {
	if err := ws.Off(""); err != nil {
		return nil, err
	}
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	row, off, err := recordOf(ws, db, append(agent.SessionsOf(s.transcript), whole.Parent))
	if err != nil {
		return nil, err
	}
	own := ws
	if row.ID != "" {
		own, err = writerFor(ws, row)
	} else if row.Place = ws.Place; len(whole.folders) > 0 {
		at := worktree.Locate(whole.folders[0])
		row.Project, row.Tree = at.Project, at.Tree
	}
	if err == nil {
		own, err = workspace.OnlyIfOn(own.At(row.Place, own.Env, whole.folders...))
	}
	if err != nil {
		return nil, err
	}
	t, err := engine.Aside(own, db, row, off)
	if err == nil {
		_, err = readWhole(own, agent, s.transcript, t)
	}
	if err = errors.Join(err, t.Unclean()); err != nil {
		return nil, err
	}
	s.state = t.State
	return t.State, condenseInPlace(ctx, own, s)
}

// recordOf returns the first of some sessions that the store knows, if any, and the times in which ckpt was off in
// that or in one before it. A known session's own times cover what it copied from another.
func recordOf(ws *workspace.Workspace, db *store.Store, ids []string) (_ store.Session, off ledger.OffTimes, _ error) {
	endless := ws.Now().AddDate(1, 0, 0)
	for _, id := range ids {
		row, err := db.ClientSession(id)
		if !errors.Is(err, store.ErrNotFound) {
			return row, append(off, ws.OffTimes(row, endless)...), err
		}
		if forgotten, err := db.IsForgotten(id); forgotten || err != nil {
			return row, nil, cmp.Or(err, fmt.Errorf("session %q %w", id, store.ErrForgotten))
		}
		off = append(off, ws.OffTimes(store.Session{ID: id}, endless)...)
	}
	return store.Session{}, off, nil
}
