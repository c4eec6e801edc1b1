package test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed"
)

func (u storeUser) commit(message string) { u.Git("commit", "--quiet", "--allow-empty", "-m", message) }

// wantNothing fails the test if a session or a command here is given any of what worked left.
func (u storeUser) wantNothing() {
	u.T.Helper()
	testbed.Lacks(u.T, u.restored()+u.Try("show").Stdout+u.Ckpt("recall", "invoice cents"), "nvoice export", "ledger", "in cents")
}

// plainFolder returns the user in a new folder outside git.
func (u storeUser) plainFolder(name string) storeUser {
	dir := filepath.Join(u.Dir, name)
	time.Sleep(10 * time.Millisecond) // Folders that are made in one tick of the clock can look the same.
	u.ok(os.MkdirAll(dir, 0o700))
	if born, _ := disk.Birth(dir); born.IsZero() {
		u.T.Skip("the file system keeps no time of birth")
	}
	return storeUser{u.In(dir)}
}

func TestAnotherRepositoryAtThePathGetsNothing(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		u.commit("first")
		u.worked()
		away := u.moveTo(u.Project + ".old")
		away.Git("init", "--quiet", u.Project)
		u.commit("unrelated")
		u.wantNothing()
		u.Ckpt("remember", "--critical", "Feed the walrus")
		brief := away.restored()
		away.wantWork(brief)
		testbed.Lacks(t, brief, "walrus")
		testbed.Has(t, u.restored(), "walrus")
		u.wantSound()
	})
}

func TestANewCloneAtThePathKeepsTheMemory(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	remote := withBareRemote(u)
	u.commit("never pushed")
	u.worked()
	replace := func(origin string) {
		u.ok(os.RemoveAll(u.Project))
		u.In(u.Dir).Git("clone", "--quiet", "--branch=main", origin, u.Project)
	}
	replace(remote)
	u.wantWork(u.restored())

	// One from the same starter is another project, and the first comes back with its next clone.
	sibling := filepath.Join(u.Dir, "sibling.git")
	u.Git("clone", "--quiet", "--bare", remote, sibling)
	replace(sibling)
	u.wantNothing()
	replace(remote)
	u.wantWork(u.restored())
}

func TestAFolderKeepsItsMemoryThroughARenameAndANewHistory(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t).plainFolder("draft")
	u.Write("export.go", "package export\n")
	u.worked()
	renamed := u.moveTo(u.Project + " renamed")
	u.plainFolder("draft").wantNothing()
	renamed.wantWork(renamed.restored())
	for range 2 {
		u.ok(os.RemoveAll(renamed.Path(".git")))
		renamed.Git("init", "--quiet")
		renamed.wantWork(renamed.restored())
	}
}

func TestARestoredBackupKeepsItsMemory(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t).plainFolder("draft")
	u.worked()
	for _, dir := range []string{u.Project, u.Store} {
		u.ok(os.Rename(dir, dir+".old"))
		u.ok(os.CopyFS(dir, os.DirFS(dir+".old")))
	}
	u.wantWork(u.restored())
}

func TestALinkedWorkTreeAtAReusedPathGetsNothing(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	tree, other := storeUser{u.In(filepath.Join(u.Dir, "review"))}, u.plainFolder("other")
	u.commit("first")
	u.Git("worktree", "add", "--quiet", tree.Project)
	tree.worked()
	u.Git("worktree", "remove", tree.Project)
	other.Git("init", "--quiet")
	other.commit("unrelated")
	other.Git("worktree", "add", "--quiet", tree.Project)
	tree.wantNothing()
	testbed.Has(t, u.Ckpt("recall", "invoice"), "invoice export")
}

func TestDotfilesAtHomeMakeNoOneProject(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.Git("init", "--quiet", u.Dir)
	shop := u.plainFolder("code/shop")
	shop.worked()
	u.plainFolder("code/blog").wantNothing()
	storeUser{u.In(u.Dir)}.wantNothing()
	shop.wantWork(shop.restored())
}

// Release 0.1.0 marked a repository with its path, and named no owners.
func TestARepositoryThatTheFirstReleaseMarked(t *testing.T) {
	t.Parallel()
	for _, reused := range []bool{false, true} {
		u := newStoreUser(t)
		u.commit("first")
		u.worked()
		marks, _ := filepath.Glob(u.Path(".git/ckpt-*"))
		u.Write(marks[0], u.Project+"\n")
		u.ok(os.RemoveAll(filepath.Join(u.Store, "plain.store", "projects")))
		copied := storeUser{u.In(t.TempDir())}
		u.ok(os.CopyFS(copied.Project, os.DirFS(u.Project)))
		copied.wantNothing()
		moved := u.moveTo(u.Project + " moved")
		if reused {
			moved.Git("init", "--quiet", u.Project)
			u.commit("unrelated")
			u.wantNothing()
		}
		moved.wantWork(moved.restored())
	}
}

func TestASecondProjectFromOneStarterAtThePathGetsNothing(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	starter := withBareRemote(u)
	start := func() {
		u.ok(os.RemoveAll(u.Project))
		u.In(u.Dir).Git("clone", "--quiet", "--branch=main", starter, u.Project)
	}
	start()
	u.commit("Make it a shop")
	u.worked()
	start()
	u.wantNothing()
}
