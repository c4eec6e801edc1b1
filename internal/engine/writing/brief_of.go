package writing

import (
	"context"
	"fmt"
	"os"

	"ckpt/internal/brief"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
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
	reader := ws.Reader(agent)
	reader.Final = true
	result, err := reader.Read(path, &transcript.Position{}, state)
	if err != nil {
		return brief.Brief{}, err
	}
	tree := state.Dir
	if _, err := os.Stat(tree); err == nil {
		tree = worktree.Locate(tree).Tree
	}
	if write {
		ws.Warn(Unwritten(condenseInPlace(ctx, ws, subject{state: state, tree: tree, agent: agent.Name(), transcript: path, budget: budget})))
	}
	last := state.Progress.Updated
	if last.IsZero() {
		last = result.Modified
	}
	title := fmt.Sprintf("Checkpoint (%s transcript, not saved, %s)", agent.Name(), wording.Age(max(ws.Now().Sub(last), 0)))
	return render.Items(ws, title, brief.Distill(state, workspace.BriefTree(tree), ws.Config.Layers), budget, "a larger --budget")
}
