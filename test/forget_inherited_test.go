package test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// walrusSession leaves a finished session in which a rule, a goal, a task, a file and a check all name the walrus.
func walrusSession(h *testbed.Home) *testbed.Session {
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Turn("Never feed the walrus after midnight. Build the walrus feeder.", "Built it.",
		synth.Tasks(checkpoint.Task{ID: "1", Title: "Weigh the walrus", Status: checkpoint.Pending}),
		synth.Edit("walrus.go"), synth.Run("go test ./walrus", "ok", 0))
	s.End("")
	return s
}

// heir returns a session that has taken over the walrus, and has a checkpoint of its own.
func heir(h *testbed.Home) *testbed.Session {
	h.T.Helper()
	s := h.Session("claude")
	testbed.Has(h.T, s.Start(harness.Startup), "walrus")
	s.Turn("Go on.", "Rewrote the login page in Svelte.", synth.Edit("web/login.svelte"))
	testbed.Has(h.T, h.Ckpt("show"), "walrus")
	return s
}

func TestForgettingASessionReachesItsHeirs(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	workedSession(h, "claude").End("")
	h.Ckpt("resume", "invoice")
	doomed := walrusSession(h)
	heir(h).End("")
	h.Ckpt("save", "--decision", "Round each line")
	last := heir(h)
	h.Ckpt("recall", "walrus")
	h.Ckpt("forget", doomed.ID)
	testbed.Lacks(t, h.StoreBytes(), "walru")
	brief := last.Compact()
	testbed.Lacks(t, brief, "walrus")
	// What the forgotten session only passed on is not its own.
	testbed.Has(t, brief, standingRule, "Round each line", "Svelte")
	testbed.Has(t, h.Ckpt("recall", "round"), "Round each line")

	last.Turn("Never feed the walrus after midnight.", "Understood.")
	last.End("")
	heir(h)
}

func TestForgettingASaveRemovesWhatItWasFirstToGive(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "--decision", "Round each line")
	doomed := testbed.JSON[checkpoint.Meta](h, "save", "--decision", "Round each line", "--goal", queueLine)
	h.Ckpt("save", "--next", "Write the docs")
	s := heir(h)
	h.Ckpt("forget", doomed.ID)
	brief := s.Compact()
	testbed.Lacks(t, brief+h.StoreBytes(), "walrus")
	testbed.Has(t, brief, "Round each line")
}

func TestWhatWasForgottenElsewhereLeavesTheSessionsHere(t *testing.T) {
	t.Parallel()
	for kind, give := range map[string]func(*testbed.Home) (id string){
		"session": func(h *testbed.Home) string { return walrusSession(h).ID },
		"checkpoint": func(h *testbed.Home) string {
			return testbed.JSON[checkpoint.Meta](h, "save", "--decision", queueLine).ID
		},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			here, there, folder := testbed.NewHome(t), testbed.NewHome(t), t.TempDir()
			run := func(h *testbed.Home, verb string) {
				h.Ckpt(verb, folder, "--name", "shop", map[string]string{"push": "--all", "pull": "--trust"}[verb])
			}
			id := give(here)
			s := heir(here)
			run(here, "push")
			run(there, "pull")
			there.Ckpt("forget", id)
			// The machine that has not heard goes on, and pushes both before and after the other.
			work(s)
			run(here, "push")
			run(there, "pull")
			run(there, "push")
			s.Turn("Add a logout button.", "Added it.", synth.Edit("web/logout.svelte"))
			run(here, "push")
			testbed.Lacks(t, there.StoreBytes()+there.With("CKPT_HOME="+folder).StoreBytes(), "walrus")

			run(here, "pull")
			testbed.Lacks(t, here.StoreBytes(), "walrus")
			brief := s.Compact()
			s.End("")
			here.Ckpt("save", "--next", "Write the docs")
			testbed.Lacks(t, brief+here.Ckpt("show"), "walrus")
			testbed.Has(t, brief, standingRule)
		})
	}
}

// The new session has read the checkpoint and waits for git, so the forgetting cannot see it yet.
func TestForgettingReachesASessionThatIsJustStarting(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	first := workedSession(h, "claude")
	first.End("")
	slow := filepath.Join(h.Dir, "slow")
	shim := h.Write(filepath.Join(slow, "git"), "#!/bin/sh\n: >\"$HOME/asked\"\nuntil [ -e \"$HOME/forgotten\" ]; do sleep 0.02; done\nexit 1\n")
	expect.OK(t, os.Chmod(shim, 0o700))
	next := h.With("PATH=" + slow + ":/usr/bin:/bin").Session("claude")
	var starting sync.WaitGroup
	starting.Go(func() { next.Start(harness.Startup) })
	testbed.Eventually(t, "the hook asks git", func() bool { return disk.Exists(filepath.Join(h.Dir, "asked")) })
	h.Ckpt("forget", first.ID)
	h.Write(filepath.Join(h.Dir, "forgotten"), "")
	starting.Wait()

	next.Home = h
	otherWork(next)
	brief := next.Compact()
	testbed.Has(t, brief, "Svelte")
	testbed.Lacks(t, brief, standingRule)
}
