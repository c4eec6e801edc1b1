package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/testbed/expect"
)

func flipByte(t testing.TB, path string) {
	t.Helper()
	data := expect.Must(os.ReadFile(path))
	data[len(data)/2] ^= 0x10
	expect.OK(t, os.WriteFile(path, data, blob.FileMode))
}

// plantBlob leaves a checkpoint's blob without a row, and without waiting for the disk.
func plantBlob(t testing.TB, s *Store, cp *checkpoint.Checkpoint) {
	t.Helper()
	_, data, err := records.EncodeCheckpoint(cp, "")
	name := records.CheckpointName(cp.Meta)
	expect.OK(t, errors.Join(err, os.MkdirAll(filepath.Dir(s.blobs.Path(name)), blob.FolderMode), os.WriteFile(s.blobs.Path(name), s.blobs.Seal(name, data), blob.FileMode)))
}

// harms are the ways in which a database is lost.
func harms() map[string]func(path string) error {
	overwrite := func(from int) func(string) error {
		return func(path string) error {
			data := expect.Must(os.ReadFile(path))
			copy(data[from:], bytes.Repeat([]byte("garbage!"), len(data)/8))
			return os.WriteFile(path, data, blob.FileMode)
		}
	}
	return map[string]func(string) error{
		"deleted": os.Remove, "garbage": overwrite(0), "tables": overwrite(2 * 4096),
		"emptied": func(path string) error { return os.Truncate(path, 0) },
		"cut":     func(path string) error { return os.Truncate(path, 3*4096) },
	}
}

func TestLostDatabasesAreRebuilt(t *testing.T) {
	bothWays(t, func(t *testing.T, opts Options) {
		s := open(t, opts)
		save(t, s, sample("one", 1, "first"))
		latest := save(t, s, sample("one", 2, "second"))
		note := remember(t, s, "a pinned thought")
		for _, file := range []string{layout.IndexFile, layout.SearchFile} {
			for name, harm := range harms() {
				t.Log(file, name)
				expect.Equal(t, find(t, s, "second thought"), []string{note.Text, "second"})
				expect.OK(t, errors.Join(s.index.EmptyLog(), s.search.EmptyLog(), s.Close(), harm(s.blobs.Path(file))))
				expect.Equal(t, expect.Must(s.Latest(Filter{Tree: here.Tree})), latest)
				expect.Equal(t, expect.Must(s.Notes(NoteFilter{})), []checkpoint.Note{note})
				session := expect.Must(s.Sessions(SessionFilter{Tree: here.Tree}))[0]
				expect.Equal(t, []any{session.ID, session.Transcript, session.Active}, []any{"one", "/logs/one", latest.Created})
			}
		}
		expect.Equal(t, find(t, s, "second thought"), []string{note.Text, "second"})
		expect.Equal(t, expect.Must(s.Check()), Report{Checkpoints: 2, Notes: 1})
	})
}

func TestOpenStoreFollowsARebuild(t *testing.T) {
	t.Parallel()
	watcher := fresh(t)
	save(t, watcher, sample("one", 1))
	if err := os.Remove(watcher.blobs.Path(layout.IndexFile)); err != nil {
		t.Skip("this system keeps an open file from being removed")
	}
	hook := open(t, watcher.opts)
	save(t, hook, sample("one", 2))
	save(t, watcher, sample("one", 3))
	expect.Equal(t, len(expect.Must(hook.Checkpoints(Filter{}))), 3)
}

func TestPartialIndexFetchesWhatIsAskedFor(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	var old []*checkpoint.Checkpoint
	for i := range 3 {
		cp := sample(fmt.Sprint("old", i), i)
		cp.Tree = fmt.Sprint("/work/old", i)
		old = append(old, save(t, s, cp))
	}
	for minute := range recoveryBatch + 5 {
		plantBlob(t, s, sample("new", 10+minute))
	}
	loseIndex(t, s)

	s = open(t, s.opts)
	expect.Equal(t, s.Rebuilding(), true)
	expect.Equal(t, len(expect.Must(s.index.CheckpointIDs())), recoveryBatch)
	expect.Equal(t, expect.Must(s.Latest(Filter{Tree: old[0].Tree, Route: "default"})), old[0])
	expect.Equal(t, expect.Must(s.Session("old1")).Tree, old[1].Tree)
	expect.Equal(t, expect.Must(s.Checkpoint(old[2].ID)), old[2])
	expect.Equal(t, expect.Must(s.Check()).Unindexed, 5)
	expect.Equal(t, expect.Must(s.Sweep()).Adopted, 5)
	expect.Equal(t, open(t, s.opts).Rebuilding(), false)
}

