package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/ncruces/go-sqlite3"

	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// holdWriteLock keeps every other process from writing to the store until it is released.
func holdWriteLock(u storeUser) (release func()) {
	paths, _ := filepath.Glob(filepath.Join(u.Store, "*", "index.db"))
	conn, err := sqlite3.Open(paths[0])
	u.ok(err)
	u.ok(conn.Exec("BEGIN IMMEDIATE"))
	return func() { u.ok(conn.Close()) }
}

func TestALockedStoreStillGivesTheBrief(t *testing.T) {
	t.Parallel()
	for _, cause := range []harness.Cause{harness.Startup, harness.Clear} {
		t.Run(string(cause), func(t *testing.T) {
			t.Parallel()
			u := newStoreUser(t)
			workedSession(u.Home, "codex").Do(synth.Edit("billing/refund.go"))
			release := holdWriteLock(u)
			brief := u.Session("codex").Start(cause)
			release()
			testbed.Has(t, brief, standingRule, changedFile, "refund.go")
			testbed.Has(t, u.Try("doctor").Stdout, "holds the store's lock")
		})
	}
}

func TestEveryEventSurvivesALockedOrCorruptStore(t *testing.T) {
	t.Parallel()
	for i := range 6 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			u := newStoreUser(t)
			s := workedSession(u.Home, "claude")
			lock := flock.New(filepath.Join(u.Store, "store.lock"))
			u.ok(lock.Lock())
			s.Hook(everyPayload(s)[i])
			u.ok(lock.Unlock())
			if u.Failures() == "" {
				t.Error("the lock was not logged")
			}
			paths, _ := filepath.Glob(filepath.Join(u.Store, "*", "index.db*"))
			for _, path := range paths {
				u.Write(path, strings.Repeat("not a database ", 1000))
			}
			s.Hook(everyPayload(s)[i])
			hasWork(t, s.Compact())
		})
	}
}

func TestWatcherLeavesASaveThatItCannotMake(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Configure("watch:\n  idle: 1s\n")
	s := h.Session("codex").Do(synth.Prompt("Port the parser."))
	s.Start(harness.Startup)
	s.Do(synth.Edit("lexer.go"))
	h.Watch()
	testbed.Eventually(t, "the watcher has read the edit", func() bool { return strings.Contains(h.StoreBytes(), "lexer.go") })
	h.Write(".ckpt.yaml", "triggers: [\n")
	s.Do(synth.Edit("parser.go"))
	testbed.Eventually(t, "the watcher has left", func() bool { return !watchlock.Running(h.Paths().Run()) })
	testbed.Has(t, h.Failures(), ".ckpt.yaml")
}
