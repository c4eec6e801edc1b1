package test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

type listedWork struct {
	ID, Title, Branch, Route, Checkpoint, Session, Agent, Tree string
	Finished, Chosen                                           bool
}

func listWork(h *testbed.Home, flags ...string) []listedWork {
	h.T.Helper()
	return testbed.JSON[[]listedWork](h, append([]string{"resume"}, flags...)...)
}

// toolsOf starts the MCP server of a Codex session.
func toolsOf(s *testbed.Session) *testbed.MCP {
	tools := s.Home.MCP("--agent", "codex")
	tools.Meta = `{"threadId":"` + s.ID + `"}`
	return tools
}

func removeIndex(h *testbed.Home) {
	h.T.Helper()
	files, _ := filepath.Glob(filepath.Join(h.Store, "*", "index.db*"))
	if len(files) == 0 {
		h.T.Fatal("there is no index")
	}
	for _, file := range files {
		if err := os.Remove(file); err != nil {
			h.T.Fatal(err)
		}
	}
}

func TestResumeListsAndFindsWorkAcrossTreesAndAgents(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	testbed.Has(t, h.Ckpt("resume"), "No open work")
	tree := filepath.Join(h.Dir, "db")
	h.Git("worktree", "add", "-b", "postgres", tree)
	there := migration.begin(started(h.In(tree), "codex"))
	early := h.In(tree).Checkpoints()[0].ID
	there.Turn("Go on.", "Next I will "+migration.next+".", synth.Edit("db/search.go"))
	refunds.begin(started(h.With("CKPT_ROUTE=Charges"), "gemini")).End("")
	done := started(h, "claude")
	done.Turn("Fix the typo in the catalogue page.", "Fixed.", synth.Edit("README.md"), commit("Fix a typo"))
	done.End("")
	started(h, "claude").Do(synth.Prompt(limiter.goal), synth.Edit(limiter.file)) // No hook has told of this yet.

	list := h.Ckpt("resume")
	testbed.Has(t, list, limiter.goal, "Charges: "+refunds.goal, migration.goal, "postgres", "codex", " db ")
	testbed.Lacks(t, list, "typo")
	testbed.Has(t, h.Ckpt("resume", "--all"), "finished", "typo")
	testbed.Has(t, h.Ckpt("resume", "--limit", "1"), "latest 1")

	want := listWork(h)[2]
	for _, name := range []string{want.ID, want.Checkpoint, early, early[len(early)-6:], there.ID, there.ID[:8], "postgres", "CATALOGUE", "mysql migrate"} {
		if got := testbed.JSON[listedWork](h, append([]string{"resume"}, strings.Fields(name)...)...); got.Checkpoint != want.Checkpoint || !got.Chosen {
			t.Errorf("%q chose %+v", name, got)
		}
	}
	testbed.Has(t, h.Ckpt("resume", "postgres"), migration.goal, "on branch postgres, in "+tree)
	testbed.Has(t, h.Ckpt("resume", "charges"), refunds.goal)
	testbed.Has(t, h.Try("resume", "the").Stderr, "ambiguous", want.ID, limiter.goal)
	testbed.Has(t, h.Try("resume", "100% '; DROP TABLE work").Stderr, "not found", "ckpt resume --all")
	testbed.Has(t, h.Try("resume", "").Stderr, "give an id")
	testbed.Has(t, h.In(t.TempDir()).Try("resume", want.Checkpoint).Stderr, "not found")
	testbed.Has(t, h.Ckpt("resume"), "The next session here continues “"+refunds.goal)
	h.Ckpt("resume", "--cancel")
	testbed.Lacks(t, h.Session("codex").Start(harness.Startup), refunds.goal)
}

func TestResumeGivesOldOrRunningWorkToTheNextSessionAtFullSize(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		h = h.With("CKPT_RESTORE_MAX_AGE=1ms")
		limited := h.Session("claude")
		limited.PID, _ = clientProcess(t)
		limited.Start(harness.Startup)
		limiter.begin(limited)
		for i := range 120 {
			limited.Do(synth.Prompt("ok"), synth.Say(fmt.Sprintf("Endpoint /v1/resource%d allows %d calls a minute, because its queries take %d ms.", i, 7*i, 3*i)), synth.EndTurn())
		}
		h.Ckpt("resume", "rate", "limiting")
		limited.Do(synth.Edit("api/window.go"), limiter.fails())

		next := h.Session(agent)
		brief := next.Start(harness.Startup)
		limiter.only(t, brief)
		testbed.Has(t, brief, "The user chose", "window.go")
		if len(brief) > harness.MaxContextBytes || len(brief) < harness.MaxContextBytes/2 {
			t.Errorf("the brief has %d bytes", len(brief))
		}
		isPointer(t, h.Session(agent).Start(harness.Startup), "is old")
		next.Turn("Store the counters somewhere that survives a deploy.", "They are in Redis now.", synth.Edit("cache/redis.go"))
		testbed.Has(t, next.Compact(), limiter.rule)
		if work := listWork(h, "--all"); len(work) != 1 || work[0].Agent != agent || h.Failures() != "" {
			t.Errorf("the work is %+v; failures: %s", work, h.Failures())
		}
	})
}

func TestResumeReachesAHeadlessRunAndKeepsARoutesName(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	limiter.begin(started(h.With("CKPT_ROUTE=limits"), "claude")).End("")
	h.Ckpt("resume", "limits")
	run := h.Session("codex")
	run.Headless = true
	limiter.only(t, run.Do(synth.Usage(0)).Start(harness.Startup))
	run.Turn("Go on.", "Added the header.", synth.Edit("api/header.go"))
	testbed.Has(t, h.Ckpt("show", "--route", "limits"), "header.go", limiter.rule)
	if work := listWork(h); len(work) != 1 || work[0].Route != "limits" || work[0].Session != run.ID {
		t.Errorf("the work is %+v", work)
	}
}

