package store

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
)

// WorkFilter selects pieces of work.
type WorkFilter = index.WorkFilter

// Work lists the latest checkpoint of each piece of work, the last saved first.
func (s *Store) Work(f WorkFilter) ([]checkpoint.Meta, error) {
	return get(s, func() ([]checkpoint.Meta, error) {
		if err := s.recoverFor(Filter{Tree: f.Tree, Route: f.Route}); err != nil {
			return nil, err
		}
		return s.index.Work(f)
	})
}

// SessionsStartingWith returns the ids of up to two of a project's sessions that start with a text and have checkpoints.
func (s *Store) SessionsStartingWith(project, start string) ([]string, error) {
	return get(s, func() ([]string, error) { return s.index.SessionsStartingWith(project, start) })
}

// SetOutcome records the stage and the branch that commits outside its session have given a checkpoint.
// That is lost with the index, and found again in git.
func (s *Store) SetOutcome(m checkpoint.Meta) error {
	return s.use(func() error { return s.write(func() error { return s.index.SetOutcome(m) }) })
}

// choiceFact and a work tree's path name the fact that holds its choice.
const choiceFact = "resume "

// Choice returns the id of the work, or of the checkpoint, that the next session in a work tree is to continue.
// It is empty if none is chosen.
func (s *Store) Choice(tree string) (string, error) {
	return get(s, func() (string, error) { return index.Fact[string](&s.index, choiceFact+tree) })
}

// SetChoice records what Choice returns. It is lost with the index.
func (s *Store) SetChoice(tree, id string) error {
	return s.use(func() error {
		return s.write(func() error {
			if id == "" {
				return s.index.Exec("DELETE FROM facts WHERE name=?", choiceFact+tree)
			}
			return s.index.SetFact(choiceFact+tree, id)
		})
	})
}

// FindCheckpoint is Checkpoint for one project, without reading the blob.
func (s *Store) FindCheckpoint(project, id string) (checkpoint.Meta, error) {
	return get(s, func() (checkpoint.Meta, error) { return s.resolve(project, id) })
}
