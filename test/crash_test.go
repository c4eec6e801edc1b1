package test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

var kills = flag.Int("kills", 40, "how many saves are killed in each kind of store")

// killer ends processes at random points. It adapts to the machine, so that some of them finish.
type killer struct {
	random *rand.Rand
	span   time.Duration
	killed int
}

func newKiller(u storeUser) *killer {
	start := time.Now()
	u.Ckpt("--version")
	return &killer{random: rand.New(rand.NewPCG(6, 6)), span: 3 * time.Since(start)}
}

// run reports whether the process finished. One that was not killed must succeed.
func (k *killer) run(t *testing.T, cmd *exec.Cmd) bool {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	timer := time.AfterFunc(time.Duration(k.random.Int64N(int64(k.span))), func() { _ = cmd.Process.Kill() })
	err := cmd.Wait()
	if timer.Stop() && err != nil {
		t.Fatalf("%q: %v: %s", cmd.Args, err, &stderr)
	}
	if err != nil {
		k.killed, k.span = k.killed+1, k.span*6/5
	} else {
		k.span = k.span * 3 / 4
	}
	return err == nil
}

func TestKilledSavesLoseNothingAcknowledged(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		u.Env = append(u.Env, "CKPT_QUOTA_PER_SESSION=0", "CKPT_SNAPSHOT_ENABLED=false")
		s, killers := u.Session("claude"), []*killer{newKiller(u), newKiller(u), newKiller(u)}
		var acknowledged []string
		for i := 0; killers[0].killed+killers[1].killed+killers[2].killed < *kills || len(acknowledged) < 3; i++ {
			word := fmt.Sprintf("part%dof.go", i)
			cmd := u.Command(testbed.Binary("ckpt"), "remember", word)
			switch i % 3 {
			case 0:
				s.Do(synth.Prompt("Go on."), synth.Edit(word))
				cmd = u.With(s.Env()...).Command(testbed.Binary("ckpt-hook"), "--agent", s.Agent)
				cmd.Stdin = bytes.NewReader(s.OnCompact())
			case 1:
				cmd = u.Command(testbed.Binary("ckpt"), "save", "--route", fmt.Sprint("r", i%50), word)
			}
			if killers[i%3].run(t, cmd) {
				acknowledged = append(acknowledged, word)
			}
		}
		u.inspect(func(db *store.Store) {
			held := everythingIn(u, db)
			testbed.Has(t, held, acknowledged...)
			report, err := db.Check()
			if len(report.Damaged)+len(report.Corrupt) > 0 || err != nil {
				t.Errorf("torn: %+v, %v", report, err)
			}
			t.Logf("%d acknowledged; %d blobs without a row; %d temporary files", len(acknowledged), report.Unindexed, len(u.files(".ckpt-tmp-*")))
		})
		u.Ckpt("prune")
		u.wantSound()
		if left := u.files(".ckpt-tmp-*"); len(left) > 0 {
			t.Errorf("not swept: %q", left)
		}
	})
}

// everythingIn reads all notes and checkpoints, and returns their distinct lines.
func everythingIn(u storeUser, db *store.Store) string {
	notes, err := db.Notes(store.NoteFilter{})
	u.ok(err)
	metas, err := db.Checkpoints(store.Filter{})
	u.ok(err)
	var lines []string
	for _, note := range notes {
		lines = append(lines, note.Text)
	}
	for _, meta := range metas {
		cp, err := db.Checkpoint(meta.ID)
		u.ok(err)
		for _, item := range cp.Items {
			lines = append(lines, item.Text)
		}
	}
	slices.Sort(lines)
	return strings.Join(slices.Compact(lines), "\n")
}

func TestKilledConversionsLeaveTheStoreWhole(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	k := newKiller(u)
	u.worked()
	u.Ckpt("recall", "invoice")
	for encrypted := false; k.killed < *kills/2; {
		k.run(t, u.Command(testbed.Binary("ckpt"), map[bool]string{false: "encrypt", true: "decrypt"}[encrypted]))
		u.wantWork(u.Ckpt("show"))
		u.inspect(func(db *store.Store) { encrypted = db.Encrypted() })
		if encrypted && u.readable("ledger") {
			t.Fatal("the store holds plain text")
		}
	}
	u.wantSound()
	testbed.Has(t, u.Ckpt("recall", "invoice"), "Build the invoice export")
}

func TestKilledForgettingIsFinishedOrUndone(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	k := newKiller(u)
	u.worked()
	for i := 0; k.killed < *kills/4; i++ {
		word := fmt.Sprintf("secret%dword", i)
		s := u.Session("claude")
		u.turn(s, "Use "+word+" for the export.", "other.go")
		s.End("")
		testbed.Has(t, u.restored(), word) // That session inherits it.
		u.Ckpt("recall", word)
		finished := k.run(t, u.Command(testbed.Binary("ckpt"), "forget", s.ID))
		u.Ckpt("prune")
		kept := slices.ContainsFunc(u.Checkpoints(), func(meta checkpoint.Meta) bool { return meta.Session == s.ID })
		if left := u.readable(word); kept && finished || kept != left {
			t.Fatalf("finished %v, listed %v, on disk %v", finished, kept, left)
		}
	}
	u.wantSound()
}

func TestSixteenHooksWithWatcherCommandsAndMCP(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		u.Env = append(u.Env, "CKPT_SNAPSHOT_ENABLED=false")
		u.Watch()
		var group sync.WaitGroup
		var want []string
		var sessions []*testbed.Session
		for worker := range 16 {
			s, files := u.Session("claude"), []string{fmt.Sprintf("first%dof.go", worker), fmt.Sprintf("second%dof.go", worker)}
			want, sessions = append(want, files...), append(sessions, s)
			group.Go(func() {
				for _, file := range files {
					u.turn(s, "Go on.", file)
				}
			})
		}
		for worker := range 2 {
			note, saved, called := fmt.Sprintf("note %d.", worker), fmt.Sprintf("saved %d.", worker), fmt.Sprintf("called %d.", worker)
			want = append(want, note, saved, called)
			group.Go(func() {
				for _, args := range [][]string{{"remember", note}, {"save", "--route", "by-hand", saved}, {"recall", "note"}, {"prune"}} {
					if result := u.Try(args...); result.Code != 0 {
						t.Errorf("%q: %s", args, result.Stderr)
					}
				}
			})
			client := u.MCP()
			group.Go(func() { client.Call("remember", `{"text": "`+called+`"}`) })
		}
		group.Wait()
		_, err := watchlock.Stop(u.Paths().Run())
		u.ok(err)
		// On a slow machine a hook may give up on the lock. It says so, and the next event catches up.
		failures := u.Failures()
		for _, s := range sessions {
			if strings.Contains(failures, s.ID) {
				t.Log(failures)
				s.Hook(s.OnCompact())
			}
		}
		u.inspect(func(db *store.Store) { testbed.Has(t, everythingIn(u, db), want...) })
		u.wantSound()
	})
}
