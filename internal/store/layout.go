package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
)

// FormatVersion is the version of the folder layout and of the blobs.
const FormatVersion = blob.FormatVersion

const (
	formatFile = "format"
	// A store keeps its content in one of these two folders, whose name says which kind it is. They
	// are removed whole, so their names are not ones that a user would have in the same place.
	plainFolder     = "plain.store"
	encryptedFolder = "encrypted.store"
	// A new content folder is built under one name, and an old one is removed under the other.
	buildingFolder  = "building.store"
	discardedFolder = "discarded.store"

	indexFile  = "index.db"
	searchFile = "search.db"
)

func ensureFormat(dir string) error {
	path := filepath.Join(dir, formatFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if version, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
		if version > FormatVersion {
			return fmt.Errorf("format %d is %w", version, ErrNewer)
		}
		if version < FormatVersion {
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

func formatLine() []byte { return []byte(strconv.Itoa(FormatVersion) + "\n") }

func (s *Store) path(name string) string { return filepath.Join(s.opts.Dir, name) }

// findContent points s.blobs at the content folder and, if that is encrypted, gets the key.
func (s *Store) findContent() (err error) {
	plain, encrypted := disk.Exists(s.path(plainFolder)), disk.Exists(s.path(encryptedFolder))
	switch {
	case plain && encrypted:
		return fmt.Errorf("it has both %s and %s; move away the one that you do not want", plainFolder, encryptedFolder)
	case !plain && !encrypted || disk.Exists(s.path(discardedFolder)):
		return &sqlite.BrokenError{Cause: errors.New("the content folder is not settled")}
	case plain && s.opts.Encrypt:
		return ErrPlain
	}
	if err := s.dropUnfinishedConversion(); err != nil && !sqlite.CannotWrite(err) {
		return err
	}
	if s.blobs = blob.Plain(s.path(plainFolder)); encrypted {
		s.blobs, err = blob.Unlock(s.path(encryptedFolder), s.opts.Key, noteFolder, checkpointFolder)
	}
	return err
}

// settleContent makes a new store's content folder, or finishes the swap of a conversion that was killed.
// The caller holds the exclusive lock.
func (s *Store) settleContent() (err error) {
	swapping := disk.Exists(s.path(discardedFolder))
	if !disk.Exists(s.path(plainFolder)) && !disk.Exists(s.path(encryptedFolder)) {
		if !swapping {
			_, err = s.startBuilding(s.opts.Encrypt)
		}
		if err == nil {
			err = s.finishBuilding()
		}
	}
	if err != nil || !swapping {
		return err
	}
	return os.RemoveAll(s.path(discardedFolder))
}

// startBuilding makes an empty content folder that no other process will look at.
func (s *Store) startBuilding(encrypt bool) (blob.Folder, error) {
	dir := s.path(buildingFolder)
	if err := os.RemoveAll(dir); err != nil {
		return blob.Folder{}, err
	}
	if encrypt {
		return blob.Encrypt(dir, s.opts.Key)
	}
	return blob.Plain(dir), os.Mkdir(dir, blob.FolderMode)
}

func (s *Store) finishBuilding() error {
	if disk.Exists(filepath.Join(s.path(buildingFolder), blob.KeyCheck)) {
		return s.rename(buildingFolder, encryptedFolder)
	}
	return s.rename(buildingFolder, plainFolder)
}

func (s *Store) rename(from, to string) error {
	if err := os.Rename(s.path(from), s.path(to)); err != nil {
		return err
	}
	return atomicfile.SyncDir(s.opts.Dir)
}
