package engine

import (
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

// hookMoves is how many checkpoints a hook takes along. The watcher or the next command takes the rest.
const hookMoves = 20

// markRepository lets a later move be noticed. Whatever first stores something for a project calls it.
func (e *Engine) markRepository() {
	if len(e.Location.Marked(e.storeTag())) == 0 {
		_ = e.Location.Mark(e.storeTag()) // A sandbox may forbid it, and all else works without.
	}
}

// followMove takes along all that is stored under the paths at which the repository was seen before.
func (e *Engine) followMove(db *store.Store) {
	tag, here := e.storeTag(), e.Location.Project
	marked := e.Location.Marked(tag)
	if len(marked) == 0 || slices.Equal(marked, []string{here}) {
		return
	}
	inUse := func(path string) bool {
		return path == here || slices.Contains(worktree.OfProject(path).Marked(tag), path)
	}
	// If the original is still in its place, this is a copy, and a project of its own.
	if last := marked[len(marked)-1]; last == here || !inUse(last) {
		left := slices.DeleteFunc(marked, inUse)
		if last != here {
			// The repository may move again while some of its records are here and some are not.
			_ = e.Location.Mark(tag, left...)
		}
		for _, from := range left {
			if !e.moveFrom(db, from) {
				return
			}
		}
	}
	_ = e.Location.Mark(tag) // Without it the next call only finds nothing left to move.
}

// moveFrom reports whether nothing is left under the old path.
func (e *Engine) moveFrom(db *store.Store, from string) bool {
	limit := 0
	if !e.ReadUntil.IsZero() {
		limit = hookMoves
	}
	done, err := db.MoveProject(from, e.Location.Project, limit)
	if err != nil {
		e.report(fmt.Errorf("follow the repository from %s: %w", from, err))
	}
	return done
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
