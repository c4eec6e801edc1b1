package test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func TestTheOrderOfSavingWinsOverAWrongClock(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	misdated := u.plant("misdated", -7, checkpoint.TriggerTurn)
	testbed.Has(t, u.Ckpt("show"), "dated in the future")
	u.worked()
	u.wantWork(u.restored())
	u.Ckpt("save", "--decision", "Round each line")
	for range 2 {
		saved := u.Checkpoints()
		expect.Equal(t, saved[len(saved)-1].ID, misdated)
		expect.Equal(t, saved[0].Created.After(time.Now()), false)
		testbed.Has(t, u.restored(), "Round each line")
		u.ok(os.Remove(u.files("index.db")[0]))
	}
}

func TestAnIndexThatRolledBackIsRecovered(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		u.worked()
		u.Ckpt("save", "--decision", "Round each line")
		doomed := testbed.JSON[checkpoint.Note](u.Home, "remember", "--critical", "Feed the walrus").ID
		log := u.files("index.db-wal")[0]
		for _, step := range []struct {
			command     []string
			want, lacks string
		}{
			{[]string{"save", "--decision", "Stream the rows"}, "Stream the rows", "giraffe"},
			{[]string{"remember", "--critical", "Keep the giraffe table"}, "giraffe", "ostrich"},
			{[]string{"forget", doomed}, "giraffe", "walrus"},
		} {
			before := map[string]string{}
			for _, path := range []string{log, strings.TrimSuffix(log, "-wal")} {
				before[path] = u.Read(path)
			}
			u.Ckpt(step.command...)
			for path, content := range before {
				u.Write(path, content)
			}
			brief := u.restored()
			testbed.Has(t, brief, step.want, "Round each line")
			testbed.Lacks(t, brief, step.lacks)
		}
		u.Ckpt("save", "--decision", "Paint the ostrich")
		u.ok(os.Truncate(log, 0))
		u.Ckpt("save", "--decision", "Sort by date")
		testbed.Has(t, u.restored(), "ostrich", "Sort by date", "Stream the rows")
		u.wantSound()
	})
}

// A store of release 0.1.0 has no count by which the loss would be noticed.
func TestRepairRecoversASaveThatTheIndexLost(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.Ckpt("save", "--decision", "Round each line")
	log := u.files("index.db-wal")[0]
	before := int64(len(u.Read(log)))
	u.Ckpt("save", "--decision", "Stream the rows")
	u.ok(os.Truncate(log, before))
	u.ok(os.Remove(u.files("index.db-count")[0]))
	u.Try("doctor", "--repair")
	u.Ckpt("save", "--decision", "Sort by date")
	testbed.Has(t, u.restored(), "Round each line", "Stream the rows", "Sort by date")
}

func TestTheReplyComesBeforeUpkeep(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.Configure("export:\n  auto: [whats-next]\n")
	s := u.Session("claude").Do(synth.Prompt("Build the invoice export."), synth.Edit("export.go"), synth.Compact(3000))
	// The hook's reply waits behind a full pipe until the test reads.
	reader, writer, err := os.Pipe()
	u.ok(err)
	u.ok(writer.SetWriteDeadline(time.Now().Add(100 * time.Millisecond)))
	_, _ = writer.Write(make([]byte, 4<<20))
	hook := u.Command(testbed.Binary("ckpt-hook"), "--agent", "claude")
	hook.Stdin, hook.Stdout = bytes.NewReader(s.OnStart(harness.Compact)), writer
	u.ok(hook.Start())
	u.ok(writer.Close())
	testbed.Eventually(t, "the session is saved", func() bool { return store.Exists(u.Store) && len(u.Checkpoints()) > 0 })
	export := filepath.Join(u.Project, "whats-next.md")
	expect.Equal(t, disk.Exists(export), false)
	testbed.Has(t, string(bytes.Trim(expect.Must(io.ReadAll(reader)), "\x00")), "invoice export")
	u.ok(hook.Wait())
	expect.Equal(t, disk.Exists(export), true)
}

func TestTheLogIsCutWhileAnotherProcessHasTheIndexOpen(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.worked()
	server := u.MCP()
	server.Call("remember", `{"text":"Round each line"}`)
	u.Ckpt("save", "--decision", "Stream the rows")
	u.ok(os.Truncate(u.files("index.db-wal")[0], 0))
	testbed.Has(t, u.restored(), "Stream the rows")
	server.Call("remember", `{"text":"Sort by date"}`)
	testbed.Has(t, u.Ckpt("recall", "recent"), "Round each line", "Sort by date")
}
