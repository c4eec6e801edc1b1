package test

import (
	"path/filepath"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// written changes a file on disk, and returns the step that tells of it.
func written(h *testbed.Home, name string) synth.Step {
	h.Write(name, name+"\n")
	return synth.Edit(name)
}

// write plays a turn that leaves nothing of the task but to commit it.
func (k task) write(s *testbed.Session) *testbed.Session {
	folder := filepath.Dir(k.file)
	s.Turn(k.goal+". "+k.rule+".", "That is written.", written(s.Home, k.file), written(s.Home, folder+"/doc.go"), written(s.Home, folder+"/errors.go"))
	return s
}

func commitByHand(h *testbed.Home, paths ...string) {
	h.Git(append([]string{"add", "--all"}, paths...)...)
	h.Git("commit", "-m", "By hand")
}

func wantOpen(t *testing.T, h *testbed.Home, tasks ...task) {
	t.Helper()
	work := listWork(h)
	for i, k := range tasks {
		if len(work) == len(tasks) && (work[i].Title != k.goal || work[i].Finished) {
			t.Errorf("work %d is %+v, want %q", i, work[i], k.goal)
		}
	}
	if len(work) != len(tasks) {
		t.Errorf("the open work is %+v, want %d pieces", work, len(tasks))
	}
}

func TestWorkCommittedByHandIsFinished(t *testing.T) {
	for name, play := range map[string]func(*testbed.Home, *testbed.Session){
		"after the session": func(h *testbed.Home, s *testbed.Session) {
			s.End("")
			commitByHand(h)
		},
		"in two commits": func(h *testbed.Home, _ *testbed.Session) {
			commitByHand(h, limiter.file)
			commitByHand(h)
		},
		"beside other changes": func(h *testbed.Home, _ *testbed.Session) {
			h.Write("scratch.txt", "mine")
			commitByHand(h, "api")
		},
		"out of a stash that is kept": func(h *testbed.Home, _ *testbed.Session) {
			h.Git("commit", "--allow-empty", "-m", "start")
			h.Git("stash", "--include-untracked")
			h.Git("stash", "apply")
			commitByHand(h)
		},
		"while other changes are stashed": func(h *testbed.Home, _ *testbed.Session) {
			h.Git("commit", "--allow-empty", "-m", "start")
			h.Write("scratch.txt", "mine")
			h.Git("stash", "--include-untracked", "--", "scratch.txt")
			commitByHand(h)
		},
		"on a branch that was then merged": func(h *testbed.Home, _ *testbed.Session) {
			h.Git("commit", "--allow-empty", "-m", "start")
			h.Git("checkout", "-b", "limits")
			commitByHand(h)
			h.Git("checkout", "main")
			h.Git("merge", "limits")
		},
		"before a last question": func(h *testbed.Home, s *testbed.Session) {
			commitByHand(h)
			s.Turn("Which status does a limited call get?", "It gets 429.")
		},
		"after the agent's own commit": func(h *testbed.Home, s *testbed.Session) {
			s.Turn("Commit that and add the window.", "Added.", commit("Add the limiter"), written(h, "api/window.go"))
			commitByHand(h)
		},
		"after a review in another session": func(h *testbed.Home, s *testbed.Session) {
			s.End("")
			started(h, "codex").Turn("Review the rate limiting of the public API.", "It is correct.")
			commitByHand(h)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			play(h, limiter.write(started(h, "claude")))
			brief := freshStart(h)
			testbed.Has(t, brief, limiter.file)
			testbed.Lacks(t, brief, limiter.rule)
			wantOpen(t, h)
			removeIndex(h)
			wantOpen(t, h)
			h.Write(limiter.file, "The next task changes it again.")
			if work := listWork(h, "--all"); len(work) != 1 || !work[0].Finished {
				t.Errorf("the work is %+v", work)
			}
		})
	}
}

func TestACommitThatLeavesSomethingFinishesNothing(t *testing.T) {
	for name, play := range map[string]func(*testbed.Home, *testbed.Session){
		"of some files": func(h *testbed.Home, _ *testbed.Session) { commitByHand(h, limiter.file) },
		"of other files": func(h *testbed.Home, _ *testbed.Session) {
			h.Git("clean", "-fd")
			h.Write("README.md", "other")
			commitByHand(h)
		},
		"while it is stashed": func(h *testbed.Home, _ *testbed.Session) {
			h.Git("stash", "--include-untracked")
			h.Write(limiter.file, "a hotfix")
			commitByHand(h)
		},
		"with a step left": func(h *testbed.Home, s *testbed.Session) {
			s.Turn("Is that all?", "Next I will "+limiter.next+".")
			s.Compact()
			s.Turn("Please go on.", "Done.")
			s.End("")
			started(h, "codex").Turn("Go on.", "I have read it.")
			commitByHand(h)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := committedHome(testbed.NewHome(t))
			play(h, limiter.write(started(h, "claude")))
			testbed.Has(t, underRules(freshStart(h)), limiter.rule)
			wantOpen(t, h, limiter)
		})
	}
}

func TestWorkWhoseChangesWereDroppedIsNotFinishedByALaterCommit(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	limiter.write(started(h, "claude")).End("")
	h.Git("clean", "-fd", "api")
	written(h, refunds.file)
	commitByHand(h)
	wantOpen(t, h, limiter)
	written(h, limiter.file)
	commitByHand(h)
	wantOpen(t, h, limiter)
}

