package store

import (
	"errors"
	"path/filepath"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/disk"
)

// moveBatch is how many checkpoints share a transaction, for which hooks wait.
const moveBatch = 20

// Projects lists the projects that have a session or a note.
func (s *Store) Projects() ([]string, error) {
	return get(s, func() ([]string, error) {
		return column[string](s.index, "SELECT project FROM sessions UNION SELECT project FROM notes WHERE project<>''")
	})
}

// move is a project's change of path.
type move struct {
	*Store
	from, to string
}

// MoveProject files all that a project has under another path, beside what is there. With a limit other
// than 0 it takes only that many of the newest checkpoints. Until it reports done, it must be called again.
func (s *Store) MoveProject(from, to string, limit int) (done bool, err error) {
	m := move{s, from, to}
	err = s.useSearch(func() error {
		if limit == 0 {
			if err := s.finishRecovery(); err != nil {
				return err
			}
		}
		err := inOrder(
			func() error { return s.search.transact(m.searchText) },
			func() error {
				return s.writeDurably(func() error { return inOrder(m.tombstones, m.notes, m.sessions) })
			},
		)
		if err != nil {
			return err
		}
		metas, err := s.Checkpoints(Filter{Project: from, Limit: limit})
		for batch := range slices.Chunk(metas, moveBatch) {
			if err == nil {
				err = s.write(func() error { return forEach(batch, m.checkpoint) })
				yield()
			}
		}
		done = len(metas) < limit && !s.partial || limit == 0
		return err
	})
	return done && err == nil, err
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
	stones, err := m.Tombstones(m.from)
	return errors.Join(err, forEach(stones, func(t Tombstone) error {
		old := t.name()
		t.Project = m.to
		if err := m.putTombstone(t); err != nil {
			return err
		}
		return errors.Join(m.blobs.remove(old), m.index.exec("DELETE FROM tombstones WHERE kind=? AND id=? AND project=?", t.Kind, t.ID, m.from))
	}))
}

// notes leaves the earlier revisions to Sweep.
func (m move) notes() error {
	notes, err := m.noteRecords(" WHERE project=?", m.from)
	return errors.Join(err, forEach(notes, func(note noteRecord) error {
		note.Project, note.Revision = m.to, note.Revision+1
		return m.putNote(note)
	}))
}

// sessions raises each version, so that no process writes back a row that it read before.
func (m move) sessions() error {
	trees, err := column[string](m.index, "SELECT DISTINCT tree FROM sessions WHERE project=?", m.from)
	return errors.Join(err, forEach(trees, func(tree string) error {
		return m.index.exec("UPDATE sessions SET project=?, tree=?, version=version+1, indexed=indexed+1 WHERE project=? AND tree=?",
			m.to, m.place(checkpoint.Place{Tree: tree}).Tree, m.from, tree)
	}))
}

// checkpoint writes the new blob, removes the old one and only then changes the row, so that a move
// which was killed finds the checkpoint again and leaves no copy behind.
func (m move) checkpoint(meta checkpoint.Meta) error {
	old := checkpointName(meta)
	meta.Place = m.place(meta.Place)
	if disk.Exists(m.blobs.path(old)) {
		head, cp, err := m.blobs.readCheckpoint(old)
		if err != nil {
			return m.passOver(err)
		}
		cp.Place = meta.Place
		if _, err := m.writeCheckpoint(cp, head.Transcript); err != nil {
			return err
		}
	}
	if old != checkpointName(meta) {
		if err := m.blobs.remove(old); err != nil {
			return err
		}
	}
	return m.index.exec("UPDATE checkpoints SET project=?, tree=? WHERE id=?", meta.Project, meta.Tree, meta.ID)
}

// searchText gives the project's shelves their new name, once what the new path had is on them too.
func (m move) searchText() error {
	if filed, err := one[bool](m.search, "SELECT 1 FROM shelves WHERE project=?", m.from); err != nil || !filed {
		return errors.Join(err, m.searchCursors())
	}
	err := forEach([]class{passageClass, checkpointClass}, func(c class) error {
		return m.eachDocument(c, m.to, func(d document) error {
			d.text = unspace(d.text)
			return errors.Join(m.deleteDocuments("id=?", d.id), m.addDocuments(c, m.from, []document{d}))
		})
	})
	return errors.Join(err, m.search.exec("UPDATE OR REPLACE shelves SET project=? WHERE project=?", m.to, m.from), m.searchCursors())
}

func (m move) searchCursors() error {
	return m.search.exec("UPDATE cursors SET project=? WHERE project=?", m.to, m.from)
}