func TestDamagedBlobsArePassedOverAndRepaired(t *testing.T) {
	bothWays(t, func(t *testing.T, opts Options) {
		var reported []error
		opts.OnDamage = func(err error) { reported = append(reported, err) }
		s := open(t, opts)
		good, flipped, missing := save(t, s, sample("one", 1, "good")), save(t, s, sample("one", 2, "flipped")), save(t, s, sample("one", 3))
		note := index.Note{Note: remember(t, s, "still in its row"), Revision: 1}
		attach(t, s, good.ID, "pack")
		pack := expect.Must(s.blobs.List(layout.Objects))[0]
		expect.Equal(t, len(find(t, s, "flipped")), 1)
		for _, name := range []string{records.CheckpointName(flipped.Meta), records.NoteName(note.ID, note.Revision), pack} {
			flipByte(t, s.blobs.Path(name))
		}
		expect.OK(t, s.blobs.Remove(records.CheckpointName(missing.Meta)))

		expect.Equal(t, expect.Must(s.Latest(Filter{})), good)
		expect.Equal(t, len(reported), 2)
		_, err := s.Checkpoint(flipped.ID)
		wantError(t, err, ErrDamaged)
		if _, err = attached(s, good.ID); err == nil {
			t.Error("damaged code was read")
		}
		expect.Equal(t, len(expect.Must(s.Repair()).Damaged), 4)
		expect.Equal(t, expect.Must(s.Check()), Report{Checkpoints: 1, Notes: 1})
		expect.Equal(t, len(expect.Must(s.blobs.List(layout.Damaged))), 3)
		expect.Equal(t, len(find(t, s, "flipped")), 0)
	})
}

func TestRepairFindsCorruptionThatQueriesMiss(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	cp := save(t, s, sample("one", 1))
	page := expect.Must(sqlite.One[int](s.index.DB, "SELECT rootpage FROM sqlite_schema WHERE name='checkpoints_suffix'"))
	expect.OK(t, errors.Join(s.index.EmptyLog(), s.Close()))
	data := expect.Must(os.ReadFile(s.blobs.Path(layout.IndexFile)))
	data[page*4096-3] ^= 1
	expect.OK(t, os.WriteFile(s.blobs.Path(layout.IndexFile), data, blob.FileMode))
	expect.Equal(t, expect.Must(s.Repair()).Corrupt, []string{layout.IndexFile})
	expect.Equal(t, expect.Must(s.Check()).Sound(), true)
	expect.Equal(t, expect.Must(s.Checkpoint(cp.ID[19:])), cp)
}

func TestSweepAdoptsAndClears(t *testing.T) {
	t.Parallel()
	now := time.Now()
	s := open(t, Options{Dir: t.TempDir(), Now: func() time.Time { return now }})
	orphan := sample("one", 1)
	plantBlob(t, s, orphan)
	expect.OK(t, os.WriteFile(filepath.Join(filepath.Dir(s.blobs.Path(records.CheckpointName(orphan.Meta))), ".ckpt-tmp-1"), nil, blob.FileMode))
	note := index.Note{Note: remember(t, s, "repeated as the power failed"), Revision: 2}
	note.Uses = 2
	expect.OK(t, s.blobs.WriteRecord(records.NoteName(note.ID, note.Revision), &note))
	rowless := save(t, s, sample("two", 0))
	attach(t, s, rowless.ID, "pack")
	expect.OK(t, s.index.DeleteCheckpoints([]checkpoint.Meta{rowless.Meta}), s.blobs.Remove(records.CheckpointName(rowless.Meta)))

	expect.Equal(t, expect.Must(s.Sweep()), Swept{Adopted: 2, Removed: 1})
	expect.Equal(t, expect.Must(s.Latest(Filter{})), orphan)
	expect.Equal(t, expect.Must(s.Notes(NoteFilter{})), []checkpoint.Note{note.Note})
	expect.Equal(t, len(expect.Must(s.blobs.List(layout.Objects))), 1)
	now = now.Add(2 * time.Hour)
	expect.Equal(t, expect.Must(s.Sweep()), Swept{})
	expect.Equal(t, len(expect.Must(s.blobs.List(layout.Objects))), 0)
}

func TestLocksTimeOut(t *testing.T) {
	t.Parallel()
	holder := fresh(t)
	waiter := open(t, Options{Dir: holder.opts.Dir, LockTimeout: 20 * time.Millisecond})
	expect.OK(t, holder.write(func() error {
		wantError(t, waiter.Commit(Change{Checkpoint: sample("one", 1)}), ErrBusy)
		_, err := waiter.Checkpoints(Filter{})
		return err
	}))
	expect.OK(t, holder.dir.Exclusive(func() error {
		_, err := waiter.Checkpoints(Filter{})
		wantError(t, err, ErrBusy)
		return nil
	}))
	save(t, waiter, sample("one", 1))
}

func TestRacingOpensLoseNothing(t *testing.T) {
	bothWays(t, func(t *testing.T, opts Options) {
		var group sync.WaitGroup
		for worker := range 8 {
			group.Go(func() {
				s := expect.Must(Open(opts))
				expect.Must(s.Remember(checkpoint.Note{Text: "the same note"}))
				if err := errors.Join(s.Commit(Change{Checkpoint: sample("one", worker)}), s.IndexCheckpoints(), s.Close()); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		s := open(t, opts)
		expect.Equal(t, expect.Must(s.Check()), Report{Checkpoints: 8, Notes: 1})
		expect.Equal(t, expect.Must(s.Notes(NoteFilter{}))[0].Uses, 8)
	})
}

func TestChoreIsClaimedOncePerPeriod(t *testing.T) {
	t.Parallel()
	now := epoch
	s := open(t, Options{Dir: t.TempDir(), Now: func() time.Time { return now }})
	for _, step := range []struct {
		after time.Duration
		due   bool
	}{{0, true}, {time.Minute, false}, {time.Hour, true}, {-48 * time.Hour, true}} {
		now = now.Add(step.after)
		expect.Equal(t, expect.Must(s.Claim("prune", time.Hour)), step.due)
	}
}
