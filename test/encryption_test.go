package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/testbed"
)

func TestEncryptAndDecrypt(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	s := u.worked()
	u.Write("draft.txt", "unsaved ledger draft\n")
	u.Ckpt("save", "with a snapshot")
	id, object := u.Checkpoints()[0].ID, u.Git("hash-object", "draft.txt")
	u.Ckpt("recall", "invoice")
	inGit := func() bool {
		return u.Git("for-each-ref", "refs/ckpt") != "" || u.Exec("", "git", "cat-file", "-e", object).Code == 0
	}
	rewinds := func() {
		u.ok(os.Remove(u.Path("draft.txt")))
		u.Ckpt("rewind", id, "--yes")
		testbed.Has(t, u.Read("draft.txt"), "unsaved ledger draft")
	}
	if !u.readable("ledger") || inGit() {
		t.Fatal("a plain store shows nothing either")
	}

	strict := storeUser{u.With("CKPT_ENCRYPTION_ENABLED=true")}
	strict.fails("ckpt encrypt", "list")
	testbed.Has(t, strict.Ckpt("encrypt"), "Keep a copy of the key")
	testbed.Has(t, strict.Ckpt("encrypt"), "is encrypted")
	u.turn(s, "Never round a ledger amount.", "round.go")
	u.wantWork(u.Ckpt("show"))
	testbed.Has(t, u.Ckpt("recall", "invoice"), "Build the invoice export")
	rewinds()
	if left := u.readable("ledger"); left || inGit() {
		t.Errorf("plain text in the store: %v; in git: %v", left, inGit())
	}

	strict.fails("encryption.enabled", "decrypt")
	u.Ckpt("decrypt")
	u.ok(os.Remove(filepath.Join(u.Dir, "key")))
	u.wantWork(u.Ckpt("show", id))
	rewinds()
}

func TestMissingOrWrongKeyNeverFallsBack(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.Ckpt("encrypt")
	s := u.worked()
	for file, advice := range map[string]string{
		u.Write(filepath.Join(u.Dir, "wrong"), strings.Repeat("x", 64)): "not the one that this store was encrypted with",
		filepath.Join(u.Dir, "missing"):                                 "does not exist",
	} {
		keyless := storeUser{u.With("CKPT_ENCRYPTION_KEY_FILE=" + file)}
		keyless.turn(s, "Never round a ledger amount.", "round.go")
		for _, args := range [][]string{{"show"}, {"remember", "ledger"}, {"decrypt"}, {"encrypt"}, {"prune"}} {
			keyless.fails(advice, args...)
		}
		testbed.Has(t, keyless.Try("doctor", "--repair").Stdout, advice)
	}
	if u.readable("ledger") {
		t.Error("the store holds plain text")
	}
	u.wantWork(u.restored())
	u.wantSound()
}
