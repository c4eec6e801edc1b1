package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

const (
	standingRule = "Never add a co-author line to commits"
	openStep     = "add tests for the invoice totals"
	changedFile  = "billing/invoice.go"
)

// workedSession returns a started session with a rule, a changed file and a next step.
func workedSession(h *testbed.Home, agent string) *testbed.Session {
	s := h.Session(agent)
	s.Start(harness.Startup)
	work(s)
	return s
}

func work(s *testbed.Session) {
	s.Turn(standingRule+". Add tax to the invoice totals.", "Added tax to `Invoice.Total`. Next I will "+openStep+".", synth.Edit(changedFile))
}

func otherWork(s *testbed.Session) {
	s.Turn("Rewrite the login page in Svelte.", "Rewrote the login page in Svelte.", synth.Edit("web/login.svelte"))
}

func hasWork(t *testing.T, brief string) {
	t.Helper()
	if !strings.HasPrefix(brief, "# Checkpoint") {
		t.Errorf("not a brief: %q", brief)
	}
	testbed.Has(t, brief, standingRule, openStep, changedFile)
}

func isPointer(t *testing.T, context string, parts ...string) {
	t.Helper()
	if !strings.HasPrefix(context, "ckpt:") || strings.Contains(context, "\n") {
		t.Errorf("not a pointer: %q", context)
	}
	testbed.Has(t, context, parts...)
}

// clientProcess returns the id of a process that stands for a client, and a way to kill it.
func clientProcess(t *testing.T) (pid int, kill func()) {
	t.Helper()
	cmd := exec.Command("git", "hash-object", "--stdin")
	cmd.Env = []string{}
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	t.Cleanup(kill)
	return cmd.Process.Pid, kill
}

func TestCompactionRestoresTheSession(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := workedSession(h, agent)
		s.Hook(s.OnCompact())
		s.Do(synth.Compact(3000))
		reply := s.Hook(s.OnStart(harness.Compact))
		hasWork(t, reply.Context)
		testbed.Has(t, reply.Context, h.Checkpoints()[0].ID, "this session")
		testbed.Lacks(t, reply.Context, "background")
		if !strings.HasPrefix(reply.Notice, "ckpt: restored") || strings.Contains(reply.Notice, "\n") {
			t.Errorf("the user saw %q", reply.Notice)
		}
		if failures := h.Failures(); failures != "" {
			t.Error(failures)
		}
	})
}

func TestRuleSurvivesALongSession(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := workedSession(h, agent)
		story := synth.NewStory(7)
		for range 3 {
			for range 67 {
				s.Do(story.Turn()...)
			}
			_, rules, _ := strings.Cut(s.Compact(), "## Rules")
			rules, _, _ = strings.Cut(rules, "\n## ")
			testbed.Has(t, rules, standingRule)
		}
	})
}

func TestRestoreLeadsWithTheOpenRequest(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := h.Session(agent)
		s.Start(harness.Startup)
		s.Turn("Rename the mailer package to outbox.", "Renamed the package; the tests pass.", synth.Edit("outbox/send.go"), synth.Run("go test ./...", "ok", 0))
		s.Do(synth.Prompt("Now add retries with backoff to the webhook sender."), synth.Edit("hooks/sender.go"), synth.Edit("hooks/backoff.go"))
		brief := s.Compact()
		_, goal, _ := strings.Cut(brief, "## Goal\n")
		first, _, _ := strings.Cut(goal, "\n")
		testbed.Has(t, first, "retries with backoff")
		testbed.Has(t, brief, "sender.go", "backoff.go")
		open, _, _ := strings.Cut(brief, "## Files")
		testbed.Lacks(t, open, "Rename the mailer")
	})
}

func TestUnchangedStateIsSavedOnce(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := workedSession(h, agent)
		s.Hook(s.OnStop("Added tax to `Invoice.Total`. Next I will " + openStep + "."))
		s.Hook(s.OnCompact())
		s.End("")
		s.End("")
		if saved := h.Checkpoints(); len(saved) != 1 || saved[0].Session != s.ID || saved[0].Agent != agent {
			t.Errorf("saved %+v", saved)
		}
	})
}

func TestUnfinishedTurnsAreSaved(t *testing.T) {
	t.Parallel()
	for _, event := range []string{"Interrupt", "StopFailure", "SessionEnd", "PreCompact"} {
		h := testbed.NewHome(t)
		s := h.Session("claude").Do(synth.Prompt("Add tax to the invoice totals."), synth.Edit(changedFile))
		s.Hook(s.Payload(event))
		testbed.Has(t, h.Ckpt("show"), "Add tax", changedFile)
	}
}

