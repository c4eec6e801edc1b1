package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
)

// The folders that hold blobs.
const (
	checkpointFolder = "checkpoints"
	noteFolder       = "notes"
	tombstoneFolder  = "tombstones"
	snapshotFolder   = "snapshots"
	borrowingFolder  = "borrowing"
	objectFolder     = "objects"
	// damagedFolder holds what Repair set aside.
	damagedFolder = "damaged"
)

func blobFolders() []string {
	return []string{
		projectFolder, checkpointFolder, noteFolder, tombstoneFolder, snapshotFolder, borrowingFolder, objectFolder, attachmentFolder, linkFolder, damagedFolder,
	}
}

// blobs reads and writes the files of one content folder. A name is a relative path with slashes.
type blobs struct {
	dir    string
	cipher *storeCipher
}

func (b blobs) path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

// write returns once the blob is on disk.
func (b blobs) write(name string, data []byte) error {
	sealed := b.cipher.seal(name, data)
	err := atomicfile.Write(b.path(name), sealed, fileMode)
	// The folder may be new, or a sweep may have taken the temporary file for a dead process's.
	for attempt := 0; errors.Is(err, fs.ErrNotExist) && attempt < 3; attempt++ {
		if err = makeFolder(filepath.Dir(b.path(name))); err == nil {
			err = atomicfile.Write(b.path(name), sealed, fileMode)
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
	if err := os.Mkdir(dir, folderMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return atomicfile.SyncDir(parent)
}

// read counts a missing blob as damaged: whoever asks for it has a reason to expect it.
func (b blobs) read(name string) ([]byte, error) {
	data, err := os.ReadFile(b.path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EIO) {
		return nil, err
	}
	if err == nil {
		data, err = b.cipher.open(name, data)
	}
	if err != nil {
		return nil, damaged(name, err)
	}
	return data, nil
}

func damaged(name string, cause error) error {
	return fmt.Errorf("%s is %w: %w", name, ErrDamaged, cause)
}

func (b blobs) remove(names ...string) error {
	for _, name := range names {
		if err := disk.Remove(b.path(name)); err != nil {
			return err
		}
	}
	return nil
}

// list returns the names of the blobs in a folder and the folders inside it, in order.
func (b blobs) list(folder string) ([]string, error) {
	var names []string
	err := b.walk(folder, func(name string) {
		if path.Base(name)[0] != '.' {
			names = append(names, name)
		}
	})
	slices.Sort(names)
	return names, err
}

// walk visits every file below a folder, temporary ones too.
func (b blobs) walk(folder string, visit func(name string)) error {
	dir, err := os.Open(b.path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	entries, err := dir.ReadDir(-1)
	if err = errors.Join(err, dir.Close()); err != nil {
		return err
	}
	for _, entry := range entries {
		name := folder + "/" + entry.Name()
		if !entry.IsDir() {
			visit(name)
		} else if err := b.walk(name, visit); err != nil {
			return err
		}
	}
	return nil
}

// SafeName reports whether an id can be part of a file's name on every system.
func SafeName(id string) bool {
	for _, c := range []byte(id) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' {
			return false
		}
	}
	return id != "" && len(id) <= 80
}
