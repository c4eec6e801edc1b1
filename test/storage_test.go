package test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/store/keys"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// storeUser is a home whose store the test looks into.
type storeUser struct{ *testbed.Home }

func newStoreUser(t testing.TB) storeUser {
	h := testbed.NewHome(t)
	return storeUser{h.With("CKPT_ENCRYPTION_KEY_FILE=" + filepath.Join(h.Dir, "key"))}
}

// plainAndEncrypted runs a test on both kinds of store.
func plainAndEncrypted(t *testing.T, test func(*testing.T, storeUser)) {
	t.Parallel()
	for name, enabled := range map[string]string{"plain": "false", "encrypted": "true"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, storeUser{newStoreUser(t).With("CKPT_ENCRYPTION_ENABLED=" + enabled)})
		})
	}
}

func (u storeUser) ok(err error) {
	u.T.Helper()
	if err != nil {
		u.T.Fatal(err)
	}
}

// turn plays a turn that changes a file.
func (u storeUser) turn(s *testbed.Session, prompt, file string) {
	u.T.Helper()
	(&testbed.Session{Session: s.Session, Home: u.Home}).Turn(prompt, "Changed "+file+".", synth.Edit(file))
}

// restored is what a new session is given.
func (u storeUser) restored() string {
	u.T.Helper()
	s := u.Session("claude")
	defer s.End("other")
	return s.Start(harness.Startup)
}

// worked leaves a finished session with a rule and a changed file, and a pinned note.
func (u storeUser) worked() *testbed.Session {
	s := u.Session("claude")
	u.turn(s, "Build the invoice export. Never touch the ledger tables.", "export.go")
	s.End("other")
	u.Ckpt("remember", "--critical", "Amounts are always in cents")
	return s
}

func (u storeUser) wantWork(text string) {
	u.T.Helper()
	testbed.Has(u.T, text, "Never touch the ledger tables", "export.go", "Amounts are always in cents")
}

// inspect opens the store as another process would.
func (u storeUser) inspect(look func(*store.Store)) {
	u.T.Helper()
	db, err := store.Open(store.Options{Dir: u.Store, Key: keys.Source(u.Store, filepath.Join(u.Dir, "key")), OnDamage: func(err error) { u.T.Error(err) }})
	u.ok(err)
	look(db)
	u.ok(db.Close())
}

func (u storeUser) wantSound() {
	u.T.Helper()
	u.inspect(func(db *store.Store) {
		if report, err := db.Check(); err != nil || !report.Sound() {
			u.T.Errorf("the store is not sound: %+v, %v", report, err)
		}
	})
}

// files lists the store's files whose name matches, in order.
func (u storeUser) files(pattern string) (paths []string) {
	u.ok(filepath.WalkDir(u.Store, func(path string, entry fs.DirEntry, err error) error {
		if matches, _ := filepath.Match(pattern, filepath.Base(path)); matches && err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// databases names them in full, because a digest in a blob's name can start with "db" too.
func (u storeUser) databases() []string {
	return append(u.files("index.db*"), u.files("search.db*")...)
}

// readable reports whether a text can be read in the store without a key.
func (u storeUser) readable(text string) bool { return strings.Contains(u.StoreBytes(), text) }

func (u storeUser) fails(advice string, args ...string) {
	u.T.Helper()
	result := u.Try(args...)
	if result.Code == 0 {
		u.T.Errorf("ckpt %q succeeded: %s", args, result.Stdout)
	}
	testbed.Has(u.T, result.Stderr, advice)
}
