package sqlite

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"ckpt/internal/store/storeerr"
	"ckpt/internal/testbed/expect"
)

func bothWays(t *testing.T, test func(t *testing.T, path string, opts Options)) {
	t.Helper()
	t.Parallel()
	for name, key := range map[string]string{"plain": "", "encrypted": strings.Repeat("ab", 32)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, opts := filepath.Join(t.TempDir(), "it's $x #1 100%+.db"), Options{Key: key}
			db := expect.Must(Create(path, opts))
			expect.OK(t, errors.Join(db.Migrate([]string{"CREATE TABLE t(id INTEGER PRIMARY KEY, value)"}), db.Close()))
			test(t, path, opts)
		})
	}
}

func open(t *testing.T, path string, opts Options) *DB {
	db := expect.Must(Open(path, opts))
	t.Cleanup(func() { expect.OK(t, db.Close()) })
	return db
}

// Each connection is new, as a hook's is, and so learns of the log only from its file.
func TestTheLogStaysShort(t *testing.T) {
	bothWays(t, func(t *testing.T, path string, opts Options) {
		for i := range 40 {
			db, value := expect.Must(Open(path, opts)), bytes.Repeat([]byte{byte(i)}, 60<<10)
			if i == 0 {
				value = make([]byte, 3*walBytes)
			}
			expect.OK(t, db.Transact(func() error { return db.Exec("INSERT OR REPLACE INTO t VALUES(1,?)", value) }))
			if size := expect.Must(os.Stat(path + "-wal")).Size(); db.walPages > walLimit || i > 1 && size > 2*walBytes {
				t.Fatalf("after commit %d the log has %d pages and %d bytes", i, db.walPages, size)
			}
			expect.OK(t, db.Close())
			db = expect.Must(Open(path, opts))
			expect.Equal(t, expect.Must(One[[]byte](db, "SELECT value FROM t")), value)
			if pages, _, _ := db.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_NOOP); pages > walLimit {
				t.Fatalf("after commit %d the next process reads %d pages", i, pages)
			}
			expect.OK(t, db.Close())
		}
	})
}

func TestMigrationsRunOnceAndWhole(t *testing.T) {
	bothWays(t, func(t *testing.T, path string, opts Options) {
		db := open(t, path, opts)
		expect.OK(t, db.Exec("INSERT INTO t VALUES(1,'kept')"))
		next := []string{"done already", "ALTER TABLE t ADD COLUMN extra DEFAULT 7"}
		if db.Upgrade(append(next, "NOT SQL")) == nil {
			t.Fatal("a broken step succeeded")
		}
		expect.Equal(t, expect.Must(db.Version()), 1)
		expect.OK(t, errors.Join(db.Upgrade(next), db.Upgrade(next)))
		expect.Equal(t, expect.Must(One[int](db, "SELECT extra FROM t")), 7)
		expect.Equal(t, errors.Is(db.Upgrade(next[:1]), storeerr.ErrNewer), true)
	})
}

func TestAFailedTransactionLeavesNothingAndKeepsOthersOut(t *testing.T) {
	bothWays(t, func(t *testing.T, path string, opts Options) {
		db, other := open(t, path, opts), open(t, path, opts)
		err := db.Transact(func() error {
			expect.OK(t, db.Exec("INSERT INTO t VALUES(1,'lost')"))
			return other.Transact(func() error { return nil })
		})
		expect.Equal(t, errors.Is(err, storeerr.ErrBusy), true)
		expect.Equal(t, expect.Must(One[int](db, "SELECT count(*) FROM t")), 0)
	})
}

func TestValuesStayValues(t *testing.T) {
	bothWays(t, func(t *testing.T, path string, opts Options) {
		db, text := open(t, path, opts), "'; DROP TABLE t; --"
		expect.OK(t, db.Exec("INSERT INTO t VALUES(1,?),(2,'other')", text))
		var c Conditions
		c.Equal("value", text)
		c.Equal("absent", "")
		expect.Equal(t, expect.Must(Column[string](db, "SELECT value FROM t"+c.Where()+" LIMIT ?", c.Limited(0)...)), []string{text})
	})
}

func TestAMissingOrCorruptFileIsBroken(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "a.db")
	for _, corrupt := range []bool{false, true} {
		_, err := Open(path, Options{})
		broken, ok := errors.AsType[*BrokenError](err)
		if !ok || (broken.File != nil) != corrupt {
			t.Fatalf("got %v", err)
		}
		expect.OK(t, os.WriteFile(path, bytes.Repeat([]byte("x"), 8192), 0o600))
	}
}
