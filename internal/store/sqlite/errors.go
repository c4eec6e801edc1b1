package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/ncruces/go-sqlite3"

	"ckpt/internal/store/storeerr"
)

// BrokenError says that a database is missing, empty or corrupt, and must be made anew.
type BrokenError struct {
	Path string
	// File is the one that was found corrupt; nil if there was none, or only an empty one.
	File  fs.FileInfo
	Cause error
}

func (e *BrokenError) Error() string { return e.Cause.Error() }

// Broken returns the error that has this database replaced.
func (db *DB) Broken(cause error) error {
	return &BrokenError{Path: db.path, File: db.file, Cause: cause}
}

func (db *DB) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sqlite3.BUSY):
		return storeerr.ErrBusy
	}
	if errors.Is(err, sqlite3.FULL) && !errors.Is(err, syscall.ENOSPC) {
		err = syscall.ENOSPC
	}
	err = fmt.Errorf("%s: %w", filepath.Base(db.path), err)
	// A read is short if the log was cut while some process had it open.
	if errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB) || errors.Is(err, sqlite3.IOERR_SHORT_READ) {
		return db.Broken(err)
	}
	return err
}

// CannotWrite reports whether an error comes from a full disk or a store that is read-only.
func CannotWrite(err error) bool {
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
