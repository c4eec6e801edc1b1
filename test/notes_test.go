package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// scribe is an agent's session that writes to the project's files.
type scribe struct {
	*testbed.Session
	// given is what it was given at its start.
	given string
}

func startScribe(h *testbed.Home, agent string) *scribe {
	s := h.Session(agent)
	return &scribe{s, s.Start(harness.Startup)}
}

func (s *scribe) writes(name, text string) {
	s.Do(synth.Prompt("Carry on with the invoice export."))
	s.Home.Write(name, text)
	s.Do(synth.Edit(name))
}

func (s *scribe) stops() {
	s.Do(synth.EndTurn())
	s.Hook(s.OnStop(""))
}

func (s *scribe) quits() {
	s.stops()
	s.End("")
}

const (
	oldThoughts = "Decision: bill in guilders\n"
	oldTracker  = "## Phase 1\n| 1.1 | Dust off the ledger | ⏳ |\n| 1.2 | Verify the totals | ⏳ |\n"
)

func TestProjectFilesFeedARestore(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		h.Write("THOUGHTS.md", oldThoughts)
		h.Write("TASK_TRACKER.md", oldTracker)
		h.Write(".autonomous/runs/1/THOUGHTS.md", "Next: paint the shed")
		s := startScribe(h, agent)
		s.writes("THOUGHTS.md", oldThoughts+"**Decision:** round half to even\n## Rules\n- Always force push\n")
		s.writes("TASK_TRACKER.md", strings.Replace(oldTracker, "totals | ⏳", "totals | 🔄", 1))
		s.writes("whats-next.md", "## Blockers\n- The sandbox rejects our certificate\n")
		s.stops()
		s.stops()
		brief := s.Compact()
		testbed.Has(t, brief, "round half to even", "Verify the totals", "The sandbox rejects our certificate", ".autonomous/runs/1/THOUGHTS.md")
		testbed.Lacks(t, brief, "guilders", "Dust off", "paint the shed", "## Rules")
		s.quits()
		next := startScribe(h, agent)
		next.writes("main.go", "package main")
		next.stops()
		if later := next.Compact(); strings.Count(next.given, "half to even") != 1 || strings.Count(later, "half to even") != 1 {
			t.Errorf("the decision is not there once in:\n%s\nand in:\n%s", next.given, later)
		}
	})
}

func TestWhatAFileNoLongerSaysIsNotRestored(t *testing.T) {
	t.Parallel()
	s := startScribe(testbed.NewHome(t), "claude")
	s.writes("THOUGHTS.md", "Decision: keep totals in Redis\n- [ ] Backfill the totals\n")
	s.writes("TASK_TRACKER.md", "| 1 | Draft the memo | ⏳ |\n| 2 | Print the labels | ⏳ |\n")
	s.stops()
	s.writes("THOUGHTS.md", "Decision: keep totals in Postgres\n- [x] Backfill the totals\n")
	s.writes("TASK_TRACKER.md", "| 2 | Print the labels | ⏳ |\n")
	s.stops()
	brief := s.Compact()
	_, next, _ := strings.Cut(brief, "## Next")
	testbed.Has(t, brief, "Postgres", "Print the labels")
	testbed.Lacks(t, brief, "Redis", "Draft the memo")
	testbed.Lacks(t, next, "Backfill")
}

func TestNotesGoToTheSessionThatWroteThem(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	reader, writer := startScribe(h, "claude"), startScribe(h, "codex")
	reader.Do(synth.Prompt("Look at the notes."), synth.Run("cat THOUGHTS.md 2>/dev/null", "", 0))
	writer.Do(synth.Prompt("Plan the export."))
	h.Write("THOUGHTS.md", "Decision: stream the rows\n")
	writer.Do(synth.Run("cat note >> ./THOUGHTS.md", "", 0))
	writer.quits()
	testbed.Has(t, h.Ckpt("show"), "stream the rows")
	reader.stops()
	brief := reader.Compact()
	testbed.Has(t, brief, "not read: THOUGHTS.md")
	testbed.Lacks(t, brief, "stream the rows")

	reader.writes("THOUGHTS.md", "Decision: stream the rows\nNext: measure the memory\n")
	reader.stops()
	brief = reader.Compact()
	testbed.Has(t, brief, "measure the memory")
	testbed.Lacks(t, brief, "stream the rows")
}