func TestClearRestoresTheSameClientsSession(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	mine, neighbour, cleared, again := h.Session("claude"), h.Session("claude"), h.Session("claude"), h.Session("claude")
	mine.PID, _ = clientProcess(t)
	neighbour.PID, _ = clientProcess(t)
	cleared.PID, again.PID = mine.PID, mine.PID
	mine.Start(harness.Startup)
	neighbour.Start(harness.Startup)
	work(mine)
	otherWork(neighbour)

	mine.End(harness.Clear)
	brief := cleared.Start(harness.Clear)
	hasWork(t, brief)
	testbed.Has(t, brief, "background", "next request wins", "just now")
	testbed.Lacks(t, brief, "Svelte")

	cleared.End(harness.Clear)
	hasWork(t, again.Start(harness.Clear))
	if saved := h.Checkpoints(); len(saved) != 2 {
		t.Errorf("a session that did nothing saved a checkpoint: %+v", saved)
	}
}

func TestClearWithoutAPid(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"codex", "gemini"} {
		h := testbed.NewHome(t)
		s := workedSession(h, agent)
		for range 2 {
			if agent == "gemini" {
				s.End(harness.Clear)
			}
			s = h.Session(agent)
			hasWork(t, s.Start(harness.Clear))
		}
	}
}

func TestAmbiguousClearOnlyPoints(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	first, second := h.Session("codex"), h.Session("codex")
	first.Start(harness.Startup)
	second.Start(harness.Startup)
	work(first)
	otherWork(second)
	isPointer(t, h.Session("codex").Start(harness.Clear), h.Checkpoints()[0].ID, h.Checkpoints()[1].ID)
}

func TestNewStartAfterAKillInMidTurn(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := h.Session(agent)
		pid, kill := clientProcess(t)
		s.PID = pid
		s.Start(harness.Startup)
		s.Do(synth.Prompt(standingRule+". Add tax to the invoice totals."), synth.Edit(changedFile), synth.Say("Next I will "+openStep+"."))
		kill()
		for _, next := range synth.Agents() {
			hasWork(t, h.Session(next).Start(harness.Startup))
		}
	})
}

func TestRunningSessionIsOnlyPointedTo(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.PID, _ = clientProcess(t)
	s.Start(harness.Startup)
	work(s)
	other := h.Session("claude")
	isPointer(t, other.Start(harness.Startup), "still running", h.Checkpoints()[0].ID)
	otherWork(other)
	testbed.Lacks(t, other.Compact(), standingRule, changedFile)
}

func TestGrowingTranscriptIsOnlyPointedTo(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "codex")
	stop := make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		for tick := time.Tick(5 * time.Millisecond); ; <-tick {
			select {
			case <-stop:
				return
			default:
				_ = s.Append(synth.Read("go.mod", "module app"))
			}
		}
	})
	context := h.Session("codex").Start(harness.Startup)
	close(stop)
	writer.Wait()
	isPointer(t, context, "still running")
}

func TestOldCheckpointIsOnlyPointedTo(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_RESTORE_MAX_AGE=1ms")
	s := workedSession(h, "claude")
	s.End("")
	isPointer(t, h.Session("claude").Start(harness.Startup), "is old")
	hasWork(t, s.Compact())
}

func TestRestoreModes(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "claude")
	s.Home = h.With("CKPT_RESTORE_MODE=pointer")
	isPointer(t, s.Compact(), "ckpt show "+h.Checkpoints()[0].ID)
	h.Ckpt("remember", "--critical", "Keep the public API stable")
	pinned := s.Compact()
	testbed.Has(t, pinned, "Keep the public API stable", "ckpt show")
	testbed.Lacks(t, pinned, changedFile)
	s.Home = h.With("CKPT_RESTORE_MODE=off")
	if context := s.Compact(); context != "" {
		t.Errorf("mode off gave %q", context)
	}
}

func TestDisabledHookRecordsOnlyThatItWasOff(t *testing.T) {
	t.Parallel()
	byVariable, byFile := testbed.NewHome(t).With("CKPT_DISABLE=1"), testbed.NewHome(t)
	byFile.Write(".ckpt.yaml", "disable: true\n")
	for _, h := range []*testbed.Home{byVariable, byFile} {
		context := workedSession(h.With("CKPT_WATCH_AUTOSTART=true"), "claude").Compact()
		if made, _ := os.ReadDir(h.Store); context != "" || len(made) != 1 || strings.Contains(h.StoreBytes(), h.Dir) {
			t.Errorf("a disabled hook gave %q or made %v", context, made)
		}
	}
	if result := byVariable.Exec("", testbed.Binary("ckpt-watch")); result.Code != 0 {
		t.Errorf("a disabled watcher: %+v", result)
	}
}

