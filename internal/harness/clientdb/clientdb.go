// Package clientdb reads a client's own SQLite database, and can never write it.
package clientdb

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// busyWait is short because a reader waits only while the client opens or closes its database.
const busyWait = 500 * time.Millisecond

// DB is one unchanging view of a database. After an error every query is empty, and Err returns it.
type DB struct {
	path    string
	conn    *sqlite3.Conn
	queries []*sqlite3.Stmt
	err     error
}

// Open opens the file at path. One that does not exist has no rows.
func Open(path string) *DB {
	db := &DB{path: path}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		db.err = err
	case !info.Mode().IsRegular():
		db.err = errors.New("it is not a regular file")
	default:
		if db.conn, db.err = sqlite3.OpenFlags(path, sqlite3.OPEN_READONLY); db.err == nil {
			db.err = errors.Join(db.conn.BusyTimeout(busyWait), db.conn.Exec("BEGIN"))
		}
	}
	return db
}

// Err returns the first error.
func (db *DB) Err() error {
	if db.err != nil {
		return fmt.Errorf("read %s: %w", db.path, db.err)
	}
	return nil
}

// Close ends all queries. Nothing was written, so nothing can be lost.
func (db *DB) Close() {
	for _, query := range db.queries {
		_ = query.Close()
	}
	_ = db.conn.Close()
}

// Query starts a query whose arguments are strings or int64s.
func (db *DB) Query(sql string, args ...any) Rows {
	if db.conn == nil || db.err != nil {
		return Rows{}
	}
	query, _, err := db.conn.Prepare(sql)
	if err != nil {
		db.err = err
		return Rows{}
	}
	db.queries = append(db.queries, query)
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			db.err = errors.Join(db.err, query.BindText(i+1, text))
		} else {
			db.err = errors.Join(db.err, query.BindInt64(i+1, arg.(int64)))
		}
	}
	return Rows{db, query}
}

// Rows is the result of a query.
type Rows struct {
	db    *DB
	query *sqlite3.Stmt
}

// Next moves to the next row, and reports whether there is one. It is not called again once there is none.
func (r Rows) Next() bool {
	if r.query == nil || r.db.err != nil {
		return false
	}
	found := r.query.Step()
	r.db.err = r.query.Err()
	return found
}

// Text returns a column of the row.
func (r Rows) Text(column int) string { return r.query.ColumnText(column) }

// Bytes returns a column that is valid until the next call of Next.
func (r Rows) Bytes(column int) []byte { return r.query.ColumnRawText(column) }

// Int returns a column of the row.
func (r Rows) Int(column int) int64 { return r.query.ColumnInt64(column) }
