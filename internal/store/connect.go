package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
)

// connect makes sure that s.index is the store's present index. The caller holds the lock.
func (s *Store) connect() error {
	if s.index.current() {
		return nil
	}
	if s.unwritable != nil && time.Since(s.stoodIn) < standInLife {
		return nil
	}
	_ = s.Close() // The files that it had open are gone.
	if err := s.findContent(); err != nil {
		return err
	}
	index, err := s.openFile(indexFile)
	if cannotWrite(err) {
		return s.standIn(err)
	}
	if err != nil {
		return err
	}
	s.index = index
	if _, err := s.checkCount(); err != nil {
		return err
	}
	s.partial, err = s.fact(factPartial)
	return err
}

// useSearch is use for work that needs the search index too. No hook does.
func (s *Store) useSearch(work func() error) error {
	return s.use(func() (err error) {
		if s.unwritable != nil {
			return s.unwritable
		}
		if !s.search.current() {
			_ = s.search.close()
			if s.search, err = s.openFile(searchFile); err != nil {
				return err
			}
			// Indexing passes over each page about once, and would fill both caches for nothing.
			const smallCache = "PRAGMA cache_size=-512"
			if err := errors.Join(s.index.script(smallCache), s.search.script(smallCache)); err != nil {
				return err
			}
		}
		return work()
	})
}

func schemaOf(file string) []string {
	if file == searchFile {
		return searchSchema()
	}
	return indexSchema()
}

func (s *Store) openFile(file string) (*database, error) {
	db, err := s.openUnchecked(s.blobs, file, sqlite3.OPEN_READWRITE)
	if err != nil {
		return nil, err
	}
	if err := db.upgrade(schemaOf(file)); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func (s *Store) openUnchecked(content blobs, file string, mode sqlite3.OpenFlag) (*database, error) {
	db, err := openDatabase(content.path(file), content.cipher, mode, s.opts.LockTimeout)
	if err == nil && file == searchFile {
		// A search row must be on disk before the index records that it was made.
		if err = errors.Join(fts5.Register(db.conn), db.script("PRAGMA synchronous=FULL")); err != nil {
			return nil, errors.Join(err, db.close())
		}
	}
	return db, err
}

// mend settles the content folder and replaces a broken database, unless another process just has.
func (s *Store) mend(broken *brokenError) error {
	// Closing comes last, or the new file could be given the identity of the broken one.
	err := s.lock.exclusive(func() error {
		if err := errors.Join(s.settleContent(), s.findContent()); err != nil {
			return err
		}
		file := indexFile
		if filepath.Base(broken.path) == searchFile {
			file = searchFile
		}
		if !s.stillBroken(file, broken) {
			return s.Close()
		}
		if broken.file != nil {
			s.opts.OnDamage(fmt.Errorf("rebuilt %s, which was %w: %w", file, ErrDamaged, broken.cause))
		}
		_ = s.Close()
		return s.replace(file)
	})
	if cannotWrite(err) && filepath.Base(broken.path) == indexFile {
		_ = s.Close()
		return s.standIn(err)
	}
	return err
}

func (s *Store) stillBroken(file string, broken *brokenError) bool {
	if now, err := os.Stat(s.blobs.path(file)); err == nil && broken.file != nil && os.SameFile(now, broken.file) {
		return true
	}
	db, err := s.openFile(file)
	_ = db.close()
	return errors.As(err, &broken)
}

// replace makes a database anew. Its schema commits with its first content, so a kill leaves it empty.
func (s *Store) replace(file string) error {
	if file == searchFile {
		if err := s.connect(); err != nil {
			return err
		}
		if err := s.write(s.markAllUnindexed); err != nil {
			return err
		}
	}
	if err := createDatabaseFiles(s.blobs.path(file)); err != nil {
		return err
	}
	db, err := s.openUnchecked(s.blobs, file, sqlite3.OPEN_READWRITE)
	if err != nil {
		return err
	}
	// Free pages can be given back to the disk only if that is asked for before the first table.
	if err = db.script("PRAGMA auto_vacuum=INCREMENTAL; PRAGMA journal_mode=WAL"); err == nil {
		if file == searchFile {
			return errors.Join(db.migrate(searchSchema()), db.close())
		}
		s.index = db
		if err = s.fillIndex(); err == nil {
			return nil
		}
	}
	s.index = nil
	return errors.Join(err, db.close())
}

func (s *Store) markAllUnindexed() error {
	return s.index.script(`UPDATE sessions SET indexed=0 WHERE indexed<>0;
		UPDATE checkpoints SET indexed=0 WHERE indexed<>0; UPDATE notes SET indexed=0 WHERE indexed<>0`)
}
