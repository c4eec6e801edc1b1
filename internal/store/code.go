package store

import (
	"errors"
	"path"
	"slices"

	"ckpt/internal/store/layout"
	"ckpt/internal/store/objects"
	"ckpt/internal/store/sqlite"
)

// Code is the store's pool of git objects. While it is open, no process removes one.
type Code struct {
	*objects.Pool
	lock *layout.Lock
	open *int
}

// OpenCode reads which objects the store has. The caller must Close the result.
func (s *Store) OpenCode() (*Code, error) {
	code := &Code{lock: s.dir.CodeLock(), open: &s.openCode}
	// A copy on a read-only medium needs no lock.
	if err := code.lock.Share(); err != nil && !sqlite.CannotWrite(err) {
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
	c.lock.Release()
}

// objectFiles takes the store's lock for each file, so that a conversion can come between two.
type objectFiles struct{ s *Store }

func objectName(name string) string { return layout.Objects + "/" + name }

func (f objectFiles) List() ([]string, error) {
	names, err := get(f.s, func() ([]string, error) { return f.s.blobs.List(layout.Objects) })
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
		for _, folder := range []string{layout.Objects, layout.Attachments} {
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
		if !s.blobs.Exists(layout.Objects) {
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
		if err = s.records().SkipDamaged(err); err == nil {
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
	if err := s.records().DropLooseAttachments(); err != nil || s.openCode > 0 || !s.blobs.Exists(layout.Objects) {
		return err
	}
	lock, untidy := s.dir.CodeLock(), false
	withReach := func(hold func(func() error) error, work func(*objects.Reach) error) error {
		return hold(func() error {
			ids, err := s.idsIn(layout.Snapshots)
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
	err := withReach(lock.Shared, func(reach *objects.Reach) error {
		untidy, _ = reach.Prepare() // Tidy meets the same fault, once it has made room.
		return nil
	})
	if err != nil || !untidy {
		return err
	}
	return withReach(lock.Exclusive, (*objects.Reach).Tidy)
}
