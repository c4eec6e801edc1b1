// Package index has the tables of index.db and the SQL that reads and writes them. All of it can be rebuilt from the blobs.
package index

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/sqlite"
)

// Index is an open index. The zero value is a closed one.
//
// An index that has lost the end of its log, or was put back from a copy, is sound to SQLite and yet lacks
// rows. So the transactions that add a blob are counted twice: in the index, and after the commit in a file.
type Index struct {
	*sqlite.DB
	countPath string
	// added says that the present transaction has given a blob its row.
	added bool
}

const factCount = "count"

// On returns the index in a database that is, or takes the place of, the file at path.
func On(db *sqlite.DB, path string) Index { return Index{DB: db, countPath: path + "-count"} }

// Fact returns a value that SetFact recorded, or the zero value.
func Fact[T any](x *Index, name string) (T, error) {
	return sqlite.One[T](x.DB, "SELECT value FROM facts WHERE name=?", name)
}

// SetFact records a value under a name.
func (x *Index) SetFact(name string, value any) error {
	return x.Exec("INSERT OR REPLACE INTO facts VALUES(?,?)", name, value)
}

// MarkRebuilt says that the index has caught up with the blobs.
func (x *Index) MarkRebuilt() error { return x.SetFact(factCount, x.countOnDisk()) }

// CheckCurrent gives a sqlite.BrokenError if the index has lost its latest changes.
func (x *Index) CheckCurrent() error {
	_, err := x.checkCount()
	return err
}

// WriteDurably is Write with a commit that outlasts a power cut.
func (x *Index) WriteDurably(work func() error) error {
	if err := x.Script("PRAGMA synchronous=FULL"); err != nil {
		return err
	}
	return errors.Join(x.Write(work), x.Script("PRAGMA synchronous=NORMAL"))
}

func (x *Index) countOnDisk() int64 {
	text, _ := os.ReadFile(x.countPath)
	count, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return count
}

// checkCount returns the index's count, or the error that has the index rebuilt if that is behind.
func (x *Index) checkCount() (int64, error) {
	onDisk := x.countOnDisk() // It is read first, because it is written last.
	count, err := Fact[int64](x, factCount)
	if err == nil && count < onDisk {
		err = x.Broken(errors.New("it had lost its latest changes"))
	}
	return count, err
}

// Write runs work in a transaction, or in the one that is open.
func (x *Index) Write(work func() error) error {
	if x.InTransaction() {
		return work()
	}
	var count int64
	err := x.Transact(func() (err error) {
		x.added = false
		if err := work(); err != nil || !x.added {
			return err
		}
		if count, err = x.checkCount(); err != nil {
			return err
		}
		count++
		return x.SetFact(factCount, count)
	})
	if err == nil && count > 0 {
		x.writeCount(count)
	}
	return err
}

// writeCount neither syncs nor reports a failure: a count that is too low only misses a loss.
func (x *Index) writeCount(count int64) {
	if file, err := os.OpenFile(x.countPath, os.O_WRONLY|os.O_CREATE, blob.FileMode); err == nil {
		_, _ = fmt.Fprintf(file, "%20d\n", count)
		_ = file.Close()
	}
}
