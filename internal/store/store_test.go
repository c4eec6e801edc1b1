package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/layout"
	"ckpt/internal/testbed/expect"
)

func TestCommitComesBackWhole(t *testing.T) {
	bothWays(t, func(t *testing.T, opts Options) {
		cp := sample("../../one", 1, "Use Postgres'); DROP TABLE notes; --")
		cp.Context = []byte("{ \"b\":1.10,\n\t\"a\": \"<\\u00e9>\" , \"b\": 12345678901234567890 }\n")
		session := Session{
			ID: cp.Session, Agent: "claude", Place: here, Transcript: "/t", PID: 7, Headless: true,
			Started: epoch, Active: epoch.Add(time.Nanosecond), Ledger: []byte("{}"), State: []byte{0, 1, 2},
		}
		expect.OK(t, open(t, opts).Commit(Change{Session: &session, Checkpoint: cp}))

		s := open(t, opts)
		expect.Equal(t, expect.Must(s.Session(session.ID)), session)
		expect.Equal(t, expect.Must(s.Latest(Filter{Tree: here.Tree, Route: here.Route})), cp)
		expect.Equal(t, expect.Must(s.Checkpoints(Filter{})), []checkpoint.Meta{cp.Meta})
		session.State = nil
		expect.OK(t, s.Commit(Change{Session: &session}))
		expect.Equal(t, expect.Must(s.Sessions(SessionFilter{PID: 7, Open: true})), []Session{session})
		expect.Equal(t, expect.Must(s.Session(session.ID)).State, []byte{0, 1, 2})
	})
}

func TestStaleCommitStoresNothing(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	first := save(t, s, sample("one", 1))
	stale := expect.Must(s.Session("one"))
	save(t, s, sample("one", 2))
	wantError(t, s.Commit(Change{Session: &stale, Checkpoint: sample("one", 3)}), ErrConflict)
	wantError(t, s.Commit(Change{Session: &Session{ID: "one"}}), ErrConflict)
	wantError(t, s.Commit(Change{Checkpoint: sample("one", 1, "the same id again")}), ErrConflict)
	expect.Equal(t, stale.Version, int64(1))
	expect.Equal(t, len(expect.Must(s.blobs.List(layout.Checkpoints))), 2)
	expect.Equal(t, expect.Must(s.Checkpoint(first.ID)), first)
}

func TestSessionIsCompletedBesideItsBlob(t *testing.T) {
	t.Parallel()
	s, session, refusal := fresh(t), &Session{ID: "one"}, errors.New("no state")
	commit := func(complete func() error) error {
		return s.Commit(Change{Session: session, Checkpoint: sample("one", 1), Complete: complete})
	}
	wantError(t, commit(func() error { return refusal }), refusal)
	if commit(func() error { panic("a fault") }) == nil {
		t.Error("a panic went unreported")
	}
	expect.Equal(t, len(expect.Must(s.blobs.List(layout.Checkpoints))), 0)
	expect.OK(t, commit(func() error { session.State = []byte("late"); return nil }))
	expect.Equal(t, expect.Must(s.Session("one")).State, []byte("late"))
}

func TestIDsCannotEscape(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	for _, id := range []string{"", "../x", "a/b", `a\b`, "a.b", "a\x00"} {
		cp := sample("one", 1)
		cp.ID = id
		if s.Commit(Change{Checkpoint: cp}) == nil {
			t.Errorf("id %q was taken", id)
		}
		_, err := s.Checkpoint(id)
		wantError(t, err, ErrNotFound)
	}
}

func TestCheckpointByPartOfItsID(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	first, second := save(t, s, sample("one", 1)), save(t, s, sample("one", 2))
	for _, part := range []string{first.ID, first.ID[:18], first.ID[19:], first.ID[21:], first.ID[12:]} {
		expect.Equal(t, expect.Must(s.Checkpoint(part)).ID, first.ID)
	}
	_, err := s.Checkpoint(second.ID[:11])
	wantError(t, err, ErrAmbiguous)
	_, err = s.Checkpoint("%")
	wantError(t, err, ErrNotFound)
}

