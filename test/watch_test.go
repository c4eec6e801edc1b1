package test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// savedSoFar waits for a number of checkpoints and returns them as "trigger@tokens", oldest first.
func savedSoFar(t *testing.T, h *testbed.Home, count int) []string {
	t.Helper()
	var metas []checkpoint.Meta
	testbed.Eventually(t, fmt.Sprintf("there are %d checkpoints", count), func() bool {
		metas = h.Checkpoints()
		return len(metas) >= count
	})
	var saved []string
	for _, meta := range slices.Backward(metas) {
		saved = append(saved, fmt.Sprintf("%s@%d", meta.Trigger, meta.Tokens))
	}
	return saved
}

func wantSaved(t *testing.T, h *testbed.Home, want ...string) {
	t.Helper()
	if got := savedSoFar(t, h, len(want)); !slices.Equal(got, want) {
		t.Fatalf("saved %q, want %q\n%s", got, want, h.Failures())
	}
}

func TestWatcherSavesAtEachInterval(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		h.Configure("triggers:\n  context_size: 0\n  shares: []\n")
		h.Watch()
		s := h.Session(agent)
		s.Start(harness.Startup) // Neither the transcript nor its folder exists yet.
		s.Do(synth.Prompt("Port the parser."), synth.Usage(49_000)).Do(synth.Usage(51_000))
		wantSaved(t, h, "interval@51000")
		s.Do(synth.Usage(100_000)).Do(synth.Usage(101_000))
		wantSaved(t, h, "interval@51000", "interval@101000")
		s.Do(synth.Compact(8000), synth.Usage(8000), synth.Usage(57_000), synth.Usage(59_000))
		wantSaved(t, h, "interval@51000", "interval@101000", "interval@59000")
	})
}

func TestWatcherUsesEachSessionsOwnSettings(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.With("CKPT_ROUTE=watchers", "CKPT_TRIGGERS_TOKEN_INTERVAL=10").Watch()
	plain, routed := h.Session("claude"), h.With("CKPT_ROUTE=billing", "CKPT_TRIGGERS_TOKEN_INTERVAL=1000").Session("claude")
	for _, s := range []*testbed.Session{plain, routed} {
		s.Start(harness.Startup)
		s.Do(synth.Prompt("Port the parser."), synth.Usage(2000))
	}
	wantSaved(t, h, "interval@2000")
	plain.Do(synth.Usage(50_000))
	wantSaved(t, h, "interval@2000", "interval@50000")
	if saved := h.Checkpoints(); saved[0].Route != "default" || saved[1].Route != "billing" {
		t.Errorf("routes: %+v", saved)
	}
}

func TestEachTriggerFiresOnce(t *testing.T) {
	t.Parallel()
	task := func(status checkpoint.TaskStatus) synth.Step {
		return synth.Tasks(checkpoint.Task{ID: "1", Title: "Write the lexer", Status: status}, checkpoint.Task{ID: "2", Title: "Write the parser", Status: checkpoint.Pending})
	}
	failure := synth.Run("go test ./...", "--- FAIL: TestLexer\nFAIL", 1)
	var tenFiles []synth.Step
	for i := range 10 {
		tenFiles = append(tenFiles, synth.Edit(fmt.Sprintf("pkg/file%d.go", i)))
	}
	tests := []struct {
		want, settings string
		steps          []synth.Step
	}{
		{"size@20000", "context_size: 20000", []synth.Step{synth.Usage(20_000)}},
		{"share@14000", "compacts_at: 40000", []synth.Step{synth.Usage(14_000)}},
		{"time@1000", "time: 2s", []synth.Step{synth.Edit("lexer.go")}},
		{"task@1000", "task: on", []synth.Step{task(checkpoint.InProgress), task(checkpoint.Completed)}},
		{"commit@1000", "commit: on", []synth.Step{synth.Run("git commit -m 'Add the lexer'", "[main 1a2b3c4] Add the lexer\n 1 file changed", 0)}},
		{"fixed@1000", "fixed: on", []synth.Step{failure, synth.Edit("lexer.go"), synth.Run("go test ./...", "ok  \tapp\t0.1s", 0)}},
		{"files@1000", "files: 10", tenFiles},
		{"wear@1000", "wear: on", []synth.Step{failure, synth.Edit("lexer.go"), failure, synth.Edit("lexer.go"), failure}},
	}
	for _, test := range tests {
		t.Run(test.want, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			h.Write(".ckpt.yaml", "triggers:\n  "+test.settings+"\n")
			h.Watch()
			s := h.Session("claude")
			s.Start(harness.Startup)
			s.Do(slices.Concat([]synth.Step{synth.Prompt("Port the parser."), synth.Usage(1000)}, test.steps)...)
			wantSaved(t, h, test.want)
			// The next checkpoint shows that none came between.
			s.Do(synth.Read("go.mod", "module app"))
			s.Do(synth.Usage(90_000))
			wantSaved(t, h, test.want, "interval@90000")
		})
	}
}

func TestHookRecordsTheTriggerWithoutAWatcher(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("codex")
	commit := synth.Run("git commit -m 'Add the lexer'", "[main 1a2b3c4] Add the lexer", 0)
	s.Turn("Commit it.", "Committed the lexer.", synth.Usage(1000), commit)
	s.Home = h.With("CKPT_TRIGGERS_COMMIT=off")
	s.Turn("Commit the parser.", "Committed the parser.", synth.Run("git commit -m 'Add the parser'", "[main 5d6e7f8] Add the parser", 0))
	// Codex compacts at 244,800 tokens, of which 35% is 85,680.
	s.Home = h.With("CKPT_TRIGGERS_TOKEN_INTERVAL=0")
	s.Turn("Write the docs.", "Wrote the docs.", synth.Usage(85_000), synth.Edit("README.md"))
	s.Turn("Write the changelog.", "Wrote the changelog.", synth.Usage(86_000), synth.Edit("CHANGELOG.md"))
	wantSaved(t, h, "commit@1000", "turn@1000", "turn@85000", "share@86000")
}

