package test

import (
	"os"
	"path/filepath"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func (u storeUser) moveTo(dir string) storeUser {
	u.T.Helper()
	u.ok(os.Rename(u.Project, dir))
	return storeUser{u.In(dir)}
}

func TestAMovedRepositoryKeepsItsMemory(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		u.Git("commit", "--quiet", "--allow-empty", "-m", "first")
		first := testbed.JSON[struct{ ID string }](u.Home, "save", "--decision", queueLine).ID
		u.Ckpt("forget", "--line", "walrus")
		for range 25 {
			u.Ckpt("save", "--route", "side")
		}
		s := u.worked()
		u.Ckpt("recall", "invoice")
		u.ok(os.Remove(s.Path))

		moved := u.moveTo(u.Project + " moved")
		moved.wantWork(moved.restored())
		testbed.Has(t, moved.Ckpt("recall", "invoice cents"), "user in claude session", "Amounts are always in cents")
		moved.Ckpt("import", moved.Write("notes.md", "## Decisions\n- "+queueLine+"\n- Keep the giraffe table\n"))
		testbed.Lacks(t, moved.Ckpt("show"), "walrus")
		moved.Ckpt("forget", first)
		testbed.Lacks(t, moved.Git("for-each-ref", "refs/ckpt"), first)
		if got := len(moved.Checkpoints("--route", "side", "--limit", "100")); got != 25 {
			t.Errorf("%d of 25 checkpoints came along", got)
		}
		testbed.Lacks(t, moved.Try("doctor").Stdout+moved.Failures(), "damaged")

		u.ok(os.Mkdir(u.Project, 0o700))
		u.Git("init", "--quiet")
		testbed.Lacks(t, u.restored()+u.Ckpt("recall", "invoice cents"), "nvoice", "cents")
	})
}

func TestAMoveTakesNothingThatTheNewPathHad(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.worked()
	before := u.In(t.TempDir())
	before.Session("codex").Turn("Rewrite the login page.", "Done.", synth.Run("make svelte", "", 0))
	u.Ckpt("recall", "invoice")
	before.Ckpt("recall", "Svelte")
	u.ok(os.Remove(before.Project))
	found := u.moveTo(before.Project).Ckpt("recall", "invoice Svelte")
	testbed.Has(t, found, "user in claude session")
	testbed.Lacks(t, found, "codex session")
}

func TestACopyOfARepositoryTakesNothingFromIt(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.Ckpt("remember", "--critical", "Amounts are always in cents")
	copied := storeUser{u.In(t.TempDir())}
	u.ok(os.CopyFS(copied.Project, os.DirFS(u.Project)))
	testbed.Lacks(t, copied.Ckpt("recall", "recent"), "cents")
	moved := u.moveTo(u.Project + " moved")
	testbed.Lacks(t, copied.restored(), "cents")
	testbed.Has(t, moved.restored(), "cents")
}

func TestPurgingLeavesNoMarkInTheRepository(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("remember", "Amounts are always in cents")
	before, _ := filepath.Glob(h.Path(".git/ckpt-*"))
	h.Ckpt("uninstall", "--purge", "--yes")
	if after, _ := filepath.Glob(h.Path(".git/ckpt-*")); len(before) != 1 || after != nil {
		t.Errorf("marks before: %q; after: %q", before, after)
	}
}

func TestAMovedRepositoryKeepsItsSnapshots(t *testing.T) {
	t.Parallel()
	c := newCoder(testbed.NewHome(t), "claude")
	c.Write("new.go", "new\n")
	id := c.runs(destroy)
	moved := coder{Home: c.In(c.Project + " moved")}
	if err := os.Rename(c.Project, moved.Project); err != nil {
		t.Fatal(err)
	}
	moved.Ckpt("rewind", id, "--yes")
	moved.wantFiles("new.go", "new\n")
}

