package engine

import (
	"errors"
	"fmt"

	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

// hookMoves is how many checkpoints a hook takes along. The watcher or the next command takes the rest.
const hookMoves = 20

// markRepository lets a later move be noticed. Whatever first stores something for a project calls it.
func (e *Engine) markRepository() {
	if e.Location.Marked(e.storeTag()) == "" {
		_ = e.Location.Mark(e.storeTag()) // A sandbox may forbid it, and all else works without.
	}
}

// followMove takes along all that is stored under the path at which the repository was last seen.
func (e *Engine) followMove(db *store.Store) {
	tag := e.storeTag()
	from := e.Location.Marked(tag)
	if from == "" || from == e.Location.Project {
		return
	}
	// If the original is still in its place, this is a copy, and a project of its own.
	if worktree.OfProject(from).Marked(tag) != from {
		limit := 0
		if !e.ReadUntil.IsZero() {
			limit = hookMoves
		}
		done, err := db.MoveProject(from, e.Location.Project, limit)
		if err != nil {
			e.report(fmt.Errorf("follow the repository from %s: %w", from, err))
		}
		if !done {
			return
		}
	}
	_ = e.Location.Mark(tag) // Without it the next call only finds nothing left to move.
}

// unmarkRepositories removes this store's marks, before the store is deleted.
func (e *Engine) unmarkRepositories() error {
	db, err := e.store()
	if err != nil {
		return err
	}
	projects, err := db.Projects()
	for _, project := range projects {
		err = errors.Join(err, worktree.OfProject(project).Unmark(e.storeTag()))
	}
	return err
}
