// Package disk has the file operations that differ between systems, or for which a missing file is no error.
package disk

import (
	"errors"
	"io/fs"
	"os"
)

// Exists reports whether anything has this name, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Remove removes a file, unless it is gone already.
func Remove(path string) error {
	if err := whenFree(func() error { return os.Remove(path) }); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Rename is os.Rename that waits a little for other processes to close the files, where the system demands that.
func Rename(from, to string) error {
	return whenFree(func() error { return os.Rename(from, to) })
}

// RemoveAll is os.RemoveAll that waits as Rename does.
func RemoveAll(path string) error {
	return whenFree(func() error { return os.RemoveAll(path) })
}
