package test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

func TestDestroyedWorkComesBack(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		c := newCoder(h, agent)
		c.shell(`echo edited > app.go; mkdir pkg; printf 'new\r\n' > pkg/new.go; echo ignored > run.log`)
		id := c.runs(destroy)
		c.wantFiles("app.go", "committed\n", "pkg/new.go", "")
		c.wantTriggers("risky")
		testbed.Has(t, c.Ckpt("list"), "git reset --hard")
		c.Write("later.go", "later\n")

		output := c.Ckpt("rewind", id, "--yes")
		testbed.Has(t, output, "overwrite  app.go", "restore    pkg/new.go", "delete     later.go")
		c.wantFiles("app.go", "edited\n", "pkg/new.go", "new\r\n", "later.go", "", "run.log", "ignored\n")
		c.wantTriggers("rewind risky")

		_, undo, _ := strings.Cut(strings.TrimSpace(output), "To undo: ckpt rewind ")
		c.Ckpt("rewind", undo, "--yes")
		c.wantFiles("app.go", "committed\n", "pkg/new.go", "", "later.go", "later\n")
		testbed.Has(t, c.Ckpt("show"), "rate limit")
		if log := c.Failures(); log != "" {
			t.Errorf("errors were logged:\n%s", log)
		}
	})
}

func TestAHarmlessCommandDoesNotOpenTheStore(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	c := coder{h, h.Session("claude")}
	c.session.Hook(c.session.OnCommand(`git commit -m "undo git reset --hard" && git checkout main`))
	if _, err := os.Stat(c.Store); !os.IsNotExist(err) {
		t.Errorf("the store was made: %v", err)
	}
}

func TestARiskyCommandSavesOncePerState(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	var hooks sync.WaitGroup
	payload := c.session.OnCommand(destroy)
	for range 4 {
		hooks.Go(func() { c.session.Hook(payload) })
	}
	hooks.Wait()
	c.runs("rm -rf build")
	c.wantTriggers("risky")

	c.Write("notes/by-hand.go", "no transcript knows of this\n")
	c.session.Hook(c.session.Payload("PreToolUse", `"agent_id":"a1"`, `"tool_name":"Bash"`, `"tool_input":{"command":"rm -rf notes"}`))
	c.wantTriggers("risky risky")
	testbed.Has(t, c.Ckpt("diff", c.Checkpoints()[1].ID), "notes/by-hand.go")
}

func TestRiskySettings(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Write(".ckpt.yaml", "triggers:\n  risky: false\n")
	c.session.Hook(c.session.OnCommand(destroy))
	c.wantTriggers("")
	c.Write(".ckpt.yaml", "triggers:\n  risky_patterns: ['^terraform destroy']\n")
	c.Configure("snapshot:\n  enabled: false\n")
	c.session.Hook(c.session.OnCommand("cd infra && terraform destroy"))
	c.wantTriggers("risky")
	testbed.Has(t, c.Try("rewind", c.Checkpoints()[0].ID).Stderr, "none was taken")
}

func TestSnapshotsLeaveGitAsItWas(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell(`echo stashed > app.go; git stash -q; git config core.ignorestat true; echo staged > app.go; git add app.go
		echo edited > app.go; touch .git/index.lock`)
	state := func() string {
		return c.Read(".git/index") + c.Read(".git/HEAD") + c.Git("stash", "list") + c.Git("log", "--all") + c.Git("for-each-ref") + c.Git("count-objects", "-v")
	}
	before := state()
	id := c.runs("rm -r app.go")
	c.Ckpt("diff")
	c.Ckpt("rewind", id, "--yes")
	c.wantFiles("app.go", "edited\n")
	if state() != before {
		t.Error("the index, HEAD, stash or history changed")
	}
}

