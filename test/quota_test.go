package test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/store/search"
	"ckpt/internal/testbed"
)

// plant stores a session as it would be after some days, with its text indexed.
func (u storeUser) plant(name string, days int, trigger checkpoint.Trigger, text ...string) (id string) {
	u.inspect(func(db *store.Store) {
		at := time.Now().AddDate(0, 0, -days)
		row := store.Session{ID: name, Agent: "claude", Place: checkpoint.Place{Project: u.Project, Tree: u.Project, Route: "default"}, Active: at}
		id = checkpoint.NewID(at)
		u.ok(db.Commit(store.Change{Session: &row, Checkpoint: &checkpoint.Checkpoint{
			Meta: checkpoint.Meta{ID: id, Session: name, Agent: row.Agent, Place: row.Place, Trigger: trigger, Created: at},
		}}))
		u.ok(db.Index(store.IndexJob{Session: row}, []byte("{}"), false, []search.Message{{Kind: search.Prose, Text: name + " talk " + strings.Join(text, " ")}}, true))
	})
	return id
}

func TestPruneSaysWhatGoesAndWhy(t *testing.T) {
	plainAndEncrypted(t, func(t *testing.T, u storeUser) {
		u = storeUser{u.With("CKPT_QUOTA_MAX_AGE=90d")}
		u.Ckpt("remember", "a note never goes")
		old, saved := u.plant("ancient", 120, checkpoint.TriggerTurn), u.plant("chosen", 110, checkpoint.TriggerSave)
		latest := u.plant("latest", 100, checkpoint.TriggerTurn)
		plan := u.Ckpt("prune", "--dry-run")
		testbed.Has(t, plan, old, "older than 90 days", "Would remove 1 checkpoint and the text of 3 sessions")
		testbed.Lacks(t, plan, saved, latest)
		testbed.Has(t, u.Ckpt("recall", "talk"), "ancient talk")

		done := testbed.JSON[policy.Pruning](u.Home, "prune")
		if len(done.Checkpoints) != 1 || done.Checkpoints[0].ID != old || len(u.Checkpoints()) != 2 || len(u.files(old+"*")) != 0 {
			t.Errorf("pruned %+v", done)
		}
		testbed.Lacks(t, u.Ckpt("recall", "talk"), "ancient talk", "chosen talk")
		testbed.Has(t, u.Ckpt("recall", "note"), "a note never goes")
		testbed.Has(t, u.Ckpt("prune"), "Nothing to prune")
		testbed.Has(t, u.With("CKPT_QUOTA_MAX_SIZE=1KB").Ckpt("prune"), "over quota.max_size")
		u.wantSound()
	})
}

func TestSizeLimitShrinksTheStore(t *testing.T) {
	t.Parallel()
	u, random := newStoreUser(t), rand.New(rand.NewPCG(1, 1))
	for day := 12; day > 0; day-- {
		words := make([]string, 25_000)
		for i := range words {
			words[i] = fmt.Sprintf("w%x", random.IntN(3000))
		}
		u.plant(fmt.Sprint("day", day), day, checkpoint.TriggerTurn, words...)
	}
	size := func() (bytes int) {
		for _, path := range u.files("*") {
			bytes += len(u.Read(path))
		}
		return bytes
	}
	before := size()
	u.With("CKPT_QUOTA_MAX_SIZE=1500KB").Ckpt("prune")
	if after := size(); before < 2500<<10 || after > 1500<<10 {
		t.Errorf("from %d KB to %d KB", before>>10, after>>10)
	}
	testbed.Has(t, u.Ckpt("recall", "day1"), "day1 talk")
	testbed.Lacks(t, u.Ckpt("recall", "day12"), "day12 talk")
}

func TestQuotaHoldsWithoutAWatcher(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	old := u.plant("ancient", 120, checkpoint.TriggerTurn)
	s := u.Session("claude")
	storeUser{u.With("CKPT_QUOTA_MAX_AGE=a year")}.turn(s, "Go on.", "first.go")
	testbed.Has(t, u.Ckpt("list"), old)

	u.Configure("quota:\n  per_session: 4\n  max_age: 90d\n")
	for i := range 9 {
		u.turn(s, "Go on.", fmt.Sprint("file", i))
	}
	if left := u.Checkpoints(); len(left) != 4 || left[3].Session != s.ID {
		t.Errorf("left: %+v", left)
	}
	testbed.Has(t, u.Ckpt("show"), "file8")
}

