// Package atomicfile replaces files so that a crash leaves either the old content or the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"ckpt/internal/sys/disk"
)

// TempPattern matches the files that a killed Write leaves behind.
const TempPattern = ".ckpt-tmp-*"

// Write puts data at path with the given mode. The data and the name are on disk when it returns.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := Place(path, data, mode); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Place is Write that does not wait for the name to reach the disk. A power cut may undo it, but leaves no part of the data.
func Place(path string, data []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(path), TempPattern)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	// The content must reach the disk before the rename does, or a power cut can leave an empty file.
	if err = errors.Join(err, temp.Chmod(mode), barrier(temp), temp.Close()); err == nil {
		err = disk.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Update rewrites a file that belongs to the user: it writes through a symbolic link and keeps the
// file's mode. A file that does not exist is created, with its folders, and gets newMode.
func Update(path string, data []byte, newMode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		return Write(path, data, info.Mode().Perm())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return Write(path, data, newMode)
}

// SyncDir makes the names in a folder durable. Windows has no way to ask for that.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
