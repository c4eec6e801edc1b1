package test

import (
	"os"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func TestWorkFollowsARenamedBranch(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "wip")
	limiter.begin(started(h, "claude")).End("")
	h.Git("checkout", "main")
	refunds.begin(started(h, "claude")).End("")
	h.Git("branch", "-m", "wip", "limits")
	h.Git("branch", "-m", "limits", "feature/rate-limits")
	testbed.Has(t, h.Ckpt("resume", "feature/rate-limits"), limiter.goal)
	h.Ckpt("resume", "--cancel")
	h.Git("checkout", "feature/rate-limits")
	testbed.Has(t, h.Ckpt("resume"), "feature/rate-limits")
	limiter.only(t, freshStart(h))
}

func TestUncommittedWorkComesAlongToANewBranch(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	limiter.write(started(h, "claude")).End("")
	h.Git("stash", "--include-untracked")
	h.Git("checkout", "-b", "hotfix")
	isPointer(t, freshStart(h), "another branch")
	h.Git("checkout", "-b", "limits")
	h.Git("stash", "pop")
	s := h.Session("codex")
	testbed.Has(t, s.Start(harness.Startup), limiter.goal, limiter.file)
	s.Turn("go on", "Written.", synth.Edit(limiter.file))
	testbed.Has(t, underRules(s.Compact()), limiter.rule)
	if work := listWork(h); len(work) != 1 || work[0].Branch != "limits" {
		t.Errorf("the work is %+v", work)
	}
}

func TestASubagentGetsNoRuleOfTheTaskThatWasLeft(t *testing.T) {
	for name, leave := range map[string]func(*testbed.Home, *testbed.Session){
		"by a checkout": func(h *testbed.Home, _ *testbed.Session) { h.Git("stash", "-u"); h.Git("checkout", "-b", "hotfix") },
		"by a commit":   func(_ *testbed.Home, s *testbed.Session) { s.Turn("commit", "Committed.", commit("Add the limiter")) },
		"by hand":       func(h *testbed.Home, _ *testbed.Session) { commitByHand(h) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const general = "Never edit the generated client."
			h := committedHome(testbed.NewHome(t))
			s := started(h, "claude")
			s.Turn(general, "Understood.")
			rulesFor := func(prompt string) string {
				return rulesOfSubagent(s.Do(synth.Prompt(prompt)))
			}
			leave(h, limiter.write(s))
			testbed.Has(t, rulesFor("Now review the rate limiting of the public API."), general, limiter.rule)
			got := rulesFor(refunds.goal + ". " + refunds.rule + ".")
			testbed.Has(t, got, general, refunds.rule)
			testbed.Lacks(t, got, limiter.rule)
		})
	}
}

func TestANewBranchWithADeletedOnesNameGetsNoBrief(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "hotfix")
	h.Git("commit", "--allow-empty", "-m", "Begin the hotfix")
	refunds.begin(started(h, "claude")).End("")
	refunds.only(t, freshStart(h))
	h.Git("checkout", "main")
	h.Git("branch", "-D", "hotfix")
	testbed.Lacks(t, freshStart(h), refunds.facts()...)
	h.Git("checkout", "-b", "hotfix")
	testbed.Lacks(t, freshStart(h), refunds.facts()...)
	testbed.Has(t, h.Ckpt("resume"), refunds.goal)
}

func TestADetachedHeadHasItsOwnWork(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		committedHome(h).Git("checkout", "-b", "feature")
		limiter.begin(started(h, agent)).End("")
		h.Git("commit", "--allow-empty", "-m", "Begin the limiter")
		h.Git("checkout", "--detach")
		testbed.Has(t, underRules(freshStart(h)), limiter.rule)
		h.Git("checkout", "--detach", "main")
		brief := freshStart(h)
		testbed.Has(t, brief, limiter.goal, "detached HEAD")
		testbed.Lacks(t, brief, limiter.rule)
		refunds.begin(started(h, agent)).End("")
		refunds.only(t, freshStart(h))
		h.Git("checkout", "-b", "hotfix")
		refunds.only(t, freshStart(h))
		h.Git("checkout", "feature")
		limiter.only(t, freshStart(h))
	})
}

