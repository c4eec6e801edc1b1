package engine

import (
	"context"
	"fmt"
	"os"

	"ckpt/internal/brief"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/sys/wording"
	"ckpt/internal/transcript"
	"ckpt/internal/worktree"
)

// BriefOf returns the brief of any transcript, and stores nothing. A budget of 0 is the configured one.
// With write the writer condenses it; if that fails, the failure is reported and the brief is the plain one.
func (e *Engine) BriefOf(ctx context.Context, path string, budget int, write bool) (brief.Brief, error) {
	agent, err := transcript.Identify(path, agents.All())
	if err != nil {
		return brief.Brief{}, err
	}
	state := &session.State{}
	if err := state.Use(e.Config.Layers.Patterns()); err != nil {
		return brief.Brief{}, err
	}
	reader := e.reader(agent)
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
		e.report(Unwritten(e.condenseInPlace(ctx, subject{state: state, tree: tree, agent: agent.Name(), transcript: path, budget: budget})))
	}
	last := state.Progress.Updated
	if last.IsZero() {
		last = result.Modified
	}
	title := fmt.Sprintf("Checkpoint (%s transcript, not saved, %s)", agent.Name(), wording.Age(max(e.Now().Sub(last), 0)))
	return e.renderFor(title, brief.Distill(state, briefTree(tree), e.Config.Layers), budget, "a larger --budget")
}
