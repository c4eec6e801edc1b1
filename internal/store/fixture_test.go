package store

import (
	"archive/zip"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/testbed/expect"
)

var writeFixture = flag.Bool("write-fixture", false, "write the fixture store of a new format version")

func fixturePath(version int) string {
	return filepath.Join("testdata", fmt.Sprintf("format-%d.zip", version))
}

func fixtureCheckpoint() *checkpoint.Checkpoint {
	cp := sample("kept", 1, "Use Postgres for the queue")
	cp.Context, cp.Summary = []byte(`{ "total": 1.10 }`), "the queue"
	cp.Tasks = []checkpoint.Task{{ID: "1", Title: "Port the tests", Status: checkpoint.Pending}}
	cp.Work = checkpoint.Work{}
	return cp
}

// makeFixture saves a plain and an encrypted store with one of everything. A fixture is never replaced.
func makeFixture(t *testing.T) {
	dir := t.TempDir()
	for name, encrypt := range map[string]bool{"plain": false, "encrypted": true} {
		s := open(t, Options{Dir: filepath.Join(dir, name), Encrypt: encrypt, Key: fixedKey("k")})
		attach(t, s, save(t, s, fixtureCheckpoint()).ID, "pack")
		remember(t, s, "Prices are in cents")
		say(t, s, "kept", "We compared 数据库 engines")
		save(t, s, sample("gone", 2))
		erased(s, "gone")
		find(t, s, "cents")
		expect.OK(t, errors.Join(eraseLine(s, "Use Redis for the queue"), s.Close()))
	}
	file := expect.Must(os.OpenFile(fixturePath(FormatVersion), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
	archive := zip.NewWriter(file)
	expect.OK(t, errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), file.Close()))
}

func TestEveryFormatVersionOpensWhole(t *testing.T) {
	t.Parallel()
	if *writeFixture {
		makeFixture(t)
	}
	for version := 1; version <= FormatVersion; version++ {
		archive, dir := expect.Must(zip.OpenReader(fixturePath(version))), t.TempDir()
		expect.OK(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
		for _, name := range []string{"plain", "encrypted"} {
			s := open(t, Options{Dir: filepath.Join(dir, name), Key: fixedKey("k")})
			expect.Equal(t, expect.Must(s.Session("kept")).State, []byte("state"))
			wantFixture(t, s, version)
			expect.Equal(t, schemas(t, s), schemas(t, fresh(t)))
			loseIndex(t, s)
			wantFixture(t, s, version)
		}
	}
}

// schemas shows when a released migration was edited, and not followed by a new one.
func schemas(t *testing.T, s *Store) (all []string) {
	expect.OK(t, s.useSearch(func() error {
		for _, db := range []*sqlite.DB{s.index.DB, s.search.DB} {
			all = append(all, expect.Must(sqlite.Column[string](db, "SELECT sql FROM sqlite_schema ORDER BY name"))...)
		}
		return nil
	}))
	return all
}

func wantFixture(t *testing.T, s *Store, version int) {
	t.Helper()
	cp := fixtureCheckpoint()
	expect.Equal(t, expect.Must(s.Check()), Report{Checkpoints: 1, Notes: 1})
	expect.Equal(t, expect.Must(s.Latest(Filter{Tree: here.Tree})), cp)
	expect.Equal(t, HasOldSnapshots(s.opts.Dir), version == 1)
	if old, _, err := s.OldSnapshot(cp.ID); version == 1 {
		expect.Equal(t, expect.Must(old, err), []byte("pack"))
	} else {
		expect.Equal(t, expect.Must(attached(s, cp.ID)), []string{"pack"})
	}
	expect.Equal(t, expect.Must(s.IsForgotten("gone")), true)
	expect.Equal(t, expect.Must(s.ForgottenSince(here.Project, time.Time{})).Cut("Good. So: use redis for the queue."), "Good. …")
	for query, want := range map[string]string{"cent": "Prices are in cents", "数据": "We compared 数据库 engines", "postgres": cp.Items[0].Text} {
		if got := find(t, s, query); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%q gave %q", query, got)
		}
	}
}
