package store

import (
	"errors"
	"fmt"
	"time"

	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/sqlite"
)

// standInLife is how long an index in memory serves before the one on disk is tried again.
const standInLife = 3 * time.Second

// standIn serves reads from an index in memory when none can be opened or made on disk.
func (s *Store) standIn(cause error) error {
	db, err := sqlite.OpenMemory(sqlite.Options{})
	if err != nil {
		return err
	}
	s.index = index.On(db, s.blobs.Path(layout.IndexFile))
	s.unwritable = fmt.Errorf("the store cannot be written to: %w", cause)
	err = s.fillIndex()
	s.stoodIn = time.Now()
	return err
}

// searchUnwritable searches a store whose search index cannot be brought up to date: all notes and the
// newest checkpoints in memory, and then what is on disk if that can be read.
func (s *Store) searchUnwritable(q Query) ([]Hit, error) {
	memory := &Store{opts: s.opts, blobs: s.blobs, inUse: true}
	defer func() { _ = memory.Close() }()
	var err error
	if memory.search, err = sqlite.OpenMemory(sqlite.Options{FullText: true}); err != nil {
		return nil, err
	}
	if err := errors.Join(memory.standIn(errors.ErrUnsupported), memory.search.Migrate(searchSchema())); err != nil {
		return nil, err
	}
	notes, notesErr := memory.index.NotesWhere("")
	metas, metasErr := memory.index.CheckpointsWhere(" ORDER BY session, created DESC")
	found := newResults(memory, q)
	if err := errors.Join(notesErr, metasErr, forEach(notes, memory.addNote), memory.addCheckpoints(metas), found.search(q)); err != nil {
		return nil, err
	}
	opts := s.databaseOptions(s.blobs, layout.SearchFile)
	opts.ReadOnly = true
	if disk, err := sqlite.Open(s.blobs.Path(layout.SearchFile), opts); err == nil {
		_ = memory.search.Close()
		memory.search = disk
		_ = found.search(q) // SQLite may need to write even to read; what memory gave stands.
	}
	return found.hits, nil
}
