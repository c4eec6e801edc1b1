// Package blob keeps the store's files: written whole and synced, compressed with a checksum, and encrypted if the store is.
package blob

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"ckpt/internal/store/storeerr"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
)

// The modes that keep a store private.
const (
	FolderMode = 0o700
	FileMode   = 0o600
)

// Folder reads and writes the files below one folder. A name is a relative path with slashes.
type Folder struct {
	dir    string
	cipher *keys
}

// Plain returns the unencrypted folder at dir.
func Plain(dir string) Folder { return Folder{dir: dir} }

// Dir returns where the folder is.
func (b Folder) Dir() string { return b.dir }

// Path returns where a blob is.
func (b Folder) Path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

// Write returns once the blob is on disk.
func (b Folder) Write(name string, data []byte) error {
	if err := b.Place(name, data); err != nil {
		return err
	}
	return b.Sync(name)
}

// Sync returns once a blob that was placed is on disk.
func (b Folder) Sync(name string) error { return atomicfile.SyncDir(filepath.Dir(b.Path(name))) }

// Place adds a whole blob, which a power cut may still take back.
func (b Folder) Place(name string, data []byte) error {
	sealed := b.Seal(name, data)
	err := atomicfile.Place(b.Path(name), sealed, FileMode)
	// The folder may be new, or a sweep may have taken the temporary file for a dead process's.
	for attempt := 0; errors.Is(err, fs.ErrNotExist) && attempt < 3; attempt++ {
		if err = makeFolder(filepath.Dir(b.Path(name))); err == nil {
			err = atomicfile.Place(b.Path(name), sealed, FileMode)
		}
	}
	return err
}

// makeFolder makes a folder and its parents so that they outlast a power cut.
func makeFolder(dir string) error {
	parent := filepath.Dir(dir)
	if !disk.Exists(parent) && parent != dir {
		if err := makeFolder(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, FolderMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return atomicfile.SyncDir(parent)
}

// Read counts a missing blob as damaged: whoever asks for it has a reason to expect it.
func (b Folder) Read(name string) ([]byte, error) {
	data, err := os.ReadFile(b.Path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EIO) {
		return nil, err
	}
	if err == nil {
		data, err = b.Unseal(name, data)
	}
	if err != nil {
		return nil, Damaged(name, err)
	}
	return data, nil
}

// Damaged returns the error for a blob that cannot be used.
func Damaged(name string, cause error) error {
	return fmt.Errorf("%s is %w: %w", name, storeerr.ErrDamaged, cause)
}

// Exists reports whether there is a file of that name.
func (b Folder) Exists(name string) bool { return disk.Exists(b.Path(name)) }

// Move renames a file. If it is encrypted, it cannot be read under the new name.
func (b Folder) Move(from, to string) error {
	return errors.Join(makeFolder(filepath.Dir(b.Path(to))), os.Rename(b.Path(from), b.Path(to)))
}

// Remove deletes the blobs that exist.
func (b Folder) Remove(names ...string) error {
	for _, name := range names {
		if err := disk.Remove(b.Path(name)); err != nil {
			return err
		}
	}
	return nil
}

// List returns the names of the blobs in a folder and the folders inside it, in order.
func (b Folder) List(folder string) ([]string, error) {
	var names []string
	err := b.Walk(folder, func(name string) {
		if path.Base(name)[0] != '.' {
			names = append(names, name)
		}
	})
	slices.Sort(names)
	return names, err
}

// Walk visits every file below a folder, temporary ones too.
func (b Folder) Walk(folder string, visit func(name string)) error {
	entries, err := os.ReadDir(b.Path(folder))
	if errors.Is(err, fs.ErrNotExist) { // Also if it is removed while it is being read.
		return nil
	}
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := folder + "/" + entry.Name()
		if !entry.IsDir() {
			visit(name)
		} else if err := b.Walk(name, visit); err != nil {
			return err
		}
	}
	return nil
}

// Size returns the bytes that a file takes, or 0 if it is missing.
func (b Folder) Size(name string) int64 {
	info, err := os.Stat(b.Path(name))
	if err != nil {
		return 0
	}
	return info.Size()
}