func TestTheWorkTreeThatACommandActsOnIsSaved(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Git("worktree", "add", "--quiet", "../elsewhere/project")
	other := coder{Home: c.In(filepath.Join(c.Dir, "elsewhere", "project"))}
	other.Write("sub/new.go", "theirs\n")
	own := c.runs("git -C ../elsewhere/project clean -fdq")
	other.wantTriggers("risky")
	testbed.Lacks(t, other.Ckpt("show"), "rate limit")
	testbed.Lacks(t, other.Session("claude").Start(harness.Startup), "Checkpoint")
	testbed.Has(t, other.Try("rewind", own, "--yes").Stderr, "belongs to the work tree "+c.Project)

	c.shell("ln -s elsewhere/project ../link")
	c.In(filepath.Join(c.Dir, "link")).Ckpt("rewind", "latest", filepath.Join(c.Dir, "link", "sub"), "--yes")
	other.wantFiles("sub/new.go", "theirs\n")
	c.wantFiles("sub/new.go", "")
}

func TestASlowGitCostsOnlyTheSnapshot(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell(`mkdir ../slow; printf '#!/bin/sh\nexec sleep 600\n' > ../slow/git; chmod +x ../slow/git`)
	c.session.Home = c.With("PATH="+filepath.Join(c.Dir, "slow")+":/usr/bin:/bin", "CKPT_SNAPSHOT_TIMEOUT=1s")
	testbed.Has(t, c.session.Hook(c.session.OnCommand(destroy)).Notice, "could not be saved")
	c.wantTriggers("risky")
	testbed.Has(t, c.Failures(), "git took too long")
	testbed.Has(t, c.Try("rewind", c.Checkpoints()[0].ID, "--yes").Stderr, "has no code snapshot (git took too long")
	testbed.Has(t, c.Ckpt("undo", "--yes"), "Cannot be restored", "git took too long")
}

func TestASnapshotTimeoutOfZeroStillSnapshots(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.session.Home = c.With("CKPT_SNAPSHOT_TIMEOUT=0")
	c.session.Hook(c.session.OnCommand(destroy))
	c.wantTriggers("risky")
	if saved := testbed.JSON[checkpoint.Checkpoint](c.Home, "show"); saved.Code == nil || saved.Code.Tree == "" {
		t.Errorf("no snapshot: %s", c.Failures())
	}
}

func TestOutsideGitACheckpointHasNoCode(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("rm -rf .git")
	c.runs("rm -rf build")
	id := c.runs("rm -rf build")
	c.wantTriggers("risky")
	testbed.Has(t, c.Try("rewind", id, "--yes").Stderr, "not in a git repository")
	testbed.Has(t, c.Try("diff").Stderr, "not in a git repository")
	testbed.Has(t, c.Ckpt("audit"), "No findings")
}

func TestARepositoryOfDotfilesIsNotSnapshotted(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("git init -q ..; mkdir ../cache; echo diary > ../diary")
	c.runs("rm -rf ~/cache")
	testbed.Lacks(t, c.StoreBytes(), "diary")
}

func TestTheWatcherTakesTheSnapshotThatStopSkipped(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Configure("export:\n  auto: [brief, json]\n")
	c.shell("echo first turn > app.go; touch -t 209901010000 from-the-future.go")
	overtaken := c.endsTurn()
	c.waitForTheFileClock()
	c.Write("app.go", "second turn\n")
	id := c.endsTurn()
	expect.Equal(t, c.hasSnapshot(id), false)

	c.Watch()
	testbed.Eventually(t, "both checkpoints are dealt with", func() bool {
		return c.hasSnapshot(id) && strings.Contains(c.Try("rewind", overtaken, "--dry-run").Stderr, "the files changed before")
	})
	c.Write("app.go", "broken\n")
	c.Ckpt("rewind", id, "--yes")
	c.wantFiles("app.go", "second turn\n")
}

func TestALateSnapshotIsOfTheRightFilesOrNone(t *testing.T) {
	t.Parallel()
	for _, meanwhile := range []string{"git stash -qu", "git checkout -q .", "rm new/file.go", "rm -r new", "mv new/file.go new/other.go"} {
		c := newCoder(testbed.NewHome(t), "claude")
		c.shell("echo work > app.go; mkdir new; echo work > new/file.go")
		id := c.endsTurn()
		c.waitForTheFileClock()
		c.shell(meanwhile)
		c.Watch()
		testbed.Eventually(t, "no snapshot is taken after "+meanwhile, func() bool {
			return strings.Contains(c.Try("rewind", id, "--dry-run").Stderr, "the files changed before")
		})
	}
}