func TestWorkTreesThatMoveWithTheirRepositoryKeepTheirCheckpoints(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("commit", "--quiet", "--allow-empty", "-m", "first")
	in := func(names ...string) *testbed.Home { return h.In(filepath.Join(h.Dir, filepath.Join(names...))) }
	h.Git("clone", "--quiet", ".", in("old", "shop").Project)
	in("old", "shop").Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", h.Project, "library")
	in("old", "shop").Git("worktree", "add", "--quiet", "../beside")
	in("old", "shop").Git("worktree", "add", "--quiet", "../../left")
	for _, tree := range []string{"old/shop/library", "old/beside", "left"} {
		in(tree).Ckpt("save", "--decision", "Work in "+filepath.Base(tree))
	}
	storeUser{in("old")}.moveTo(in("new").Project)
	in("new", "shop").Git("worktree", "repair", "../beside", "../../left")
	for _, tree := range []string{"new/shop/library", "new/beside", "left"} {
		testbed.Has(t, in(tree).Try("show").Stdout, "Work in "+filepath.Base(tree))
	}
}

func TestAFreshCloneKeepsWhatIsSavedInIt(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.Ckpt("save", "--decision", "Round each line")
	setAside := u.moveTo(u.Project + ".old")
	setAside.Git("clone", "--quiet", ".", u.Project)
	u.Ckpt("save", "--decision", queueLine)
	setAside.Ckpt("list")
	testbed.Has(t, u.Try("show").Stdout, queueLine)
}

func TestASessionGoesOnInAMovedRepository(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	s := u.Session("claude")
	s.Start(harness.Startup)
	s.Turn("Build the invoice export.", "Built it.", synth.Edit("billing/export.go"))
	s.End("")
	moved := u.moveTo(u.Project + " moved")
	moved.Ckpt("list")
	s.Home, s.Dir = moved.Home, moved.Project
	s.Start(harness.Resume)
	s.Turn("Add the totals.", "Added them.", synth.Edit("billing/totals.go"))
	brief := s.Compact()
	testbed.Has(t, brief, "export.go", "totals.go")
	testbed.Lacks(t, brief, u.Project)
}

func TestARepositoryMovesAgainBeforeItsLastMoveWasFinished(t *testing.T) {
	t.Parallel()
	const saves = 25
	u := newStoreUser(t)
	for range saves {
		u.Ckpt("save")
	}
	u.Ckpt("remember", "--critical", "Amounts are always in cents")
	moved := u.moveTo(u.Project + " moved")
	testbed.Has(t, moved.restored(), "cents")
	copied := u.In(t.TempDir())
	u.ok(os.CopyFS(copied.Project, os.DirFS(moved.Project)))
	expect.Equal(t, len(copied.Checkpoints()), 0)

	again := moved.moveTo(u.Project + " moved again")
	expect.Equal(t, len(again.Checkpoints()), saves)
	testbed.Has(t, again.Ckpt("recall", "recent"), "cents")
}

// The ids of these sessions are made from the path of their work tree.
func TestSessionsWithoutAClientGoWithTheRepository(t *testing.T) {
	t.Parallel()
	for kind, flags := range map[string][]string{"route": nil, "named": {"--session", "build"}} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			u := newStoreUser(t)
			save := func(h *testbed.Home, decision string) checkpoint.Meta {
				return testbed.JSON[checkpoint.Meta](h, append([]string{"save", "--decision", decision}, flags...)...)
			}
			save(u.In(t.TempDir()), "Take the name first")
			before := save(u.Home, queueLine)
			moved := u.moveTo(u.Project + " moved")
			expect.Equal(t, save(moved.Home, "Round each line").Session, before.Session)

			moved.Git("init", "--quiet", u.Project)
			save(u.Home, "Keep the giraffe table")
			save(u.Home, "Paint the ostrich")
			here, there := u.Try("show").Stdout, moved.Ckpt("show")
			testbed.Has(t, here, "giraffe", "ostrich")
			testbed.Lacks(t, here, "walrus")
			testbed.Has(t, there, "walrus", "Round each line")
			testbed.Lacks(t, there, "giraffe")
		})
	}
}

func TestAWorkflowGoesOnInAMovedRepository(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	savedTo(u.MCP(), `{"workflowId":"import","decisions":["Stream the rows"]}`)
	savedTo(u.MCP(), `{"workflowId":"export","decisions":["Feed the walrus"]}`)
	c := u.moveTo(u.Project + " moved").MCP()
	savedTo(c, `{"workflowId":"import","decisions":["Round each line"]}`)
	loaded := c.Call("workflow_checkpoint_load", `{"workflowId":"import"}`)
	testbed.Has(t, loaded, "Stream the rows", "Round each line")
	testbed.Lacks(t, loaded, "walrus")
}