func TestAdviceGoesToTheUserOnce(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_TRIGGERS_COMPACTS_AT=100000")
	s := h.Session("claude")
	turn := func(tokens int, steps ...synth.Step) string {
		reply := s.Turn("Go on.", "Done.", append(steps, synth.Usage(tokens))...)
		if reply.Context != "" {
			t.Errorf("the model got %q", reply.Context)
		}
		return reply.Notice
	}
	failure := synth.Run("go test ./...", "--- FAIL: TestLexer\nFAIL", 1)
	for i, step := range []struct{ got, want string }{
		{turn(69_000), ""}, {turn(71_000), "Plan a restart"}, {turn(75_000), ""}, {turn(85_000), ""},
		{turn(86_000, failure, failure, failure), ""}, {turn(86_100, failure), ""}, {turn(86_200, failure), "Restart now"}, {turn(87_000), ""},
		{turn(72_000, synth.Compact(5000)), "Plan a restart"},
	} {
		if (step.got == "") != (step.want == "") || !strings.Contains(step.got, step.want) {
			t.Errorf("turn %d: advised %q, want %q", i, step.got, step.want)
		}
	}
	old := h.Session("claude")
	old.At = old.At.AddDate(0, 0, -1)
	testbed.Has(t, old.Turn("Go on.", "Done.", synth.Usage(81_000)).Notice, "Restart now", "81%")
}

func TestWatcherTakesInThoughtsSavedByRename(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Watch()
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Do(synth.Prompt("Port the parser."), synth.Usage(1000))
	var want []string
	for i, name := range []string{"THOUGHTS.md", "THOUGHTS.md", ".autonomous/runs/today/THOUGHTS.md"} {
		decision := fmt.Sprintf("use grammar number %d for the expressions", i)
		if err := os.Rename(h.Write(name+".tmp", "Decision: "+decision+"\n"), h.Path(name)); err != nil {
			t.Fatal(err)
		}
		want = append(want, "thoughts@1000")
		wantSaved(t, h, want...)
		testbed.Has(t, h.Ckpt("show"), decision)
	}
}

func TestWatcherFollowsAReplacedTranscript(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Watch()
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Do(synth.Prompt("Port the parser."), synth.Usage(50_000))
	wantSaved(t, h, "interval@50000")
	if err := os.Rename(h.Write(s.Path+".new", h.Read(s.Path)), s.Path); err != nil {
		t.Fatal(err)
	}
	s.Do(synth.Usage(100_000))
	wantSaved(t, h, "interval@50000", "interval@100000")
}

func TestOneOfManyWatchersStays(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	exited := make(chan int)
	running := map[int]*os.Process{}
	for range 16 {
		cmd := h.Command(testbed.Binary("ckpt-watch"))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Process.Kill() })
		running[cmd.Process.Pid] = cmd.Process
		go func() {
			_ = cmd.Wait()
			exited <- cmd.Process.Pid
		}()
	}
	for range 15 {
		delete(running, <-exited)
	}
	testbed.Eventually(t, "the last one holds the lock", func() bool { return running[watchlock.Look(h.Paths().Run()).PID] != nil })
	for _, last := range running {
		_ = last.Kill()
	}
	<-exited
	h.Watch()
}

func TestHooksStartOneWatcherThatLeavesWhenIdle(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_WATCH_AUTOSTART=true")
	h.Configure("watch:\n  idle: 3s\n")
	t.Cleanup(func() { _, _ = watchlock.Stop(h.Paths().Run()) })
	for i := range 100 {
		s := h.Session("codex")
		s.Start(harness.Startup)
		if i%2 == 0 {
			s.End("")
		}
	}
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Do(synth.Prompt("Port the parser."), synth.Usage(50_000))
	wantSaved(t, h, "interval@50000")
	testbed.Eventually(t, "the watcher has left", func() bool { return !watchlock.Running(h.Paths().Run()) })

	// A session that comes back to life gets a new one at its next command.
	s.Do(synth.Usage(100_000)).Hook(s.OnCommand("ls"))
	wantSaved(t, h, "interval@50000", "interval@100000")
}

func TestWatcherLeavesWithItsStore(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	exited := h.Watch()
	workedSession(h, "claude")
	testbed.Eventually(t, "the store is removed", func() bool { return os.RemoveAll(h.Store) == nil })
	<-exited
}

func TestWatcherWatchesOnlyLiveSessions(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/fdinfo"); err != nil {
		t.Skip("watches are counted through /proc")
	}
	h := testbed.NewHome(t)
	s := h.Session("codex")
	for i := range 2000 {
		h.Write(filepath.Join(h.Dir, ".codex", "sessions", "2026", fmt.Sprintf("%02d/%02d/rollout-%d.jsonl", i%12, i%28, i)), "{}\n")
	}
	for range 5 {
		workedSession(h, "codex").End("")
	}
	before := len(h.Checkpoints())
	h.Watch()
	s.Start(harness.Startup)
	s.Do(synth.Prompt("Port the parser."), synth.Usage(50_000))
	savedSoFar(t, h, before+1)
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", watchlock.Look(h.Paths().Run()).PID))
	watches := 0
	for _, path := range descriptors {
		info, _ := os.ReadFile(path)
		watches += strings.Count(string(info), "inotify wd:")
	}
	if watches == 0 || watches > 4 || len(descriptors) > 40 {
		t.Errorf("%d watches and %d descriptors for one live session", watches, len(descriptors))
	}
}