func TestResumeSeesCommitsOnOtherBranchesAndInOtherTrees(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	for name, k := range map[string]task{"kept": refunds, "removed": migration} {
		there := h.In(filepath.Join(h.Dir, name))
		h.Git("worktree", "add", "-b", name, there.Project)
		k.write(started(there, "codex")).End("")
		commitByHand(there)
	}
	h.Git("worktree", "remove", filepath.Join(h.Dir, "removed"))
	limiter.write(started(h, "claude")).End("")
	h.Git("checkout", "-b", "limits")
	commitByHand(h)
	h.Git("checkout", "main")
	wantOpen(t, h)
}

func TestUnfinishedWorkGoesBeforeWorkCommittedByHand(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	migration.begin(started(h, "claude")).End("")
	limiter.write(started(h, "claude")).End("")
	commitByHand(h)
	migration.only(t, freshStart(h))
}

func TestATasksRuleEndsInItsSessionAfterACommitByHand(t *testing.T) {
	for _, cleared := range []bool{false, true} {
		t.Run(map[bool]string{false: "next request", true: "clear"}[cleared], func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			s := limiter.write(started(h, "claude"))
			if commitByHand(h); cleared {
				s.End(harness.Clear)
				s = h.Session("claude")
				testbed.Lacks(t, s.Start(harness.Clear), limiter.rule)
			}
			testbed.Lacks(t, refunds.begin(s).Compact(), limiter.rule)
			wantOpen(t, h, refunds)
			testbed.Has(t, h.Ckpt("resume", "--all"), limiter.goal)
		})
	}
}

func TestARuleThatEndedWithACommitStaysAway(t *testing.T) {
	for name, c := range map[string]struct {
		prompt string
		pieces int
	}{
		"another task in its file": {"Log every request with its tenant and latency.", 2},
		"more on its subject":      {"Make the rate limiting of the public API configurable.", 1},
		"small talk":               {"ok", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			first := started(h, "claude")
			first.Turn(limiter.goal+". "+limiter.rule+".", "Added the limiter.", synth.Edit(limiter.file), commit("Add the limiter"))
			first.End("")
			s := h.Session("claude")
			testbed.Lacks(t, s.Start(harness.Startup), limiter.rule)
			for range 2 {
				s.Turn(c.prompt, "That is written.", synth.Edit(limiter.file))
				testbed.Lacks(t, s.Compact()+h.Ckpt("rules"), limiter.rule)
			}
			s.End("")
			testbed.Lacks(t, freshStart(h), limiter.rule)
			if work := listWork(h, "--all"); len(work) != c.pieces {
				t.Errorf("the work is %+v", work)
			}
		})
	}
}

func TestLoadingCommittedWorkToContinueItBringsItsRulesBack(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	limiter.write(started(h, "claude")).End("")
	commitByHand(h)
	s := started(h, "codex").Do(synth.Prompt("There is more to do on the rate limiting."))
	toolsOf(s).Call("workflow_checkpoint_load", `{"continue":true}`)
	testbed.Has(t, underRules(s.Compact()), limiter.rule)
}

func TestWorkGoesToTheBranchOnWhichItIsCommittedByHand(t *testing.T) {
	for name, play := range map[string]func(*testbed.Session) *testbed.Session{
		"finished":   limiter.write,
		"unfinished": func(s *testbed.Session) *testbed.Session { written(s.Home, limiter.file); return limiter.begin(s) },
	} {
		for first, look := range map[string]func(*testbed.Home) string{
			"start":  freshStart,
			"rules":  func(h *testbed.Home) string { return h.Ckpt("rules") },
			"resume": func(h *testbed.Home) string { return h.Ckpt("resume") },
		} {
			t.Run(name+"/"+first, func(t *testing.T) {
				t.Parallel()
				h := committedHome(testbed.NewHome(t))
				play(started(h, "claude")).End("")
				h.Git("checkout", "-b", "limits")
				commitByHand(h)
				h.Git("checkout", "main")
				testbed.Lacks(t, look(h), limiter.rule, limiter.file)
				if work := listWork(h, "--all"); len(work) != 1 || work[0].Branch != "limits" {
					t.Errorf("the work is %+v", work)
				}
				refunds.only(t, refunds.begin(started(h, "codex")).Compact())
				h.Git("checkout", "limits")
				testbed.Has(t, freshStart(h), limiter.rule, limiter.file)
			})
		}
	}
}

func TestWorkCommittedOnMainStaysThereWhenABranchChangesItsFile(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	written(h, limiter.file)
	s := limiter.begin(started(h, "claude"))
	commitByHand(h)
	time.Sleep(time.Second) // Git logs whole seconds.
	s.Turn("Is that all?", "Next I will "+limiter.next+".")
	s.End("")
	h.Git("checkout", "-b", "typo")
	h.Write(limiter.file, "mended")
	commitByHand(h)
	h.Git("checkout", "main")
	testbed.Has(t, freshStart(h), limiter.rule)
}

func TestAnOpenSessionLeavesWorkThatWasCommittedOnABranch(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	s := limiter.write(started(h, "claude"))
	h.Git("checkout", "-b", "limits")
	commitByHand(h)
	h.Git("checkout", "main")
	refunds.only(t, refunds.begin(s).Compact())
	if work := listWork(h, "--all"); len(work) != 2 || work[0].Branch != "main" || work[1].Branch != "limits" {
		t.Errorf("the work is %+v", work)
	}
}
