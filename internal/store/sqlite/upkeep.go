package sqlite

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// restartLog moves the write-ahead log into the database, and starts it again in the same file,
// which is faster to write than one that grows. It waits for nobody: if it fails, a later commit tries again.
func (db *DB) restartLog() {
	// This does the slow part without keeping writers out.
	_, _, _ = db.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_PASSIVE)
	_ = db.conn.BusyTimeout(0)
	if _, _, err := db.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_RESTART); err == nil {
		// Only a write marks the log as spent. Without one, the next process would read it all again.
		_ = db.Script("PRAGMA journal_size_limit=" + strconv.Itoa(walBytes) + "; PRAGMA application_id=0")
	}
	_ = db.conn.BusyTimeout(db.timeout)
}

// EmptyLog moves the write-ahead log into the database and cuts it to nothing.
func (db *DB) EmptyLog() error {
	db.walPages = 0
	_, _, err := db.conn.WALCheckpoint("main", sqlite3.CHECKPOINT_TRUNCATE)
	return db.explain(err)
}

// Scrub leaves no deleted text in a database or its log. SQLite overwrites what is deleted, but not the
// copy that stays behind when a row moves between pages, so the file is written anew. That goes through a
// nameless temporary file, encrypted if the store is, since a large database does not fit in SQLite's memory.
func (db *DB) Scrub() error {
	return errors.Join(db.Script("PRAGMA temp_store=FILE; VACUUM"), db.Script("PRAGMA temp_store=MEMORY"), db.EmptyLog())
}

// Shrink gives free pages back to the disk, a few at a time so that other writers get their turn.
func (db *DB) Shrink() error {
	const step = 1000
	free, err := One[int](db, "PRAGMA freelist_count")
	for ; err == nil && free > 0; free -= step {
		err = db.Transact(func() error { return db.Script(fmt.Sprintf("PRAGMA incremental_vacuum(%d)", step)) })
		Yield()
	}
	if err == nil {
		_ = db.EmptyLog() // A reader can be in the way; later commits then write over it.
	}
	return err
}

// Yield lets others in between two transactions: SQLite has no queue, so its waiters poll.
func Yield() { time.Sleep(2 * time.Millisecond) }

// UsedBytes is a query for the size of a database without its free pages.
const UsedBytes = "SELECT (page_count-freelist_count)*page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"

// Sound reports whether the database passes SQLite's integrity check.
func (db *DB) Sound() (bool, error) {
	verdict, err := One[string](db, "PRAGMA integrity_check(1)")
	return verdict == "ok", err
}

// CopyTo writes the database to a new file. One of the two must be plain: the encrypted one is opened
// and the plain one is named, which keeps the key out of a URI.
func (db *DB) CopyTo(path string, opts Options) error {
	if err := createFiles(path); err != nil {
		return err
	}
	if opts.Key == "" {
		return db.conn.Backup("main", fileURI(path, url.Values{"modeof": {path}}))
	}
	encrypted, err := Open(path, opts)
	if err != nil {
		return err
	}
	return errors.Join(encrypted.conn.Restore("main", fileURI(db.path, nil)), encrypted.Close())
}
