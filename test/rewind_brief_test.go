package test

import (
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// rewritten plays a turn that stands, a checkpoint, and a rewrite that is to be taken back.
func rewritten(h *testbed.Home, agent string) (c coder, id string) {
	c = newCoder(h, agent)
	c.Write("limit.go", "limit\n")
	c.session.Do(synth.Edit(c.Path("limit.go")), synth.Say("The limiter allows five tries a minute."), synth.EndTurn())
	id = c.save()
	c.shell("echo orm > app.go; echo orm > models.py")
	c.session.Turn("Rewrite the storage layer with an ORM. Never touch the billing tables.", "The storage layer now uses SQLAlchemy and all tests pass.",
		synth.Edit(c.Path("app.go")), synth.Edit(c.Path("models.py")), synth.Tasks(checkpoint.Task{ID: "1", Title: "Map the models", Status: checkpoint.Completed}),
		synth.Run("pytest", "12 passed in 0.3s", 0))
	c.Ckpt("save", "--done", "Ported the queries to sessions")
	testbed.Has(c.T, c.Ckpt("show"), "SQLAlchemy", "`pytest` passes", "Ported the queries")
	return c, id
}

func TestTheBriefTellsOfARewindAndDropsWhatItTookBack(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		c, id := rewritten(h, agent)
		want := func(brief string) {
			t.Helper()
			testbed.Has(t, brief, "`ckpt rewind` put app.go, models.py back", "Rewrite the storage layer", "Never touch the billing", "five tries", "limit.go")
			testbed.Lacks(t, brief, "SQLAlchemy", "passes", "Ported the queries", "- models.py", "changed since")
		}
		c.session.End("")
		c.Ckpt("rewind", id, "--yes")
		want(c.Ckpt("show"))
		expect.Equal(t, testbed.JSON[checkpoint.Checkpoint](h, "show").Tasks[0].Status, checkpoint.Pending)
		next := c.Session("claude")
		want(next.Start(harness.Startup))
		next.End("")
		want(c.session.Start(harness.Resume))

		c.session.Turn("Try again with plain SQL.", "The queries are plain SQL and all tests pass.", synth.Edit(c.Path("app.go")), synth.Run("pytest", "12 passed in 0.3s", 0))
		brief := c.session.Compact()
		testbed.Has(t, brief, "plain SQL and all tests pass", "`pytest` passes")
		testbed.Lacks(t, brief, "SQLAlchemy")
	})
}

func TestARewindReachesWorkThatWasInherited(t *testing.T) {
	t.Parallel()
	c, id := rewritten(testbed.NewHome(t), "claude")
	c.session.End("")
	next := c.Session("codex")
	testbed.Has(t, next.Start(harness.Startup), "SQLAlchemy")
	c.Ckpt("rewind", id, "--yes")
	brief := next.Compact()
	testbed.Has(t, brief, "`ckpt rewind`", "five tries")
	testbed.Lacks(t, brief, "SQLAlchemy", "passes", "Ported the queries")
}

func TestARewindOfOneFileAndAnUndoDropLess(t *testing.T) {
	t.Parallel()
	c, id := rewritten(testbed.NewHome(t), "claude")
	c.Write("README", "docs\n")
	c.session.Turn("Write a README.", "The README explains the set-up.", synth.Edit(c.Path("README")))
	c.Ckpt("rewind", id, "README", "--yes")
	brief := c.Ckpt("show")
	testbed.Has(t, brief, "`ckpt rewind` put README back", "SQLAlchemy")
	testbed.Lacks(t, brief, "explains the set-up", "passes")

	c.hears("git reset --hard")
	c.Ckpt("undo", "--yes")
	testbed.Has(t, c.Ckpt("show"), "`ckpt undo` restored app.go as before a destructive command (git reset --hard)", "SQLAlchemy")
}