func TestResumeStartsTheClient(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the client is a shell script")
	}
	h := testbed.NewHome(t)
	limiter.begin(started(h, "claude"))
	testbed.Has(t, h.Try("resume", "--agent", "emacs").Stderr, "claude", "codex")
	testbed.Has(t, h.With("PATH="+t.TempDir()).Try("resume", "--agent", "codex").Stderr, "codex is not on PATH")
	testbed.Lacks(t, h.Ckpt("resume"), "The next session")

	next := h.Session("codex")
	payload := h.Write(filepath.Join(h.Dir, "start.json"), string(next.OnStart(harness.Startup)))
	client := h.Write(filepath.Join(h.Dir, "bin", "codex"), fmt.Sprintf("#!/bin/sh\necho \"args: $*\"\n%q --agent codex <%q\nexit 7\n", testbed.Binary("ckpt-hook"), payload))
	if err := os.Chmod(client, 0o700); err != nil {
		t.Fatal(err)
	}
	result := h.With("PATH="+filepath.Dir(client)+":/usr/bin:/bin").Try("resume", "--agent", "codex", "--", "--model", "small")
	testbed.Has(t, result.Stdout, "args: --model small", "The user chose", limiter.rule)
	if result.Code != 7 || result.Stderr != "" {
		t.Errorf("%+v", result)
	}
}

func TestLoadingAdoptsTheWork(t *testing.T) {
	for name, arguments := range map[string]string{"by id": `{"checkpointId":"ID"}`, "by default": `{}`, "by words": `{"checkpointId":"rate limiting","continue":true}`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			limited := h.Session("claude")
			limited.PID, _ = clientProcess(t)
			limited.Start(harness.Startup)
			limiter.begin(limited)
			h.Ckpt("save", "--decision", "Count requests in Redis")
			s := h.Session("codex")
			isPointer(t, s.Start(harness.Startup), "still running")
			s.Do(synth.Prompt("Claude has hit its usage limit, so please take over from its checkpoint."))
			toolsOf(s).Call("workflow_checkpoint_load", strings.Replace(arguments, "ID", h.Checkpoints()[0].ID, 1))
			testbed.Has(t, s.Compact(), limiter.goal, limiter.rule, limiter.failure, "Redis")
			if work := listWork(h); len(work) != 1 || work[0].Session != s.ID {
				t.Errorf("the work is %+v", work)
			}
		})
	}
}

func TestLoadingToLookAdoptsNothing(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_RESTORE_MODE=pointer")
	limiter.begin(started(h, "claude")).End("")
	load := `{"checkpointId":"` + h.Checkpoints()[0].ID + `"}`

	busy := refunds.begin(started(h, "codex")).Do(synth.Prompt("How did we do the rate limiting?"))
	toolsOf(busy).Call("workflow_checkpoint_load", load)
	busy.End("")
	testbed.Lacks(t, h.Ckpt("show"), limiter.facts()...)

	fresh := started(h, "codex").Do(synth.Prompt("What was the last session about?"))
	toolsOf(fresh).Call("workflow_checkpoint_load", load)
	fresh.Do(synth.Say("An API feature."), synth.EndTurn())
	migration.begin(fresh)
	migration.only(t, h.Ckpt("show"))
}

func TestLoadingOtherWorkLeavesTheSessionsOwnWhole(t *testing.T) {
	for _, mode := range []string{"inject", "pointer"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t).With("CKPT_RESTORE_MODE=" + mode)
			limiter.begin(started(h, "claude")).End("")
			s := refunds.begin(started(h, "codex")).Do(synth.Prompt("Leave that. Load the other checkpoint."))
			toolsOf(s).Call("workflow_checkpoint_load", `{"checkpointId":"rate limiting","continue":true}`)
			s.Do(synth.Edit(limiter.file)).End("")
			limiter.only(t, h.Ckpt("show"))
			wantOpen(t, h, limiter, refunds)
			refunds.only(t, h.Ckpt("show", listWork(h)[1].ID))
		})
	}
}

func TestLoadingWorkOnTheSameFilesJoinsIt(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_RESTORE_MODE=pointer")
	limiter.begin(started(h, "claude")).End("")
	s := started(h, "codex")
	s.Turn("Count the requests in Redis.", "They are counted there.", synth.Edit(limiter.file))
	toolsOf(s.Do(synth.Prompt("Load the other checkpoint."))).Call("workflow_checkpoint_load", `{"checkpointId":"rate limiting","continue":true}`)
	s.End("")
	testbed.Has(t, h.Ckpt("show"), limiter.rule, "Redis")
}

func TestLoadingAnotherBranchsWorkUnaskedAdoptsItOnlyIfTheRequestFits(t *testing.T) {
	t.Parallel()
	for prompt, adopts := range map[string]bool{refunds.goal: false, "Continue the rate limiting": true} {
		h := committedHome(testbed.NewHome(t))
		h.Git("checkout", "-b", "feature")
		limiter.begin(started(h, "claude")).End("")
		h.Git("checkout", "-b", "hotfix", "main")
		s := started(h, "codex").Do(synth.Prompt(prompt))
		testbed.Has(t, toolsOf(s).Call("workflow_checkpoint_load", `{}`), limiter.goal)
		if brief := s.Do(synth.Edit(refunds.file)).Compact(); strings.Contains(brief, limiter.rule) != adopts {
			t.Errorf("after %q the brief is:\n%s", prompt, brief)
		}
	}
}
