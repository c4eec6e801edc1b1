package test

import (
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
)

// withStore lets a test read or write what no command does.
func (u storeUser) withStore(work func(*store.Store)) {
	u.T.Helper()
	db, err := store.Open(store.Options{Dir: u.Store})
	u.ok(err)
	work(db)
	u.ok(db.Close())
}

// outdate makes a session's folded state that of another version, with all of its text still in it.
func (u storeUser) outdate(db *store.Store, id string) {
	u.T.Helper()
	row, err := db.Session(id)
	u.ok(err)
	row.State[0]++
	u.ok(db.Commit(store.Change{Session: &row}))
}

func TestForgettingASaveWhoseLinesNameNoGiver(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	first := testbed.JSON[checkpoint.Meta](u.Home, "save", "--decision", "Round each line")
	var doomed string
	u.withStore(func(db *store.Store) {
		saved, err := db.Checkpoint(first.ID)
		u.ok(err)
		saved.Items[0].Giver = ""
		for _, text := range []string{queueLine, "Keep the giraffe table"} {
			item := saved.Items[0]
			item.Text = text
			saved.Created = saved.Created.Add(time.Microsecond)
			saved.ID, saved.Items = checkpoint.NewID(saved.Created), append(saved.Items, item)
			u.ok(db.Commit(store.Change{Checkpoint: saved}))
			if text == queueLine {
				doomed = saved.ID
			}
		}
		u.outdate(db, first.Session)
	})
	u.Ckpt("forget", doomed)
	u.Ckpt("save", "--next", "Write the docs")
	brief := u.Ckpt("show")
	testbed.Lacks(t, brief, "walrus")
	testbed.Has(t, brief, "Round each line", "giraffe")
}

func TestForgettingReachesTheStateOfAnotherVersion(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	doomed := walrusSession(u.Home)
	s := heir(u.Home)
	u.withStore(func(db *store.Store) { u.outdate(db, s.ID) })
	u.Ckpt("forget", doomed.ID)
	testbed.Lacks(t, u.StoreBytes(), "walrus")
	testbed.Has(t, s.Compact(), "Svelte")
}
