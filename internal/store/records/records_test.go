package records

import (
	"errors"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/testbed/expect"
)

func open(t *testing.T, blobs blob.Folder) Records {
	t.Helper()
	x := index.On(expect.Must(sqlite.OpenMemory(sqlite.Options{})), "")
	t.Cleanup(func() { expect.OK(t, x.Close()) })
	expect.OK(t, x.Migrate(index.Schema()))
	return Records{Blobs: blobs, Index: &x, OnDamage: func(err error) { t.Error(err) }}
}

func TestAnEmptyIndexIsFilledFromTheBlobsWithoutWhatWasForgotten(t *testing.T) {
	t.Parallel()
	r := open(t, blob.Plain(t.TempDir()))
	for _, session := range []string{"kept", "gone"} {
		meta := checkpoint.Meta{ID: "cp-" + session, Session: session, Created: time.Unix(1, 0).UTC()}
		expect.Must(r.WriteCheckpoint(&checkpoint.Checkpoint{Meta: meta}, "/logs/"+session))
	}
	for revision, text := range []string{"first", "second"} {
		expect.OK(t, r.PutNote(index.Note{Note: checkpoint.Note{ID: "n-1", Text: text}, Revision: revision + 1}))
	}
	expect.OK(t, r.PutTombstone(index.Tombstone{Kind: index.KindSession, ID: "gone"}))

	r = open(t, r.Blobs)
	_, orphans, err := r.Strays()
	expect.OK(t, errors.Join(err, r.AdoptTombstones()))
	expect.Equal(t, expect.Must(r.AdoptCheckpoints(orphans)), 1)
	expect.Must(r.AdoptNotes())
	expect.Equal(t, expect.Must(r.Index.Session("kept")).Transcript, "/logs/kept")
	expect.Equal(t, expect.Must(r.Index.Notes(index.NoteFilter{}))[0].Text, "second")
	expect.Equal(t, expect.Must(r.Check(Report{})), Report{Checkpoints: 1, Notes: 1})
}

func TestADamagedNoteIsWrittenAgainFromItsRow(t *testing.T) {
	t.Parallel()
	r, name := open(t, blob.Plain(t.TempDir())), NoteName("n-1", 1)
	expect.OK(t, errors.Join(r.PutNote(index.Note{Note: checkpoint.Note{ID: "n-1", Text: "kept"}, Revision: 1}), r.Blobs.Write(name, []byte("junk"))))
	expect.Equal(t, expect.Must(r.Check(Report{})).Damaged, []string{name})
	expect.OK(t, r.Repair([]string{name}))
	expect.Equal(t, expect.Must(r.Check(Report{})), Report{Notes: 1})
}
