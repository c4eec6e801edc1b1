package workspace

import (
	"context"
	"time"

	"ckpt/internal/sys/bounded"
	"ckpt/internal/worktree"
)

// GitWait is how long a restore waits for git. What is known by then is said.
const GitWait = 1500 * time.Millisecond

// gitStatus is a `git status` that was started ahead of its use.
type gitStatus struct {
	tree string
	wait func() ([]string, error)
}

// StartStatus starts `git status`, which takes as long as all else in a new start, so that the two run side by side.
// Until stop is called, Status gives that result for this work tree. stop ends git if it is still running.
func (ws *Workspace) StartStatus() (stop func()) {
	repo, err := worktree.Open(ws.Location, ws.GitOptions())
	if err != nil || ws.AtHome() {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(context.Background(), GitWait)
	wait := bounded.InBackground(func() ([]string, error) { return repo.Status(ctx) })
	ws.shared.status = gitStatus{ws.Location.Tree, wait}
	return func() {
		cancel()
		_, _ = wait()
		ws.shared.status = gitStatus{}
	}
}

// Status returns a function that waits for the result of worktree.Repo.Status.
func (ws *Workspace) Status(ctx context.Context, repo *worktree.Repo) func() ([]string, error) {
	if started := ws.shared.status; started.tree == repo.Tree {
		return started.wait
	}
	return bounded.InBackground(func() ([]string, error) { return repo.Status(ctx) })
}
