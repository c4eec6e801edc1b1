package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/search"
	"ckpt/internal/store/sqlite"
)

// connect makes sure that s.index is the store's present index. The caller holds the lock.
func (s *Store) connect() error {
	if s.index.Current() {
		return nil
	}
	if s.unwritable != nil && time.Since(s.inMemorySince) < memoryIndexLife {
		return nil
	}
	_ = s.Close() // The files that it had open are gone.
	if err := s.findContent(); err != nil {
		return err
	}
	db, err := s.openFile(layout.IndexFile)
	if sqlite.CannotWrite(err) {
		return s.openInMemory(err)
	}
	if err != nil {
		return err
	}
	s.index = index.On(db, s.blobs.Path(layout.IndexFile))
	if err := s.index.CheckCurrent(); err != nil {
		return err
	}
	s.partial, err = index.Fact[bool](&s.index, factPartial)
	return err
}

// useSearch is use for work that needs the search index too. No hook does.
func (s *Store) useSearch(work func() error) error {
	return s.use(func() (err error) {
		if s.unwritable != nil {
			return s.unwritable
		}
		if !s.search.Current() {
			_ = s.search.Close()
			if s.search, err = s.openSearch(false); err != nil {
				return err
			}
			// Indexing passes over each page about once, and would fill both caches for nothing.
			const smallCache = "PRAGMA cache_size=-512"
			if err := errors.Join(s.index.Script(smallCache), s.search.Script(smallCache)); err != nil {
				return err
			}
		}
		return work()
	})
}

func (s *Store) openFile(file string) (*sqlite.DB, error) {
	if file == layout.SearchFile {
		x, err := s.openSearch(false)
		if err != nil {
			return nil, err
		}
		return x.DB, nil
	}
	db, err := sqlite.Open(s.blobs.Path(file), s.databaseOptions(s.blobs, file))
	if err != nil {
		return nil, err
	}
	if err := db.Upgrade(index.Schema()); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (s *Store) databaseOptions(content blob.Folder, file string) sqlite.Options {
	// A search row must be on disk before the index records that it was made.
	return sqlite.Options{Key: content.DatabaseKey(), Timeout: s.opts.LockTimeout, FullText: file == layout.SearchFile, Durable: file == layout.SearchFile}
}

// rebuild settles the content folder and replaces a broken database, unless another process just has.
func (s *Store) rebuild(broken *sqlite.BrokenError) error {
	// Closing comes last, or the new file could be given the identity of the broken one.
	err := s.dir.Exclusive(func() error {
		if err := errors.Join(s.dir.Prepare(s.opts.Encrypt), s.findContent()); err != nil {
			return err
		}
		file := layout.IndexFile
		if filepath.Base(broken.Path) == layout.SearchFile {
			file = layout.SearchFile
		}
		if !s.stillBroken(file, broken) {
			return s.Close()
		}
		if broken.File != nil {
			s.opts.OnDamage(fmt.Errorf("rebuilt %s, which was %w: %w", file, ErrDamaged, broken.Cause))
		}
		_ = s.Close()
		return s.replace(file)
	})
	if sqlite.CannotWrite(err) && filepath.Base(broken.Path) == layout.IndexFile {
		_ = s.Close()
		return s.openInMemory(err)
	}
	return err
}

func (s *Store) stillBroken(file string, broken *sqlite.BrokenError) bool {
	if now, err := os.Stat(s.blobs.Path(file)); err == nil && broken.File != nil && os.SameFile(now, broken.File) {
		return true
	}
	db, err := s.openFile(file)
	_ = db.Close()
	return errors.As(err, &broken)
}

// replace makes a database anew. Its schema commits with its first content, so a kill leaves it empty.
func (s *Store) replace(file string) error {
	if file == layout.SearchFile {
		if err := s.connect(); err != nil {
			return err
		}
		if err := s.write(s.markAllUnindexed); err != nil {
			return err
		}
	}
	db, err := sqlite.Create(s.blobs.Path(file), s.databaseOptions(s.blobs, file))
	if err != nil {
		return err
	}
	if file == layout.SearchFile {
		_, err := search.Create(db)
		return errors.Join(err, db.Close())
	}
	s.index = index.On(db, s.blobs.Path(layout.IndexFile))
	if err = s.fillIndex(); err == nil {
		return nil
	}
	s.index = index.Index{}
	return errors.Join(err, db.Close())
}

func (s *Store) markAllUnindexed() error {
	return s.index.Script(`UPDATE sessions SET indexed=0 WHERE indexed<>0;
		UPDATE checkpoints SET indexed=0 WHERE indexed<>0; UPDATE notes SET indexed=0 WHERE indexed<>0`)
}

func (s *Store) findContent() (err error) {
	s.blobs, err = s.dir.Content(s.opts.Encrypt)
	return err
}
