package test

import (
	"testing"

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