func TestFiltersAndRoutes(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	plain, routed, elsewhere := sample("a", 1), sample("b", 2), sample("c", 3)
	routed.Route, routed.AgentID, routed.AgentType = "docs", "w1", "writer"
	elsewhere.Tree, elsewhere.Headless = "/work/other", true
	for _, cp := range []*checkpoint.Checkpoint{elsewhere, plain, routed} {
		save(t, s, cp)
	}
	for filter, want := range map[Filter]string{
		{}: "cba", {Limit: 2}: "cb", {Project: here.Project}: "cba", {Project: "/x"}: "", {Tree: here.Tree}: "ba",
		{Tree: here.Tree, Route: "default"}: "a", {Session: "c"}: "c", {AgentID: "w1"}: "b", {AgentType: "writer"}: "b",
		{Since: routed.Created}: "cb", {Interactive: true}: "ba",
	} {
		var got []byte
		for _, meta := range expect.Must(s.Checkpoints(filter)) {
			got = append(got, meta.Session...)
		}
		if string(got) != want {
			t.Errorf("%+v gave %q, want %q", filter, got, want)
		}
	}
	expect.Equal(t, expect.Must(s.Routes(here.Project, here.Tree)), []RouteSummary{
		{Route: "docs", Checkpoints: 1, Created: routed.Created, Latest: routed.Meta},
		{Route: "default", Checkpoints: 1, Created: plain.Created, Latest: plain.Meta},
	})
	expect.Equal(t, expect.Must(s.Routes(here.Project, ""))[0].Checkpoints, 2)
	expect.Equal(t, len(expect.Must(s.Sessions(SessionFilter{Project: here.Project, ActiveSince: routed.Created}))), 2)
	expect.Equal(t, expect.Must(s.Sessions(SessionFilter{Tree: here.Tree, Limit: 1}))[0].ID, "b")
}

func TestRepeatedNoteIsMerged(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	first := expect.Must(s.Remember(checkpoint.Note{Project: here.Project, Category: "insight", Text: "Prices are in cents", Tags: []string{"money"}}))
	again := expect.Must(s.Remember(checkpoint.Note{Project: here.Project, Text: "prices  are in CENTS", Tags: []string{"Money", "db"}, Example: "199", Critical: true}))
	want := first
	want.Uses, want.Tags, want.Example, want.Critical, want.Updated = 2, []string{"money", "db"}, "199", true, again.Updated
	want.ForceAt = again.Updated
	expect.Equal(t, again, want)
	global := expect.Must(s.Remember(checkpoint.Note{Text: "Prices are in cents"}))
	expect.Must(s.Remember(checkpoint.Note{Project: "/other", Text: "Not ours"}))
	expect.Equal(t, expect.Must(s.Notes(NoteFilter{Project: here.Project})), []checkpoint.Note{global, want})
	expect.Equal(t, expect.Must(s.Notes(NoteFilter{Project: here.Project, Binding: true, Tag: "DB", Category: "Insight"})), []checkpoint.Note{want})
	expect.Equal(t, len(expect.Must(s.Notes(NoteFilter{Tag: "mon"}))), 0)
	expect.Equal(t, len(expect.Must(s.blobs.List(layout.Notes))), 3)
}

func wantPrivate(t *testing.T, dir string) {
	t.Helper()
	expect.OK(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestEverythingIsPrivate(t *testing.T) {
	bothWays(t, func(t *testing.T, opts Options) {
		s := open(t, opts)
		save(t, s, sample("one", 1))
		remember(t, s, "a note")
		find(t, s, "note")
		wantPrivate(t, opts.Dir)
	})
}

func TestNewerStoreIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	expect.OK(t, os.WriteFile(filepath.Join(dir, "format"), fmt.Appendln(nil, FormatVersion+1), blob.FileMode))
	_, err := Open(Options{Dir: dir})
	wantError(t, err, ErrNewer)
	expect.Equal(t, len(expect.Must(os.ReadDir(dir))), 1)

	s := fresh(t)
	expect.OK(t, s.index.Script("PRAGMA user_version=99"))
	_, err = Open(s.opts)
	wantError(t, err, ErrNewer)
	expect.Equal(t, expect.Must(s.index.Version()), 99)
}