func TestForgettingRemovesTheCodeThatNoOtherSnapshotHas(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.shell("echo first-marker > first.go; echo shared-marker > shared.go")
	first := c.runs("rm -r first.go")
	second := c.runs("rm -r shared.go")
	testbed.Has(t, c.StoreBytes(), "first-marker")
	c.Ckpt("forget", first)
	testbed.Lacks(t, c.StoreBytes(), "first-marker")
	c.Ckpt("rewind", second, "--yes")
	c.wantFiles("shared.go", "shared-marker\n")
	c.Ckpt("forget", c.session.ID)
	for _, meta := range c.Checkpoints() {
		c.Ckpt("forget", meta.ID)
	}
	testbed.Lacks(t, c.StoreBytes(), "shared-marker")
}

func TestAnEncryptedStoreKeepsTheCodeOutOfGit(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Configure(coder{Home: h}.encryption())
	c := newCoder(h, "codex")
	c.shell("echo edited-marker > app.go; echo new-marker > new-marker.go")
	id := c.runs(destroy)
	c.shell("git rm -q .gitignore; git commit -q --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now; echo later-marker > later.go")
	testbed.Has(t, c.Ckpt("diff", id), "-edited-marker")
	c.Ckpt("rewind", id, "--yes")
	c.wantFiles("app.go", "edited-marker\n", "new-marker.go", "new-marker\n", ".gitignore", "*.log\n", "later.go", "")
	testbed.Lacks(t, c.gitObjects(), "marker")
	if stored := c.StoreBytes(); strings.Contains(stored, "marker") || strings.Contains(stored, "PACK\x00\x00\x00\x02") {
		t.Error("the store holds code in the clear")
	}
	if left, _ := filepath.Glob(filepath.Join(c.Store, "scratch", "git-*")); left != nil {
		t.Errorf("scratch folders are left: %s", left)
	}
	c.Ckpt("rewind", "latest", "--yes")
	c.wantFiles("later.go", "later-marker\n")
}

func TestPruningAndPurgingRemoveCode(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Watch()
	c.Write("app.go", "routine-marker\n")
	routine := c.endsTurn()
	testbed.Eventually(t, "the routine checkpoint has its snapshot", func() bool { return c.hasSnapshot(routine) })
	c.Write("app.go", "guarded-marker\n")
	guarded, explicit := c.runs(destroy), c.save()
	c.With("CKPT_QUOTA_PER_SESSION=1").Ckpt("prune")
	expect.Equal(t, []bool{c.hasSnapshot(routine), c.hasSnapshot(guarded), c.hasSnapshot(explicit)}, []bool{false, true, true})
	c.Ckpt("uninstall", "--purge", "--yes")
	if _, err := os.Stat(c.Store); !os.IsNotExist(err) {
		t.Errorf("the store is left: %v", err)
	}
}

func TestSnapshotsMoveWithTheStore(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Configure(strings.Replace(c.encryption(), "true", "false", 1))
	c.Write("new.go", "first-marker\n")
	first := c.runs(destroy)
	testbed.Has(t, c.StoreBytes(), "first-marker")

	c.Ckpt("encrypt")
	c.Write("new.go", "second-marker\n")
	second := c.runs(destroy)
	c.Ckpt("rewind", first, "--yes")
	c.wantFiles("new.go", "first-marker\n")
	testbed.Lacks(t, c.gitObjects()+c.StoreBytes(), "marker")

	c.Ckpt("decrypt")
	c.Git("gc", "--quiet", "--prune=now")
	testbed.Has(t, c.StoreBytes(), "first-marker", "second-marker")
	c.Ckpt("rewind", second, "--yes")
	c.wantFiles("new.go", "second-marker\n")
}