func TestARebaseOrBisectionStaysWithItsBranch(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "feature")
	for range 3 {
		committedHome(h)
	}
	limiter.begin(started(h, "claude")).End("")
	h.Git("checkout", "main")
	refunds.begin(started(h, "claude")).End("")
	h.Git("checkout", "feature")
	h.With("GIT_SEQUENCE_EDITOR=echo break >").Git("rebase", "--interactive", "main")
	limiter.only(t, freshStart(h))
	h.Git("rebase", "--abort")
	h.Git("bisect", "start", "feature", "main")
	limiter.only(t, freshStart(h))
}

func TestAFolderWithoutGitHasPiecesOfWork(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		if err := os.RemoveAll(h.Path(".git")); err != nil {
			t.Fatal(err)
		}
		limiter.begin(started(h, agent)).End("")
		second := started(h, agent)
		refunds.only(t, refunds.begin(second).Compact())
		second.End("")
		if work := listWork(h); len(work) != 2 || work[0].Branch != "" {
			t.Errorf("the work is %+v", work)
		}
		h.Git("init", "--initial-branch=trunk")
		refunds.only(t, freshStart(h))
	})
}

func TestOneSessionTurnsToAHotfixAndBack(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		const general = "Never edit the generated client."
		committedHome(h).Git("checkout", "-b", "feature")
		s := started(h, agent)
		s.Turn(general, "Understood.")
		limiter.begin(s)
		h.Git("checkout", "-b", "hotfix", "main")
		brief := refunds.begin(s).Compact()
		refunds.only(t, brief)
		testbed.Has(t, underRules(brief), general)
		testbed.Lacks(t, h.Ckpt("show", "--json"), limiter.facts()...)

		h.Git("checkout", "feature")
		s.Turn("Back to rate limiting: make the window configurable.", "That is written.", synth.Edit(limiter.file))
		limiter.only(t, s.Compact())
		s.End("")
		if work := listWork(h); len(work) != 2 || work[0].Title != limiter.goal {
			t.Errorf("the work is %+v", work)
		}
		h.Git("checkout", "hotfix")
		refunds.only(t, freshStart(h))
	})
}

func TestAStackedBranchKeepsWhatItBuildsOn(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "feature")
	s := limiter.begin(started(h, "claude"))
	h.Git("checkout", "-b", "feature-2")
	s.Turn("Now document the rate limiting and its Retry-After header.", "Written.", synth.Edit("docs/limits.md"))
	testbed.Has(t, s.Compact(), limiter.rule, limiter.file)
}

func TestClearIsNotConfusedBySessionsWhoseEndWasNeverReported(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "hotfix")
	refunds.begin(started(h, "codex"))
	h.Git("checkout", "main")
	limiter.begin(started(h, "codex"))
	s := h.Session("codex")
	limiter.only(t, s.Start(harness.Clear))
	s.Turn("go on", "Written.", synth.Edit(limiter.file))
	h.Ckpt("resume", "limiting")
	started(h, "codex").Turn("go on", "Written.", synth.Edit(limiter.file))
	testbed.Has(t, h.Session("codex").Start(harness.Clear), limiter.goal, limiter.rule)
}

func TestClearOnANewBranch(t *testing.T) {
	t.Parallel()
	for from, carried := range map[string]bool{"main": true, "feature": false} {
		h := committedHome(testbed.NewHome(t))
		h.Git("checkout", "-B", from)
		limiter.begin(started(h, "claude")).End(harness.Clear)
		h.Git("checkout", "-b", "next")
		s := h.Session("claude")
		context := s.Start(harness.Clear)
		testbed.Lacks(t, context, limiter.rule)
		if !carried {
			isPointer(t, context, "another branch")
			continue
		}
		testbed.Has(t, context, limiter.goal, limiter.next)
		s.Turn("go on", "Written.", synth.Edit(limiter.file))
		testbed.Has(t, underRules(s.Compact()), limiter.rule)
	}
}
