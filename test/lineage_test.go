package test

import (
	"os"
	"strings"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func TestATranscriptFromTheFutureDisplacesNothing(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	killed := u.Session("codex")
	killed.Start(harness.Startup)
	killed.Do(synth.Prompt("Rewrite the login page in Svelte."))
	tomorrow := time.Now().AddDate(0, 0, 1)
	u.ok(os.Chtimes(killed.Path, tomorrow, tomorrow))
	workedSession(u.Home, "claude").End("")
	hasWork(t, u.restored())
}

func TestAResumeHearsOfASaveThatALaterOneFollowed(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "codex")
	h.Ckpt("save", "--decision", "Round each line")
	h.MCP("--agent", "codex").Call("workflow_checkpoint_save", "{}")
	s.End("")
	testbed.Has(t, s.Start(harness.Resume), "Round each line")
}

func TestAScriptsSavesBuildOnItsHeadlessRuns(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_ROUTE=nightly")
	run := func(work func(*testbed.Session)) string {
		s := h.Session("claude")
		s.Headless = true
		defer s.End("")
		defer work(s)
		return s.Start(harness.Startup)
	}
	h.Ckpt("init", "Move billing to the new API")
	run(work)
	hasWork(t, h.Session("gemini").Start(harness.Startup))
	h.Ckpt("save", "--tokens", "9000", "--decision", "Round each line")
	testbed.Has(t, run(otherWork), standingRule, changedFile, "Round each line")
}

func TestAResumedSessionGetsWhatWasSavedByHandMeanwhile(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	s := workedSession(u.Home, "claude")
	s.End("")
	u.Ckpt("save", "--decision", "Round each line")
	brief := s.Start(harness.Resume)
	hasWork(t, brief)
	if s.End(""); strings.Count(brief, "- "+standingRule+".\n") != 1 || s.Start(harness.Resume) != "" {
		t.Errorf("something is given twice:\n%s", brief)
	}
	otherWork(s)
	s.End("")
	testbed.Has(t, u.restored(), "Round each line", "Svelte")
}

func TestANewStartHasWhatWasWrittenJustAfterTheEnd(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		for _, late := range []struct {
			file        string
			readAlready bool
		}{{"billing/unread.go", false}, {"billing/unsaved.go", true}} {
			s := workedSession(h, agent)
			s.End("")
			if s.Do(synth.Edit(late.file)); late.readAlready {
				h.Ckpt("recall", "billing")
			}
			testbed.Has(t, h.Session(agent).Start(harness.Startup), late.file)
		}
	})
}
