package store

import (
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/testbed/expect"
)

// A session may start at any moment of an erasing, and inherit from a checkpoint that has not had its turn.
func TestStatesAreCleanedOnceNothingForgottenIsLeftToInherit(t *testing.T) {
	t.Parallel()
	var s *Store
	var inheritable []checkpoint.Item
	s = open(t, Options{Dir: t.TempDir(), Retract: func(project string) error {
		latest, err := s.Latest(Filter{Project: project})
		if err == nil {
			inheritable = latest.Items
		}
		return err
	}})
	doomed, heir := save(t, s, sample("first", 1, "Feed the walrus")), sample("second", 2, "Feed the walrus")
	heir.Items[0].Giver = checkpoint.GiverOf(doomed.Meta)
	save(t, s, heir)
	_, err := s.Forget(here.Project, doomed.Session)
	expect.OK(t, err)
	expect.Equal(t, len(inheritable), 0)
}
