package index

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
	"ckpt/internal/testbed/expect"
)

func fresh(t *testing.T, path string) *Index {
	t.Helper()
	x := On(expect.Must(sqlite.OpenMemory(sqlite.Options{})), path)
	t.Cleanup(func() { expect.OK(t, x.Close()) })
	expect.OK(t, x.Migrate(Schema()))
	return &x
}

func TestAnIndexThatLostACommitIsBroken(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "index.db")
	x, behind := fresh(t, path), fresh(t, path)
	expect.OK(t, x.Write(func() error { return x.PutNote(Note{Note: checkpoint.Note{ID: "n"}, Revision: 1}) }))
	expect.OK(t, x.CheckCurrent())
	_, broken := errors.AsType[*sqlite.BrokenError](behind.CheckCurrent())
	expect.Equal(t, broken, true)
	expect.OK(t, errors.Join(behind.MarkRebuilt(), behind.CheckCurrent()))
}

func TestASessionIsWrittenOnlyOverTheVersionThatWasRead(t *testing.T) {
	t.Parallel()
	x := fresh(t, "")
	expect.OK(t, x.PutSession(&Session{ID: "s", State: []byte("first")}))
	read := expect.Must(x.Session("s"))
	read.State = nil
	expect.OK(t, x.PutSession(&read))
	expect.Equal(t, errors.Is(x.PutSession(&read), storeerr.ErrConflict), true)
	expect.Equal(t, string(expect.Must(x.Session("s")).State), "first")

	expect.Must(x.AddTombstone(Tombstone{Kind: KindSession, ID: "gone"}))
	expect.Equal(t, errors.Is(x.PutSession(&Session{ID: "gone"}), storeerr.ErrForgotten), true)
}

func TestTheOrderOfSavingWinsOverAWrongClock(t *testing.T) {
	t.Parallel()
	x, now := fresh(t, ""), time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for i, at := range []time.Time{now.AddDate(0, 0, 7), now} {
		m := checkpoint.Meta{ID: fmt.Sprint("cp-", i), Created: at}
		expect.OK(t, x.PutInOrder(&m, at))
		expect.OK(t, x.AddCheckpoint(checkpoint.Stored{Meta: m}))
	}
	newest := expect.Must(x.Checkpoints(Filter{Limit: 1}))[0]
	expect.Equal(t, []any{newest.ID, newest.Created}, []any{"cp-1", now})
}
