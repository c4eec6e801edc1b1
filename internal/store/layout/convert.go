package layout

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/storeerr"
	"ckpt/internal/sys/disk"
)

// Conversion is a copy of the content, encrypted or plain, that is built beside it and swapped in by a rename.
// A kill leaves the store whole, as it was or as it should be.
type Conversion struct {
	Source, Target blob.Folder
	dir            *Dir
	// copied has the files that Target holds already.
	copied map[string]fs.FileInfo
}

// Convert starts a conversion, which the caller must Close. The caller holds the ConversionLock.
func (d *Dir) Convert(source blob.Folder, encrypt bool) (*Conversion, error) {
	target, err := d.startBuilding(encrypt)
	return &Conversion{source, target, d, map[string]fs.FileInfo{}}, err
}

// Swap makes the copy the store. After its first rename, whoever opens the store next can finish it.
func (c *Conversion) Swap() error {
	if err := c.dir.rename(filepath.Base(c.Source.Dir()), discardedFolder); err != nil {
		return err
	}
	return c.dir.Prepare(c.Target.Encrypted())
}

// Close removes the copy, unless Swap has begun.
func (c *Conversion) Close() error {
	if disk.Exists(c.dir.path(discardedFolder)) {
		return nil
	}
	return os.RemoveAll(c.dir.path(buildingFolder))
}

// CopyBlobs makes Target hold the blobs of Source. Called again, it copies only what has changed.
func (c *Conversion) CopyBlobs() error {
	source, target, copied := c.Source, c.Target, c.copied
	present, work := map[string]bool{}, []string{}
	for _, folder := range BlobFolders() {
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
	if errors.Is(err, storeerr.ErrDamaged) {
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

// parallelWorkers lets the disk sync several blobs at once.
const parallelWorkers = 8

// inParallel gives each worker a run of its own, so that they are mostly in different folders.
func inParallel(names []string, do func(string) error) error {
	var workers sync.WaitGroup
	var errs [parallelWorkers]error
	for i := range parallelWorkers {
		share := names[len(names)*i/parallelWorkers : len(names)*(i+1)/parallelWorkers]
		workers.Go(func() {
			for _, name := range share {
				if errs[i] = do(name); errs[i] != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	return cmp.Or(errs[:]...)
}

// dropUnfinishedConversion removes the copy that a killed Convert left, which may be plain text.
func (d *Dir) dropUnfinishedConversion() error {
	if !disk.Exists(d.path(buildingFolder)) {
		return nil
	}
	converting := d.ConversionLock().file
	if free, err := converting.TryLock(); !free {
		return err
	}
	return errors.Join(os.RemoveAll(d.path(buildingFolder)), converting.Unlock())
}
