package test

import (
	"os"
	"path/filepath"
	"testing"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func TestARewindHoldsWhenTheTranscriptIsReadAgain(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		c, id := rewritten(h, agent)
		refolded := func() string {
			expect.OK(t, os.Remove(expect.Must(filepath.Glob(filepath.Join(h.Store, "*", "index.db")))[0]))
			return c.session.Compact()
		}
		c.Ckpt("rewind", id, "--yes")
		brief := refolded()
		testbed.Has(t, brief, "`ckpt rewind` put app.go, models.py back", "Never touch the billing", "five tries")
		testbed.Lacks(t, brief, "SQLAlchemy", "passes", "Ported the queries", "- models.py")

		c.records(synth.Prompt("Try again with plain SQL."), synth.Edit(c.Path("app.go")), synth.Run("pytest", "12 passed in 0.3s", 0),
			synth.Say("The queries are plain SQL and all tests pass."), synth.EndTurn())
		brief = refolded()
		testbed.Has(t, brief, "plain SQL and all tests pass", "`pytest` passes")
		testbed.Lacks(t, brief, "SQLAlchemy")
	})
}

func TestUndoingARewindGivesItsClaimsBack(t *testing.T) {
	t.Parallel()
	c, id := rewritten(testbed.NewHome(t), "claude")
	c.Ckpt("rewind", id, "--yes")
	c.Ckpt("undo", "--yes")
	undo := c.Checkpoints()[0].ID
	testbed.Has(t, c.Ckpt("show"), "`ckpt undo` restored", "SQLAlchemy")
	expect.OK(t, os.Remove(expect.Must(filepath.Glob(filepath.Join(c.Store, "*", "index.db")))[0]))
	testbed.Has(t, c.session.Compact(), "SQLAlchemy")
	c.Ckpt("undo", undo, "--yes")
	testbed.Lacks(t, c.Ckpt("show"), "SQLAlchemy")
}