func TestHeadlessRuns(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex"} {
		h := testbed.NewHome(t)
		headless := func(h *testbed.Home) (*testbed.Session, string) {
			s := h.Session(agent)
			s.Headless = true
			return s, s.Do(synth.Usage(0)).Start(harness.Startup)
		}
		workedSession(h, agent).End("")
		run, context := headless(h)
		if context != "" {
			t.Errorf("a headless run on the default route got %q", context)
		}
		otherWork(run)
		run.End("")
		brief := h.Session(agent).Start(harness.Startup)
		hasWork(t, brief)
		testbed.Lacks(t, brief, "Svelte")

		routed := h.With("CKPT_ROUTE=nightly")
		run, _ = headless(routed)
		otherWork(run)
		run.End("")
		_, brief = headless(routed)
		testbed.Has(t, brief, "Svelte", "route nightly")
		testbed.Lacks(t, brief, standingRule)
	}
}

func TestResumeGivesOnlyWhatWasMissed(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		first, second := h.Session(agent), h.Session(agent)
		first.Start(harness.Startup)
		second.Start(harness.Startup)
		work(first)
		otherWork(second)
		second.End("")

		brief := first.Start(harness.Resume)
		hasWork(t, brief)
		testbed.Lacks(t, brief, "Svelte")

		first.End("")
		if context := first.Start(harness.Resume); context != "" {
			t.Errorf("a resume that missed nothing got %q", context)
		}
		first.Do(synth.Compact(3000)).End("")
		hasWork(t, first.Start(harness.Resume))

		first.End("")
		h.Ckpt("save", "--session", first.ID, "--decision", "Round each line, not the total")
		testbed.Has(t, first.Start(harness.Resume), "Round each line")
	})
}

func TestResumeUnderANewIDFindsItsHistory(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	old := workedSession(h, "claude")
	h.Ckpt("save", "--session", old.ID, "--decision", "Round each line, not the total")
	old.End("")
	newer := h.Session("claude")
	otherWork(newer)
	newer.End("")

	for _, cause := range []harness.Cause{harness.Resume, harness.Fork} {
		copied := h.Session("claude")
		history := strings.ReplaceAll(h.Read(old.Path), `"sessionId":"`+old.ID+`"`, fmt.Sprintf(`"sessionId":%q,"forkedFrom":{"sessionId":%q}`, copied.ID, old.ID))
		h.Write(copied.Path, history)
		brief := copied.Start(cause)
		hasWork(t, brief)
		testbed.Has(t, brief, "Round each line")
		testbed.Lacks(t, brief, "Svelte")
	}
}

func TestForkBeforeItsTranscriptExists(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	parent, fork := h.Session("claude"), h.Session("claude")
	parent.PID, _ = clientProcess(t)
	fork.PID = parent.PID
	parent.Start(harness.Startup)
	work(parent)
	parent.End(harness.Resume)
	hasWork(t, fork.Start(harness.Fork))
}

func TestWorkTreesStayApart(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("commit", "--allow-empty", "-m", "start")
	one, two, link := filepath.Join(h.Dir, "one", "app"), filepath.Join(h.Dir, "two", "app"), filepath.Join(h.Dir, "link")
	h.Git("worktree", "add", "-b", "one", one)
	h.Git("worktree", "add", "-b", "two", two)
	h.In(one).Write("deep/er/file.txt", "x")
	if err := os.Symlink(one, link); err != nil {
		t.Fatal(err)
	}
	workedSession(h.In(one), "claude").End("")
	second := h.In(two).Session("claude")
	if context := second.Start(harness.Startup); context != "" {
		t.Errorf("another work tree got %q", context)
	}
	otherWork(second)
	for _, dir := range []string{filepath.Join(one, "deep", "er"), link} {
		brief := h.In(dir).Session("claude").Start(harness.Startup)
		hasWork(t, brief)
		testbed.Lacks(t, brief, "Svelte")
	}
}

func TestSubagentsCompactionGetsNothingOfTheWork(t *testing.T) {
	t.Parallel()
	for _, agent := range []string{"claude", "codex"} {
		h := testbed.NewHome(t)
		s := workedSession(h, agent)
		const marks = `"agent_id":"a1","agent_type":"explore"`
		s.Hook(s.Payload("PreCompact", `"trigger":"auto"`, marks))
		if reply := s.Hook(s.Payload("SessionStart", `"source":"compact"`, marks)); reply.Notice != "" || strings.Count(reply.Context, "\n## ") != 1 {
			t.Errorf("a subagent got %+v", reply)
		}
		// Older clients sent a subagent's compaction with no mark at all.
		s.Hook(s.OnCompact())
		s.Start(harness.Compact)
		hasWork(t, s.Compact())
	}
}

