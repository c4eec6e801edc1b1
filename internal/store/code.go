package store

import (
	"errors"
	"path"
	"slices"

	"github.com/gofrs/flock"

	"ckpt/internal/store/objects"
	"ckpt/internal/store/sqlite"
)

// Code is the store's pool of git objects. While it is open, no process removes one.
type Code struct {
	*objects.Pool
	lock *flock.Flock
	open *int
}

// OpenCode reads which objects the store has. The caller must Close the result.
func (s *Store) OpenCode() (*Code, error) {
	code := &Code{lock: flock.New(s.path(codeLockFile)), open: &s.openCode}
	// A copy on a read-only medium needs no lock.
	if err := s.lock.wait(code.lock.TryRLock); err != nil && !sqlite.CannotWrite(err) {
		return nil, err
	}
	s.openCode++
	var err error
	if code.Pool, err = get(s, func() (*objects.Pool, error) { return objects.Open(objectFiles{s}) }); err != nil {
		code.Close()
		return nil, err
	}
	return code, nil
}

// Close gives up what was not flushed.
func (c *Code) Close() {
	*c.open--
	_ = c.lock.Unlock()
}

// objectFiles takes the store's lock for each file, so that a conversion can come between two.
type objectFiles struct{ s *Store }

func objectName(name string) string { return objectFolder + "/" + name }

func (f objectFiles) List() ([]string, error) {
	names, err := get(f.s, func() ([]string, error) { return f.s.blobs.List(objectFolder) })
	for i, name := range names {
		names[i] = path.Base(name)
	}
	return names, err
}

func (f objectFiles) Size(name string) int64 { return f.s.blobs.Size(objectName(name)) }

func (f objectFiles) Read(name string) ([]byte, error) {
	return get(f.s, func() ([]byte, error) { return f.s.blobs.Read(objectName(name)) })
}

func (f objectFiles) Write(name string, data []byte) error {
	return f.s.use(func() error { return f.s.blobs.Write(objectName(name), data) })
}

func (f objectFiles) Remove(names ...string) error {
	return f.s.use(func() error {
		return forEach(names, func(name string) error { return f.s.blobs.Remove(objectName(name)) })
	})
}

// CodeBytes returns the size of all code on disk.
func (s *Store) CodeBytes() (int64, error) {
	return get(s, func() (bytes int64, err error) {
		for _, folder := range []string{objectFolder, attachmentFolder} {
			names, listErr := s.blobs.List(folder)
			for _, name := range names {
				bytes += s.blobs.Size(name)
			}
			err = errors.Join(err, listErr)
		}
		return bytes, err
	})
}

// CodeShares charges each object to the last of the checkpoints that has it, and returns their bytes.
func (s *Store) CodeShares(ids []string) ([]int64, error) {
	return get(s, func() ([]int64, error) {
		if !s.blobs.Exists(objectFolder) {
			return make([]int64, len(ids)), nil
		}
		_, shares, err := s.reachOf(ids)
		return shares, err
	})
}

func (s *Store) reachOf(ids []string) (*objects.Reach, []int64, error) {
	pool, err := objects.Open(objectFiles{s})
	if err != nil {
		return nil, nil, err
	}
	reach, shares := pool.NewReach(), make([]int64, len(ids))
	for i, id := range slices.Backward(ids) {
		snapshot, err := s.Snapshot(id)
		if err = s.passOver(err); err == nil {
			shares[i], err = reach.Add(snapshot.Roots)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return reach, shares, nil
}

// dropLooseCode removes the objects that no snapshot needs. It copies what stays while others go on
// taking snapshots, and makes them wait only while it looks again and deletes.
func (s *Store) dropLooseCode() error {
	// Whoever has the code open through this store would be waited for in vain. A later call does the work.
	if err := s.dropLooseAttachments(); err != nil || s.openCode > 0 || !s.blobs.Exists(objectFolder) {
		return err
	}
	lock, untidy := flock.New(s.path(codeLockFile)), false
	withReach := func(try func() (bool, error), work func(*objects.Reach) error) error {
		return s.lock.holding(lock, try, func() error {
			ids, err := s.idsIn(snapshotFolder)
			if err != nil {
				return err
			}
			reach, _, err := s.reachOf(ids)
			if err != nil {
				return err
			}
			return work(reach)
		})
	}
	err := withReach(lock.TryRLock, func(reach *objects.Reach) error {
		untidy, _ = reach.Prepare() // Tidy meets the same fault, once it has made room.
		return nil
	})
	if err != nil || !untidy {
		return err
	}
	return withReach(lock.TryLock, (*objects.Reach).Tidy)
}
