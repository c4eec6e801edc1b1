// Package layout knows the store's folder: its format, the names in it, its locks, and which of its content
// folders, the plain or the encrypted, is in use.
package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
)

// Dir is a store's folder.
type Dir struct {
	dir string
	key blob.KeySource
	// main is shared by every call, and exclusive while files are replaced under SQLite's feet. gate is held by
	// whoever waits for exclusive use, or a stream of calls would starve it.
	main, gate *Lock
	timeout    time.Duration
}

// Open makes the folder if need be. It checks the format before anything is written, so that a newer store stays untouched.
func Open(dir string, key blob.KeySource, lockTimeout time.Duration) (*Dir, error) {
	d := &Dir{dir: dir, key: key, timeout: lockTimeout}
	d.main, d.gate = d.lock(mainLockFile), d.lock(gateLockFile)
	return d, ensureFormat(dir)
}

func ensureFormat(dir string) error {
	path := filepath.Join(dir, formatFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if version, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
		if version > blob.FormatVersion {
			return fmt.Errorf("format %d is %w", version, storeerr.ErrNewer)
		}
		if version < blob.FormatVersion {
			// A store that cannot be written is read as it is.
			if err := atomicfile.Write(path, formatLine(), blob.FileMode); !sqlite.CannotWrite(err) {
				return err
			}
		}
		return nil
	}
	// The databases and blobs carry versions too, so a lost format file hides no newer store.
	if err := os.MkdirAll(dir, blob.FolderMode); err != nil {
		return err
	}
	return os.WriteFile(path, formatLine(), blob.FileMode)
}

func formatLine() []byte { return []byte(strconv.Itoa(blob.FormatVersion) + "\n") }

func (d *Dir) path(name string) string { return filepath.Join(d.dir, name) }

// Content returns the content folder and, if that is encrypted, gets the key. It gives a sqlite.BrokenError
// with no path if Prepare must run first.
func (d *Dir) Content(mustBeEncrypted bool) (blob.Folder, error) {
	plain, encrypted := disk.Exists(d.path(plainFolder)), disk.Exists(d.path(encryptedFolder))
	switch {
	case plain && encrypted:
		return blob.Folder{}, fmt.Errorf("it has both %s and %s; move away the one that you do not want", plainFolder, encryptedFolder)
	case !plain && !encrypted || disk.Exists(d.path(discardedFolder)):
		return blob.Folder{}, &sqlite.BrokenError{Cause: errors.New("the content folder is not settled")}
	case plain && mustBeEncrypted:
		return blob.Folder{}, storeerr.ErrPlain
	}
	if err := d.dropUnfinishedConversion(); err != nil && !sqlite.CannotWrite(err) {
		return blob.Folder{}, err
	}
	if plain {
		return blob.Plain(d.path(plainFolder)), nil
	}
	return blob.Unlock(d.path(encryptedFolder), d.key, Notes, Checkpoints)
}

// Prepare makes a new store's content folder, or finishes the swap of a conversion that was killed.
// The caller holds the exclusive lock.
func (d *Dir) Prepare(encrypt bool) (err error) {
	swapping := disk.Exists(d.path(discardedFolder))
	if !disk.Exists(d.path(plainFolder)) && !disk.Exists(d.path(encryptedFolder)) {
		if !swapping {
			_, err = d.startBuilding(encrypt)
		}
		if err == nil {
			err = d.finishBuilding()
		}
	}
	if err != nil || !swapping {
		return err
	}
	return disk.RemoveAll(d.path(discardedFolder))
}

// startBuilding makes an empty content folder that no other process will look at.
func (d *Dir) startBuilding(encrypt bool) (blob.Folder, error) {
	dir := d.path(buildingFolder)
	if err := os.RemoveAll(dir); err != nil {
		return blob.Folder{}, err
	}
	if encrypt {
		return blob.Encrypt(dir, d.key)
	}
	return blob.Plain(dir), os.Mkdir(dir, blob.FolderMode)
}

func (d *Dir) finishBuilding() error {
	if disk.Exists(filepath.Join(d.path(buildingFolder), blob.KeyCheck)) {
		return d.rename(buildingFolder, encryptedFolder)
	}
	return d.rename(buildingFolder, plainFolder)
}

func (d *Dir) rename(from, to string) error {
	if err := disk.Rename(d.path(from), d.path(to)); err != nil {
		return err
	}
	return atomicfile.SyncDir(d.dir)
}
