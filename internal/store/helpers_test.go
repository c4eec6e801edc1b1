package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/records"
	"ckpt/internal/testbed/expect"
)

var (
	epoch = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	here  = checkpoint.Place{Project: "/work/shop", Tree: "/work/shop", Route: "default"}
)

func fixedKey(seed string) func(bool) ([]byte, error) {
	return func(bool) ([]byte, error) { return []byte(strings.Repeat(seed, 32)), nil }
}

// bothWays runs a test on a plain and on an encrypted store, at a path that needs escaping.
func bothWays(t *testing.T, test func(t *testing.T, opts Options)) {
	t.Helper()
	t.Parallel()
	for name, encrypt := range map[string]bool{"plain": false, "encrypted": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, Options{Dir: awkwardFolder(t), Encrypt: encrypt, Key: fixedKey("k"), LockTimeout: time.Minute})
		})
	}
}

func open(t testing.TB, opts Options) *Store {
	t.Helper()
	s, err := Open(opts)
	expect.OK(t, err)
	t.Cleanup(func() { expect.OK(t, s.Close()) })
	return s
}

func fresh(t testing.TB) *Store { return open(t, Options{Dir: t.TempDir(), Key: fixedKey("k")}) }

func wantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

// sample is the checkpoint that a session saves in the given minute.
func sample(session string, minute int, lines ...string) *checkpoint.Checkpoint {
	at := epoch.Add(time.Duration(minute) * time.Minute)
	cp := &checkpoint.Checkpoint{Meta: checkpoint.Meta{
		ID: fmt.Sprintf("cp-%s-%s", at.Format("20060102-150405"), records.Digest(fmt.Sprint(session, minute), 3)), Session: session,
		Agent: "claude", Place: here, Trigger: checkpoint.TriggerTurn, Created: at, Tokens: minute,
	}}
	for _, line := range lines {
		cp.Items = append(cp.Items, checkpoint.Item{Section: checkpoint.Decisions, Text: line, Origin: checkpoint.FromAgent})
	}
	return cp
}

// save commits a checkpoint with its session, as a hook does.
func save(t testing.TB, s *Store, cp *checkpoint.Checkpoint) *checkpoint.Checkpoint {
	t.Helper()
	session, err := s.Session(cp.Session)
	if errors.Is(err, ErrNotFound) {
		session, err = Session{ID: cp.Session, Agent: cp.Agent, Place: cp.Place, Started: cp.Created, Transcript: "/logs/" + cp.Session}, nil
	}
	expect.OK(t, err)
	session.Active, session.Ledger, session.State = cp.Created, []byte("{}"), []byte("state")
	expect.OK(t, s.Commit(Change{Session: &session, Checkpoint: cp}))
	return cp
}

func remember(t testing.TB, s *Store, text string) checkpoint.Note {
	t.Helper()
	note, err := s.Remember(checkpoint.Note{Project: here.Project, Category: "insight", Text: text, Origin: checkpoint.FromUser})
	expect.OK(t, err)
	return note
}

// filesWith lists the files below dir that hold a text, as it is or compressed.
func filesWith(t testing.TB, dir, text string) []string {
	t.Helper()
	var found []string
	expect.OK(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if unpacked, _ := unzip(data); bytes.Contains(data, []byte(text)) || bytes.Contains(unpacked, []byte(text)) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

func unzip(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// awkwardFolder has in its name all that means something in a URI, where the system allows it.
func awkwardFolder(t *testing.T) string {
	name := "it's $x #1 100%+ é"
	if runtime.GOOS != "windows" {
		name += "?"
	}
	return filepath.Join(t.TempDir(), "My Tools", name)
}
