package test

import (
	"path/filepath"
	"testing"

	"ckpt/internal/testbed"
)

// cloneFor gives another user a clone of the remote, under another name.
func cloneFor(t *testing.T, remote string) storeUser {
	u := newStoreUser(t)
	u.Git("clone", "--quiet", "--branch=main", remote, filepath.Join(u.Dir, "elsewhere"))
	return storeUser{u.In(filepath.Join(u.Dir, "elsewhere"))}
}

func withBareRemote(u storeUser) string {
	remote := filepath.Join(u.Dir, "remote.git")
	u.Git("init", "--quiet", "--bare", remote)
	u.Git("commit", "--quiet", "--allow-empty", "-m", "first")
	u.Git("remote", "add", "origin", remote)
	u.Git("push", "--quiet", "origin", "main")
	return remote
}

func TestSessionResumesUnderAnotherHome(t *testing.T) {
	t.Parallel()
	desk := newStoreUser(t)
	remote := withBareRemote(desk)
	desk.worked()
	desk.Ckpt("remember", "--global", "My editor is private")
	testbed.Has(t, desk.Ckpt("push", "origin", "--from", "desk"), "1 checkpoint, 1 note")
	if branches := desk.Git("--git-dir", remote, "branch"); branches != "main" && branches != "* main" {
		t.Errorf("the remote's branches are %q", branches)
	}

	laptop := cloneFor(t, remote)
	testbed.Has(t, laptop.Ckpt("pull", "origin", "--json"), `"checkpoints": 1`)
	brief := laptop.restored()
	testbed.Has(t, brief, "pulled from desk", "Build the invoice export", "export.go")
	testbed.Has(t, underHeading(brief, "Decisions"), "Never touch the ledger tables", "(from ")
	testbed.Lacks(t, brief, "## Rules", "Amounts are always in cents")
	testbed.Has(t, laptop.Ckpt("recall", "cents"), "Amounts are always in cents", "desk")
	testbed.Lacks(t, laptop.Ckpt("recall", "editor"), "private")

	laptop.Ckpt("pull", "origin", "--trust")
	testbed.Has(t, underHeading(laptop.restored(), "Rules"), "Never touch the ledger tables", "Amounts are always in cents")
	if refs, changes := laptop.Git("for-each-ref", "refs/ckpt-shared"), laptop.Git("status", "--porcelain"); refs+changes != "" {
		t.Errorf("the clone was changed: %s %s", refs, changes)
	}

	laptop.Ckpt("save", "Finished the export on the train")
	laptop.Ckpt("forget", desk.Checkpoints()[0].ID)
	laptop.Ckpt("push", "origin", "--from", "laptop")
	testbed.Has(t, desk.Ckpt("pull", "origin"), "1 checkpoint, 0 notes and 1 removal")
	testbed.Has(t, desk.Ckpt("show"), "pulled from laptop", "Finished the export on the train")
	if left := desk.Checkpoints(); len(left) != 1 {
		t.Errorf("left: %+v", left)
	}
}

func TestEncryptedStoresShareThroughAFolder(t *testing.T) {
	t.Parallel()
	desk, laptop, folder := newStoreUser(t), newStoreUser(t), t.TempDir()
	desk.Ckpt("encrypt")
	desk.worked()
	desk.Ckpt("push", folder)
	laptop.fails("ckpt encrypt", "pull", folder)
	laptop.Write(filepath.Join(laptop.Dir, "key"), desk.Read(filepath.Join(desk.Dir, "key")))
	laptop.Ckpt("encrypt")
	laptop.Ckpt("pull", folder, "--trust")
	laptop.wantWork(laptop.restored())
	onlooker := storeUser{laptop.With("CKPT_HOME=" + folder)}
	if onlooker.StoreBytes() == "" || onlooker.readable("ledger") || laptop.readable("ledger") {
		t.Error("nothing was shared, or plain text was")
	}
}

func TestSharingErrorsSayWhatToDo(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.fails("git remote", "push", "orign")
	u.fails("push first", "pull", t.TempDir())
	u.fails("--help", "pull")
	testbed.Lacks(t, u.Try("push", "file://user:hunter2secret@"+u.Dir+"/none").Stderr, "hunter2secret")
}

func TestAPulledCopyHasNoSayOverTheSnapshot(t *testing.T) {
	t.Parallel()
	h, folder := testbed.NewHome(t), t.TempDir()
	second := h.With("CKPT_HOME=" + t.TempDir())
	h.Write("draft.txt", "draft\n")
	id := testbed.JSON[struct{ ID string }](h, "save", "Drafted").ID
	h.Ckpt("push", folder)
	second.Ckpt("pull", folder)
	testbed.Has(t, second.Try("rewind", id, "--yes").Stderr, "snapshots are not shared")
	second.Ckpt("uninstall", "--purge")
	testbed.Has(t, h.Git("for-each-ref", "refs/ckpt"), id)
}
