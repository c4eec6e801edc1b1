package store

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/ncruces/go-sqlite3"
	_ "github.com/ncruces/go-sqlite3/vfs/adiantum" // Registers the encrypting file system.

	"ckpt/internal/sys/disk"
)

const (
	// walLimit is the number of pages at which a write-ahead log is moved into its database. A process
	// that finds a database idle reads the whole log first, so it is kept short.
	walLimit = 150
	// walBytes is how much of the log's file is then kept.
	walBytes = 1 << 20
)

// database is one SQLite connection and its prepared statements.
type database struct {
	conn       *sqlite3.Conn
	path       string
	file       fs.FileInfo
	timeout    time.Duration
	statements map[string]*sqlite3.Stmt
	walPages   int
}

// brokenError says that a database must be made anew, or with no path that the content folder must be.
type brokenError struct {
	path string
	// file is the one that was found corrupt; nil if there was none, or only an empty one.
	file  fs.FileInfo
	cause error
}

func (e *brokenError) Error() string { return e.cause.Error() }

func databaseURI(path string, query url.Values) string {
	slashed := filepath.ToSlash(path)
	if !strings.HasPrefix(slashed, "/") {
		slashed = "/" + slashed
	}
	// SQLite reads a plus sign as itself, not as a space.
	uri := url.URL{Scheme: "file", Path: slashed, RawQuery: strings.ReplaceAll(query.Encode(), "+", "%20")}
	return uri.String()
}

// openDatabase opens a file that exists.
func openDatabase(path string, key *storeCipher, mode sqlite3.OpenFlag, timeout time.Duration) (*database, error) {
	file, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &brokenError{path: path, cause: err}
	}
	if err != nil {
		return nil, err
	}
	query, setup := url.Values{"modeof": {path}}, "PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY"
	if key != nil {
		query.Set("vfs", "adiantum")
		setup = "PRAGMA hexkey='" + key.databaseKey + "';" + setup
	}
	db := &database{path: path, file: file, timeout: timeout, statements: map[string]*sqlite3.Stmt{}}
	if db.conn, err = sqlite3.OpenFlags(databaseURI(path, query), mode|sqlite3.OPEN_URI); err != nil {
		return nil, db.explain(err)
	}
	db.conn.WALHook(func(_ *sqlite3.Conn, _ string, pages int) error {
		db.walPages = pages
		return nil
	})
	_, err = db.conn.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	// Or a statement is planned a second time, once its values are bound.
	_, planErr := db.conn.Config(sqlite3.DBCONFIG_ENABLE_QPSG, true)
	if err = errors.Join(err, planErr, db.conn.BusyTimeout(timeout), db.script(setup)); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

// createDatabaseFiles replaces a database by an empty one. SQLite would make its files readable by all.
func createDatabaseFiles(path string) error {
	files := []string{path, path + "-wal", path + "-shm"}
	for _, file := range files {
		if err := disk.Remove(file); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := os.WriteFile(file, nil, fileMode); err != nil {
			return err
		}
	}
	return nil
}

func (db *database) close() error {
	if db == nil {
		return nil
	}
	for _, statement := range db.statements {
		_ = statement.Close() // It only repeats the error of its last step.
	}
	return db.conn.Close()
}

// current reports whether the connection is to the file that has its name now.
func (db *database) current() bool {
	if db == nil {
		return false
	}
	file, err := os.Stat(db.path)
	return err == nil && os.SameFile(file, db.file)
}

func (db *database) version() (int, error) { return one[int](db, "PRAGMA user_version") }

// migrate runs the steps that the database has not had yet. Its version is the number that it has had.
func (db *database) migrate(steps []string) error {
	return db.transact(func() error {
		version, err := db.version()
		if err != nil || version >= len(steps) {
			return err
		}
		return db.script(strings.Join(steps[version:], ";") + "; PRAGMA user_version=" + strconv.Itoa(len(steps)))
	})
}

// upgrade brings an older schema up to date, and refuses a newer one.
func (db *database) upgrade(steps []string) error {
	version, err := db.version()
	switch {
	case err != nil || version == len(steps):
		return err
	case version > len(steps):
		return fmt.Errorf("%s was %w", filepath.Base(db.path), ErrNewer)
	case version <= 0:
		return &brokenError{path: db.path, cause: errors.New("it is empty")}
	}
	return db.migrate(steps)
}

// transact takes the write lock at once: a transaction that upgrades later cannot wait for it.
func (db *database) transact(work func() error) error {
	if !db.conn.GetAutocommit() {
		return work()
	}
	if err := db.script("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	defer func() {
		if !db.conn.GetAutocommit() {
			_ = db.script("ROLLBACK") // The error that led here is the one to report.
		}
	}()
	if err := work(); err != nil {
		return err
	}
	if err := db.script("COMMIT"); err != nil {
		return err
	}
	if db.walPages > walLimit {
		db.restartLog()
	}
	return nil
}

// restartLog moves the write-ahead log into the database, and starts it again in the same file,
// which is faster to write than one that grows. It waits for nobody: if it fails, a later commit tries again.
func (db *database) restartLog() {
	// This does the slow part without keeping writers out.
	_, _, _ = db.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_PASSIVE)
	_ = db.conn.BusyTimeout(0)
	if _, _, err := db.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_RESTART); err == nil {
		// Only a write marks the log as spent. Without one, the next process would read it all again.
		_ = db.script("PRAGMA journal_size_limit=" + strconv.Itoa(walBytes) + "; PRAGMA application_id=0")
	}
	_ = db.conn.BusyTimeout(db.timeout)
}

// emptyLog moves the write-ahead log into the database and cuts it to nothing.
func (db *database) emptyLog() error {
	db.walPages = 0
	_, _, err := db.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE)
	return db.explain(err)
}

func (db *database) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sqlite3.BUSY):
		return ErrBusy
	}
	if errors.Is(err, sqlite3.FULL) && !errors.Is(err, syscall.ENOSPC) {
		err = syscall.ENOSPC
	}
	err = fmt.Errorf("%s: %w", filepath.Base(db.path), err)
	// A read is short if the log was cut while some process had it open.
	if errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB) || errors.Is(err, sqlite3.IOERR_SHORT_READ) {
		return &brokenError{path: db.path, file: db.file, cause: err}
	}
	return err
}

// cannotWrite reports whether an error comes from a full disk or a store that is read-only.
func cannotWrite(err error) bool {
	for _, cause := range []error{
		fs.ErrPermission, syscall.EROFS, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG,
		sqlite3.READONLY, sqlite3.CANTOPEN, sqlite3.IOERR_SHMSIZE,
	} {
		if errors.Is(err, cause) {
			return true
		}
	}
	return false
}
