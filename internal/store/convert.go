package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/sys/disk"
)

func (s *Store) conversionLock() *flock.Flock { return flock.New(s.path(convertLockFile)) }

// Convert encrypts or decrypts the store. It builds a copy beside the content and swaps it in by a rename,
// so a kill leaves the store whole, as it was or as it should be. Other processes wait only for the
// last step.
func (s *Store) Convert(encrypt bool) error {
	s.opts.Encrypt = false
	converting := s.conversionLock()
	err := s.lock.holding(converting, converting.TryLock, func() error {
		if err := s.use(func() error { return s.unwritable }); err != nil || s.Encrypted() == encrypt {
			return err
		}
		target, err := s.startBuilding(encrypt)
		if err == nil {
			err = s.convertInto(target)
		}
		if disk.Exists(s.path(discardedFolder)) {
			return err
		}
		return errors.Join(err, os.RemoveAll(s.path(buildingFolder)))
	})
	if err == nil {
		err = s.use(func() error { return nil })
	}
	if err != nil {
		return fmt.Errorf("convert the store: %w", err)
	}
	return nil
}

func (s *Store) convertInto(target blob.Folder) error {
	copied := map[string]fs.FileInfo{}
	if err := copyBlobs(s.blobs, target, copied); err != nil {
		return err
	}
	return s.lock.exclusive(func() error {
		return inOrder(
			s.Close,
			func() error { return copyBlobs(s.blobs, target, copied) },
			func() error { return s.copyDatabase(target, indexFile) },
			func() error { return s.copyDatabase(target, searchFile) },
			// From here on the copy is the store, and whoever opens it next finishes the swap.
			func() error { return s.rename(filepath.Base(s.blobs.Dir()), discardedFolder) },
			s.settleContent,
		)
	})
}

// copyBlobs makes target hold the blobs of source. copied has the files that it holds already.
func copyBlobs(source, target blob.Folder, copied map[string]fs.FileInfo) error {
	present, work := map[string]bool{}, []string{}
	for _, folder := range blobFolders() {
		names, err := source.List(folder)
		if err != nil {
			return err
		}
		for _, name := range names {
			info, err := os.Stat(source.Path(name))
			present[name] = !errors.Is(err, fs.ErrNotExist)
			if present[name] && !unchanged(copied[name], info) {
				copied[name], work = info, append(work, name)
			}
		}
	}
	for name := range copied {
		if !present[name] {
			delete(copied, name)
			if err := target.Remove(name); err != nil {
				return err
			}
		}
	}
	return inParallel(work, func(name string) error { return copyBlob(source, target, name) })
}

func unchanged(before, now fs.FileInfo) bool {
	return before != nil && now != nil && os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) && before.Size() == now.Size()
}

func copyBlob(source, target blob.Folder, name string) error {
	data, err := source.Read(name)
	if errors.Is(err, ErrDamaged) {
		// It travels as it is, and is reported as damaged on the other side too.
		if data, err = os.ReadFile(source.Path(name)); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	return target.Write(name, data)
}

// copyDatabase leaves a database that is missing or broken to be rebuilt.
func (s *Store) copyDatabase(target blob.Folder, file string) error {
	source, err := s.openFile(file)
	if _, broken := errors.AsType[*sqlite.BrokenError](err); broken {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return source.CopyTo(target.Path(file), s.databaseOptions(target, file))
}

// dropUnfinishedConversion removes the copy that a killed Convert left, which may be plain text.
func (s *Store) dropUnfinishedConversion() error {
	if !disk.Exists(s.path(buildingFolder)) {
		return nil
	}
	converting := s.conversionLock()
	if free, err := converting.TryLock(); !free {
		return err
	}
	return errors.Join(os.RemoveAll(s.path(buildingFolder)), converting.Unlock())
}
