package store

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/sqlite"
)

// An index that has lost the end of its log, or was put back from a copy, is sound to SQLite and yet lacks
// rows. So the transactions that add a blob are counted twice: in the index, and after the commit in a file.
const (
	countFile = indexFile + "-count"
	factCount = "count"
)

func (s *Store) countOnDisk() int64 {
	text, _ := os.ReadFile(s.blobs.Path(countFile))
	count, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return count
}

// checkCount returns the index's count, or the error that has the index rebuilt if that is behind.
func (s *Store) checkCount() (int64, error) {
	onDisk := s.countOnDisk() // It is read first, because it is written last.
	count, err := sqlite.One[int64](s.index, "SELECT value FROM facts WHERE name=?", factCount)
	if err == nil && count < onDisk {
		err = s.index.Broken(errors.New("it had lost its latest changes"))
	}
	return count, err
}

// counted runs work in one transaction, and counts it if it added a blob.
func (s *Store) counted(work func() error) error {
	var count int64
	err := s.index.Transact(func() (err error) {
		s.added = false
		if err := work(); err != nil || !s.added {
			return err
		}
		if count, err = s.checkCount(); err != nil {
			return err
		}
		count++
		return s.setFact(factCount, count)
	})
	if err == nil && count > 0 {
		s.writeCount(count)
	}
	return err
}

// writeCount neither syncs nor reports a failure: a count that is too low only misses a loss.
func (s *Store) writeCount(count int64) {
	if file, err := os.OpenFile(s.blobs.Path(countFile), os.O_WRONLY|os.O_CREATE, blob.FileMode); err == nil {
		_, _ = fmt.Fprintf(file, "%20d\n", count)
		_ = file.Close()
	}
}