func TestSavesPruneALargeStoreInSharesOldestFirst(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	const sessions = 430
	u.inspect(func(db *store.Store) {
		for i := range sessions {
			row := store.Session{ID: fmt.Sprint(i), Active: time.Now().Add(time.Duration(i-sessions-48) * time.Hour), State: make([]byte, 4000)}
			u.ok(db.Commit(store.Change{Session: &row}))
		}
	})
	// left saves when pruning is due, and returns the sessions that it leaves, the oldest last.
	left := func(h *testbed.Home) (rows []store.Session) {
		u.inspect(func(db *store.Store) { u.ok(db.SetBookmark("prune", time.Time{})) })
		h.Ckpt("save")
		u.inspect(func(db *store.Store) { rows, _ = db.Sessions(store.SessionFilter{}) })
		return rows[1:]
	}
	if rows := left(u.Home); len(rows) != sessions {
		t.Fatalf("%d sessions are left within the quota", len(rows))
	}
	for _, oldest := range []string{"200", "400"} {
		if rows := left(u.With("CKPT_QUOTA_MAX_SIZE=1KB")); rows[len(rows)-1].ID != oldest || rows[0].ID != fmt.Sprint(sessions-1) {
			t.Fatalf("sessions %s to %s are left, want them from %s", rows[len(rows)-1].ID, rows[0].ID, oldest)
		}
	}
}

func TestWatcherPrunes(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	old := u.plant("ancient", 120, checkpoint.TriggerTurn)
	u.plant("latest", 1, checkpoint.TriggerTurn)
	u.Configure("quota:\n  max_age: 90d\n")
	u.Watch()
	u.turn(u.Session("claude"), "Go on.", "first.go")
	testbed.Eventually(t, "the old checkpoint is gone", func() bool { return !strings.Contains(u.Ckpt("list"), old) })
}

func TestPruneReleasesSnapshots(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	s := u.worked()
	u.Write("draft.txt", "draft\n")
	s.Hook(s.OnCommand("git reset --hard"))
	risky := u.Checkpoints()[0]
	u.turn(s, "Go on.", "later.go")
	tight := u.With("CKPT_QUOTA_PER_SESSION=1")
	tight.Ckpt("prune")
	u.Ckpt("rewind", risky.ID, "--dry-run")

	// The same checkpoint, once its 14 days are over.
	u.inspect(func(db *store.Store) {
		cp, err := db.Checkpoint(risky.ID)
		u.ok(err)
		snapshot, err := db.Snapshot(cp.ID)
		u.ok(err)
		u.ok(db.Remove(store.Removal{Checkpoints: []checkpoint.Meta{cp.Meta}}))
		cp.Created = cp.Created.AddDate(0, 0, -15)
		u.ok(db.Commit(store.Change{Checkpoint: cp}))
		u.ok(db.UpdateSnapshot(cp.ID, func(s *store.Snapshot) error {
			*s = snapshot
			return nil
		}))
	})
	tight.Ckpt("prune")
	testbed.Lacks(t, u.Ckpt("list"), risky.ID)
	testbed.Lacks(t, u.StoreBytes(), "draft\n")
}

func TestImportedHistoryStaysUntilSpaceRunsOut(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	pastSession(h, "claude", 400*24*time.Hour, "Feed the walrus.")
	pastSession(h, "codex", 200*24*time.Hour, "Paint the ostrich.")
	h.Ckpt("import", "--history")
	testbed.Has(t, h.Ckpt("prune"), "Nothing to prune")
	testbed.Has(t, h.Ckpt("recall", "walrus"), "user in claude session")
	h.With("CKPT_QUOTA_MAX_SIZE=1KB").Ckpt("prune")
	testbed.Lacks(t, h.Ckpt("recall", "walrus"), "Feed")
}

func TestTheLargeProjectPays(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"prune", "save"} {
		small := newStoreUser(t)
		large := storeUser{small.In(t.TempDir())}
		small.plant("older", 300, checkpoint.TriggerTurn)
		small.plant("old", 200, checkpoint.TriggerTurn)
		for day := 3; day > 0; day-- {
			large.plant(fmt.Sprint("day", day), day, checkpoint.TriggerTurn, strings.Repeat("many more words ", 20_000))
		}
		large.With("CKPT_QUOTA_MAX_SIZE=1MB").Ckpt(command)
		testbed.Has(t, small.Ckpt("recall", "talk"), "older talk", "old talk")
		testbed.Lacks(t, large.Ckpt("recall", "day3"), "day3 talk")
		if left := small.Checkpoints(); len(left) != 2 {
			t.Errorf("after %s the small project has %+v", command, left)
		}
	}
}