func TestRepeatedStartInjectsOnce(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := workedSession(h, agent)
		s.Hook(s.OnCompact())
		start := s.Do(synth.Compact(3000)).OnStart(harness.Compact)
		contexts := make([]string, 3)
		var both sync.WaitGroup
		for i := range 2 {
			both.Go(func() { contexts[i] = s.Hook(start).Context })
		}
		both.Wait()
		contexts[2] = s.Hook(start).Context
		if all := strings.Join(contexts, ""); strings.Count(all, "# Checkpoint") != 1 {
			t.Errorf("three deliveries gave %q", contexts)
		}
		hasWork(t, s.Compact())
	})
}

func TestRestoresDoNotFeedOnThemselves(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := workedSession(h, agent)
		var sizes []int
		for range 20 {
			s.End("")
			s = h.Session(agent)
			brief := s.Start(harness.Startup)
			s.Do(synth.Injected(brief))
			s.Turn("Carry on.", "Nothing has changed.", synth.Run("ckpt recall invoice", h.Ckpt("recall", "invoice"), 0))
			sizes = append(sizes, len(brief))
			testbed.Has(t, brief, standingRule)
		}
		if sizes[19] > sizes[2] {
			t.Errorf("the brief grew: %v", sizes)
		}
		last := h.Ckpt("show", "--budget", "4000")
		testbed.Lacks(t, last, "<system-reminder>", "hook_context", "background", "- #")
		if count := strings.Count(last, "- "+standingRule+".\n"); count != 1 {
			t.Errorf("the rule is there %d times:\n%s", count, last)
		}
	})
}

func TestStopBeforeTheLastLineIsWhole(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude").Do(synth.Prompt("Add tax to the invoice totals."), synth.Edit(changedFile))
	const closing = "Added a 19% tax line to `Invoice.Total`. Next I will " + openStep + "."
	line := s.Lines(synth.Say(closing))
	if err := s.Write(line[:len(line)/2]); err != nil {
		t.Fatal(err)
	}
	s.Hook(s.OnStop(closing))
	testbed.Has(t, h.Ckpt("show"), openStep)
	if err := s.Write(line[len(line)/2:]); err != nil {
		t.Fatal(err)
	}
	if brief := s.Compact(); strings.Count(brief, openStep) != 1 || len(h.Checkpoints()) != 1 {
		t.Errorf("the message counts twice or not at all (%d checkpoints):\n%s", len(h.Checkpoints()), brief)
	}
}

func TestRewoundDecisionIsNotRestored(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := workedSession(h, agent)
		s.Turn("We will use Redis for the job queue.", "Decided to use Redis for the job queue.")
		s.Do(synth.Rewind(1))
		s.Turn("We will use Postgres for the job queue.", "Decided to use Postgres for the job queue.")
		brief := s.Compact()
		testbed.Has(t, brief, "Postgres", standingRule)
		testbed.Lacks(t, brief, "Redis")
	})
}

func TestCheckpointOutlivesItsTranscript(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := workedSession(h, agent)
		if err := os.Remove(s.Path); err != nil {
			t.Fatal(err)
		}
		hasWork(t, h.Ckpt("show"))
		hasWork(t, h.Session(agent).Start(harness.Startup))
	})
}

func TestManyPinsStayUnderTheCap(t *testing.T) {
	t.Parallel()
	for _, wording := range []string{"Service %d must never be restarted during business hours", "服务%d在营业时间内绝对不能重启，必须先通知值班人员"} {
		h := testbed.NewHome(t).With("CKPT_RESTORE_BUDGET=100000")
		tools := h.MCP()
		for i := range 500 {
			tools.Call("remember", fmt.Sprintf(`{"text":%q,"critical":true}`, fmt.Sprintf(wording, i)))
		}
		brief := workedSession(h, "claude").Compact()
		if len(brief) > harness.MaxContextBytes || len(brief) < harness.MaxContextBytes/2 {
			t.Errorf("the brief has %d bytes", len(brief))
		}
		testbed.Has(t, brief, fmt.Sprintf(wording, 499), "Left out")
	}
}

func TestBriefOfATranscriptStoresNothing(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := h.Session(agent).Do(synth.Prompt(standingRule+". Add tax."), synth.Edit(changedFile), synth.Say("Next I will "+openStep+"."))
		hasWork(t, h.Ckpt("brief", s.Path))
		testbed.Has(t, h.Ckpt("brief", s.Path, "--explain"), "Kept", "layer: critical", "origin: user", "Dropped")
		if _, err := os.Stat(h.Store); err == nil {
			t.Error("a store was made")
		}
	})
}

func TestUsersTemplate(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "claude")
	path := h.Write(filepath.Join(h.Store, "templates", "brief.tmpl"), "# {{.Title}}\nMy own layout\n")
	testbed.Has(t, s.Compact(), "My own layout")

	h.Write(path, "{{.Title")
	hasWork(t, s.Compact())
	testbed.Has(t, h.Failures(), "brief.tmpl")
	testbed.Has(t, h.Try("show").Stderr, "brief.tmpl", "mend or remove")
}
