package test

import (
	"strings"
	"testing"

	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func TestForgettingReachesReportsAndExportsMadeByHand(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h = h.With("TMPDIR=" + t.TempDir())
	other := h.With("CKPT_HOME=" + t.TempDir())
	other.Ckpt("save", "Began")
	h.Ckpt("save", "--decision", queueLine, "--next", "Write the docs")
	h.Ckpt("remember", "Prices are in cents. Ask the walrus.")
	files := map[string]string{"whats-next": "whats-next.md", "brief": "CHECKPOINT.md", "learnings": ".ai/memory/accumulated-learnings.md"}
	for format := range files {
		h.Ckpt("export", "--format", format, "--write")
	}
	h.Ckpt("save", "--next", "Later work")
	report, othersReport := strings.TrimSpace(h.Ckpt("report")), strings.TrimSpace(other.Ckpt("report"))

	h.Ckpt("forget", "--line", "walrus")
	for _, file := range files {
		testbed.Lacks(t, h.Read(file), "walrus", "Later work")
	}
	testbed.Has(t, h.Read("whats-next.md")+h.Read(files["learnings"]), "Write the docs", "in cents")
	expect.Equal(t, []bool{disk.Exists(report), disk.Exists(othersReport)}, []bool{false, true})

	h.Ckpt("export", "--format", "handoff", "--write") // It does not say which checkpoint it is of.
	testbed.Has(t, h.Try("forget", "--line", "Later work").Stderr, "still in", "handoff.json")

	other.Ckpt("uninstall", "--purge", "--yes")
	expect.Equal(t, disk.Exists(othersReport), false)
}

func TestForgettingSearchesSavedStashes(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	filler := strings.Repeat("a line that all versions share\n", 50)
	h.Write("plan.md", "nothing yet\n")
	h.Git("add", ".")
	h.Git("commit", "--quiet", "-m", "first")
	for _, idea := range []string{"a giraffe", "a walrus"} {
		h.Write("plan.md", filler)
		h.Git("add", ".")
		h.Write("plan.md", filler+"Perhaps "+idea+"?\n")
		h.Git("stash", "--quiet")
	}
	h.Git("gc", "--quiet") // The versions become deltas.
	s := workedSession(h, "claude")
	s.Hook(s.OnCommand("git stash clear"))
	h.Git("stash", "clear")

	testbed.Has(t, h.Ckpt("forget", "--line", "walrus"), "still in", "the stash's entry", "--snapshots")
	expect.Equal(t, strings.Count(h.Ckpt("undo", "--dry-run"), "git stash pop"), 2)
	testbed.Has(t, h.Ckpt("forget", "--line", "walrus", "--snapshots"), "Took 1 file out")
	testbed.Has(t, h.Try("forget", "--line", "walrus").Stderr, "0 lines")
	testbed.Has(t, h.Ckpt("undo", "--yes"), "Cannot be restored", "forgotten")
	testbed.Has(t, h.Git("stash", "show", "--patch"), "giraffe")
}
