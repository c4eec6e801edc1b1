package store

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/records"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/sys/disk"
)

// moveBatch is how many checkpoints share a transaction, for which hooks wait.
const moveBatch = 20

// move is a project's change of path.
type move struct {
	*Store
	from, to string
}

// MoveProject files all that a project has under another path, beside what is there, the newest first. Unless
// until is zero, it stops at that time. Until it reports done, it must be called again.
func (s *Store) MoveProject(from, to string, until time.Time) (done bool, err error) {
	m := move{s, from, to}
	err = s.useSearch(func() error {
		err := inOrder(
			func() error { return s.search.Transact(func() error { return s.search.Move(from, to) }) },
			func() error {
				return s.writeDurably(func() error { return inOrder(m.tombstones, m.notes, m.sessions) })
			},
		)
		if err == nil {
			done, err = s.moveCheckpoints(Filter{Project: from}, m.place, until)
		}
		return err
	})
	return done && err == nil, err
}

// MoveTree is MoveProject for the sessions and checkpoints that a project has in one work tree.
func (s *Store) MoveTree(project, from, to string, until time.Time) (done bool, err error) {
	err = s.use(func() (err error) {
		done, err = s.moveCheckpoints(Filter{Project: project, Tree: from}, func(p checkpoint.Place) checkpoint.Place {
			p.Tree = to
			return p
		}, until)
		if !done || err != nil {
			return err
		}
		return s.write(func() error {
			return s.index.MoveSessions(checkpoint.Place{Project: project, Tree: from}, checkpoint.Place{Project: project, Tree: to})
		})
	})
	return done && err == nil, err
}

func (s *Store) moveCheckpoints(f Filter, place func(checkpoint.Place) checkpoint.Place, until time.Time) (done bool, err error) {
	if until.IsZero() {
		if err := s.finishRecovery(); err != nil {
			return false, err
		}
	}
	for f.Limit = moveBatch * 25; ; {
		metas, err := s.Checkpoints(f)
		if err != nil || len(metas) == 0 {
			return !s.partial, err
		}
		for batch := range slices.Chunk(metas, moveBatch) {
			err := s.write(func() error {
				return forEach(batch, func(m checkpoint.Meta) error { return s.records().MoveCheckpoint(m, place(m.Place)) })
			})
			if err != nil || !until.IsZero() && s.opts.Now().After(until) {
				return false, err
			}
			sqlite.Yield()
		}
	}
}

// place takes along a work tree outside the project's folder, such as a submodule's, only if it moved too.
func (m move) place(p checkpoint.Place) checkpoint.Place {
	way, err := filepath.Rel(m.from, p.Tree)
	if moved := filepath.Join(m.to, way); err == nil && (filepath.IsLocal(way) || !disk.Exists(p.Tree) && disk.Exists(moved)) {
		p.Tree = moved
	}
	p.Project = m.to
	return p
}

func (m move) tombstones() error {
	tombstones, err := m.index.TombstonesWhere(" WHERE project=?", m.from)
	return errors.Join(err, forEach(tombstones, func(t Tombstone) error {
		old := records.TombstoneName(t)
		t.Project = m.to
		if err := m.records().PutTombstone(t); err != nil {
			return err
		}
		return errors.Join(m.blobs.Remove(old), m.index.Exec("DELETE FROM tombstones WHERE kind=? AND id=? AND project=?", t.Kind, t.ID, m.from))
	}))
}

// notes leaves the earlier revisions to Sweep.
func (m move) notes() error {
	notes, err := m.index.NotesWhere(" WHERE project=?", m.from)
	return errors.Join(err, forEach(notes, func(note index.Note) error {
		note.Project, note.Revision = m.to, note.Revision+1
		return m.records().PutNote(note)
	}))
}

func (m move) sessions() error {
	trees, err := sqlite.Column[string](m.index.DB, "SELECT DISTINCT tree FROM sessions WHERE project=?", m.from)
	return errors.Join(err, forEach(trees, func(tree string) error {
		from := checkpoint.Place{Project: m.from, Tree: tree}
		return m.index.MoveSessions(from, m.place(from))
	}))
}
