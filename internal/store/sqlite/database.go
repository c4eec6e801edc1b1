// Package sqlite opens the store's databases, and runs their queries, transactions and schema steps. It knows no table.
package sqlite

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	_ "github.com/ncruces/go-sqlite3/vfs/adiantum" // Registers the encrypting file system.

	"ckpt/internal/store/storeerr"
	"ckpt/internal/sys/disk"
)

const (
	// walLimit is the number of pages at which a write-ahead log is moved into its database. A process
	// that finds a database idle reads the whole log first, so it is kept short.
	walLimit = 150
	// walBytes is how much of the log's file is then kept.
	walBytes = 1 << 20
)

// DB is one SQLite connection and its prepared statements.
type DB struct {
	conn       *sqlite3.Conn
	path       string
	file       fs.FileInfo
	timeout    time.Duration
	statements map[string]*sqlite3.Stmt
	walPages   int
}

// fileURI escapes the whole path, so that a drive letter or a server's name reaches the driver as it was written.
func fileURI(path string, query url.Values) string {
	// SQLite reads a plus sign as itself, not as a space.
	return "file:" + url.PathEscape(path) + "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
}

// Options says how to open a database.
type Options struct {
	// Key, in hex, is that of an encrypted database.
	Key string
	// Timeout is how long to wait for another writer.
	Timeout  time.Duration
	ReadOnly bool
	// FullText makes FTS5 available, which a hook need not pay for.
	FullText bool
	// Durable syncs every commit.
	Durable bool
}

// Open opens a file that exists.
func Open(path string, opts Options) (*DB, error) {
	// Giving up the log, as a store that was moved to a network does, fails at once while anyone else has the
	// database open. So each lets go and comes back at a different moment.
	for deadline := time.Now().Add(opts.Timeout); ; time.Sleep(rand.N(20 * time.Millisecond)) {
		if db, err := connect(path, opts); !errors.Is(err, storeerr.ErrBusy) || time.Now().After(deadline) {
			return db, err
		}
	}
}

func connect(path string, opts Options) (*DB, error) {
	file, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &BrokenError{Path: path, Cause: err}
	}
	if err != nil {
		return nil, err
	}
	query, setup := url.Values{"modeof": {path}}, "PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY"
	if opts.Key != "" {
		query.Set("vfs", "adiantum")
		setup = "PRAGMA hexkey='" + opts.Key + "';" + setup
	}
	if opts.Durable {
		setup += "; PRAGMA synchronous=FULL"
	}
	if !opts.ReadOnly && disk.Remote(path) {
		setup += "; " + journalMode(path)
	}
	mode := sqlite3.OPEN_READWRITE
	if opts.ReadOnly {
		mode = sqlite3.OPEN_READONLY
	}
	db := &DB{path: path, file: file, timeout: opts.Timeout, statements: map[string]*sqlite3.Stmt{}}
	if db.conn, err = sqlite3.OpenFlags(fileURI(path, query), mode|sqlite3.OPEN_URI); err != nil {
		return nil, db.explain(err)
	}
	db.conn.WALHook(func(_ *sqlite3.Conn, _ string, pages int) error {
		db.walPages = pages
		return nil
	})
	_, err = db.conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	// Or a statement is planned a second time, once its values are bound.
	_, planErr := db.conn.Config(sqlite3.DBCONFIG_ENABLE_QPSG, true)
	if err = errors.Join(err, planErr, db.conn.BusyTimeout(opts.Timeout), db.Script(setup), db.extend(opts)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// OpenMemory opens an empty database that has no file.
func OpenMemory(opts Options) (*DB, error) {
	conn, err := sqlite3.Open(":memory:")
	if err != nil {
		return nil, err
	}
	db := &DB{conn: conn, statements: map[string]*sqlite3.Stmt{}}
	return db, db.extend(opts)
}

func (db *DB) extend(opts Options) error {
	if !opts.FullText {
		return nil
	}
	return fts5.Register(db.conn)
}

// Create replaces a database by an empty one, and opens that.
func Create(path string, opts Options) (*DB, error) {
	if err := createFiles(path); err != nil {
		return nil, err
	}
	db, err := Open(path, opts)
	if err != nil {
		return nil, err
	}
	// Free pages can be given back to the disk only if that is asked for before the first table.
	if err = db.Script("PRAGMA auto_vacuum=INCREMENTAL; " + journalMode(path)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// journalMode does without a write-ahead log on a network, where two machines would corrupt it: its index
// is shared memory. A rollback journal needs only locks.
func journalMode(path string) string {
	if disk.Remote(path) {
		return "PRAGMA journal_mode=DELETE"
	}
	return "PRAGMA journal_mode=WAL"
}

// createFiles makes a database's files anew. SQLite would make its files readable by all.
func createFiles(path string) error {
	files := []string{path, path + "-wal", path + "-shm"}
	for _, file := range files {
		if err := disk.Remove(file); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Close does nothing to a nil DB.
func (db *DB) Close() error {
	if db == nil {
		return nil
	}
	for _, statement := range db.statements {
		_ = statement.Close() // It only repeats the error of its last step.
	}
	return db.conn.Close()
}

// Current reports whether the connection is to the file that has its name now.
func (db *DB) Current() bool {
	if db == nil {
		return false
	}
	file, err := os.Stat(db.path)
	return err == nil && os.SameFile(file, db.file)
}

// InTransaction reports whether a transaction is open.
func (db *DB) InTransaction() bool { return !db.conn.GetAutocommit() }

// Transact runs work in a transaction, or in the one that is open.
// It takes the write lock at once: a transaction that upgrades later cannot wait for it.
func (db *DB) Transact(work func() error) error {
	if db.InTransaction() {
		return work()
	}
	if err := db.Script("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	defer func() {
		if db.InTransaction() {
			_ = db.Script("ROLLBACK") // The error that led here is the one to report.
		}
	}()
	if err := work(); err != nil {
		return err
	}
	if err := db.Script("COMMIT"); err != nil {
		return err
	}
	if db.walPages > walLimit {
		db.restartLog()
	}
	return nil
}
