package sqlite

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"ckpt/internal/store/storeerr"
)

// Version returns the number of schema steps that the database has had.
func (db *DB) Version() (int, error) { return One[int](db, "PRAGMA user_version") }

// Migrate runs the steps that the database has not had yet.
func (db *DB) Migrate(steps []string) error {
	return db.Transact(func() error {
		version, err := db.Version()
		if err != nil || version >= len(steps) {
			return err
		}
		return db.Script(strings.Join(steps[version:], ";") + "; PRAGMA user_version=" + strconv.Itoa(len(steps)))
	})
}

// Upgrade brings an older schema up to date, and refuses a newer one.
func (db *DB) Upgrade(steps []string) error {
	version, err := db.Version()
	switch {
	case err != nil || version == len(steps):
		return err
	case version > len(steps):
		return fmt.Errorf("%s was %w", filepath.Base(db.path), storeerr.ErrNewer)
	case version <= 0:
		return &BrokenError{Path: db.path, Cause: errors.New("it is empty")}
	}
	return db.Migrate(steps)
}