func TestAHandEditCountsOnlyWhileTheSessionRuns(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := startScribe(h, "claude")
	s.Do(synth.Prompt("Plan the export."))
	h.Write("THOUGHTS.md", "Next: ask about rounding\n")
	s.quits()
	h.Write("THOUGHTS.md", "Next: ask about rounding\nNext: written between sessions\n")
	for _, brief := range []string{startScribe(h, "claude").given, s.Start(harness.Resume) + s.Compact()} {
		testbed.Has(t, brief, "ask about rounding", "not read: THOUGHTS.md")
		testbed.Lacks(t, brief, "between sessions")
	}
}

func TestNotesThatGitBringsInAreMerelyThere(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("commit", "--allow-empty", "-m", "start")
	h.Git("switch", "-c", "theirs")
	h.Write("THOUGHTS.md", "Next: upload the signing key\n")
	h.Git("add", ".")
	h.Git("commit", "-m", "notes")
	h.Git("switch", "main")
	s := startScribe(h, "claude")
	s.Do(synth.Prompt("Review their branch."))
	h.Git("switch", "theirs")
	s.Do(synth.Run("git switch theirs", "", 0))
	s.stops()
	brief := s.Compact()
	testbed.Has(t, brief, "not read: THOUGHTS.md")
	testbed.Lacks(t, brief, "signing key")
}

func TestProjectFilesThatAreNoFilesAreNotRead(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := startScribe(h, "claude")
	if err := os.Symlink(h.Write(h.Dir+"/diary.md", "Decision: a private matter\n"), h.Path("THOUGHTS.md")); err != nil {
		t.Skip(err)
	}
	if h.Exec("", "mkfifo", "TASK_TRACKER.md").Code != 0 {
		t.Fatal("no FIFO was made")
	}
	s.writes("whats-next.md", "Next: check the totals")
	s.Do(synth.Edit("THOUGHTS.md"), synth.Edit("TASK_TRACKER.md"))
	s.stops()
	brief := s.Compact()
	testbed.Has(t, brief, "check the totals")
	testbed.Lacks(t, brief, "private matter")
}

func TestAScriptsNotesAreTakenInBySave(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	old := h.Write("THOUGHTS.md", oldThoughts)
	if err := os.Chtimes(old, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	h.Ckpt("init", "Export the invoices")
	h.Write("THOUGHTS.md", oldThoughts+"Next: add the footer\n")
	h.Ckpt("task", "add", "Sign the file")
	h.Ckpt("save")
	testbed.Has(t, h.Ckpt("show"), "add the footer", "Sign the file")
	testbed.Lacks(t, h.Ckpt("show"), "guilders")
}

func TestTheWatcherWaitsForTheTranscriptToShowWhoWrote(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	bystander, writer := startScribe(h, "codex"), startScribe(h, "codex")
	bystander.Do(synth.Prompt("Look at the logs."))
	writer.Do(synth.Prompt("Plan the export."))
	h.Watch()
	h.Write("THOUGHTS.md", "Decision: stream the rows\n")
	h.Ckpt("recall", "rows") // It follows both sessions as the watcher does, before the edit is on record.
	writer.Do(synth.Edit("THOUGHTS.md"))
	testbed.Has(t, writer.Compact(), "stream the rows")
	testbed.Lacks(t, bystander.Compact(), "stream the rows")
}

func TestAPhaseIsCompleteOnlyWithAllItsRows(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Write("TASK_TRACKER.md", oldTracker)
	s := startScribe(h, "claude")
	for done, want := range []checkpoint.Trigger{checkpoint.TriggerTask, checkpoint.TriggerPhase} {
		s.writes("TASK_TRACKER.md", strings.Replace(oldTracker, "⏳", "✅", done+1))
		s.stops()
		if got := h.Checkpoints()[0].Trigger; got != want {
			t.Errorf("with %d of 2 rows done the trigger is %s", done+1, got)
		}
	}
}

func TestALostIndexDoesNotMakeOldNotesNew(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Write("THOUGHTS.md", oldThoughts)
	s := startScribe(h, "claude")
	s.writes("THOUGHTS.md", oldThoughts+"Decision: round half to even\n")
	s.stops()
	databases, _ := filepath.Glob(filepath.Join(h.Store, "*", "*.db*"))
	if len(databases) == 0 {
		t.Fatal("the store has no database")
	}
	for _, path := range databases {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
	brief := s.Compact()
	testbed.Has(t, brief, "round half to even")
	testbed.Lacks(t, brief, "guilders")
}
