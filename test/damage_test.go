package test

import (
	"bytes"
	"os"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
)

func TestRestoreWithoutADatabase(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		s := u.worked()
		u.Ckpt("recall", "invoice")
		for _, harm := range []func(string) error{
			os.Remove,
			func(path string) error { return os.WriteFile(path, bytes.Repeat([]byte("garbage!"), 9000), 0o600) },
		} {
			for _, path := range u.databases() {
				u.ok(harm(path))
			}
			u.wantWork(u.restored())
			testbed.Has(t, u.Ckpt("recall", "changed export.go"), "Changed export.go")
			u.wantSound()
		}
		// A checkpoint stands alone once its transcript is gone as well.
		u.ok(os.Remove(s.Path))
		u.ok(os.Remove(u.files("index.db")[0]))
		u.wantWork(s.Start(harness.Resume))
	})
}

func TestDamagedCheckpointGivesWayToTheOneBefore(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		u.worked()
		u.Ckpt("save", "the newest work")
		newest := u.Checkpoints()[0].ID
		for _, path := range u.files(newest + ".*.*.*") {
			u.ok(os.Truncate(path, 60))
		}
		u.wantWork(u.restored())
		shown := u.Try("show")
		u.wantWork(shown.Stdout)
		testbed.Has(t, shown.Stderr, newest, "damaged")
		u.fails("damaged", "show", newest)
		testbed.Has(t, u.Try("doctor").Stdout, "damaged", "--repair")
		u.Try("doctor", "--repair")
		u.wantSound()
	})
}

func TestNewerStoreIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.worked()
	u.Write(u.files("format")[0], "99\n")
	contents := func() (all string) {
		for _, path := range append(u.databases(), u.files("*.gz")...) {
			all += path + u.Read(path)
		}
		return all
	}
	before := contents()
	testbed.Lacks(t, u.restored(), "ledger")
	for _, args := range [][]string{{"list"}, {"save", "x"}, {"prune"}, {"encrypt"}} {
		u.fails("upgrade ckpt", args...)
	}
	u.Try("doctor", "--repair")
	if contents() != before {
		t.Error("the store was changed")
	}
}
