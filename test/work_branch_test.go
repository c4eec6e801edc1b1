package test

import (
	"os"
	"strconv"
	"testing"
	"time"

	"ckpt/internal/testbed"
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
	h.Git("checkout", "feature/rate-limits")
	limiter.only(t, freshStart(h))
}

func TestANewBranchWithADeletedOnesNameGetsNoBrief(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	h.Git("checkout", "-b", "hotfix")
	refunds.begin(started(h, "claude")).End("")
	h.Git("checkout", "main")
	h.Git("branch", "-D", "hotfix")
	testbed.Lacks(t, freshStart(h), refunds.facts()...)
	later := strconv.FormatInt(time.Now().Add(time.Minute).Unix(), 10) // A reflog counts in seconds.
	h.With("GIT_COMMITTER_DATE="+later+" +0000").Git("checkout", "-b", "hotfix")
	testbed.Lacks(t, freshStart(h), refunds.facts()...)
	testbed.Has(t, h.Ckpt("resume"), refunds.goal)
}

func TestADetachedHeadHasItsOwnWork(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		committedHome(h).Git("checkout", "-b", "feature")
		limiter.begin(started(h, agent)).End("")
		h.Git("checkout", "--detach", "main")
		testbed.Lacks(t, freshStart(h), limiter.facts()...)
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
