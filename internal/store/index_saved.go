package store

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/sqlite"
)

// indexBatch is how many checkpoints share a transaction.
const indexBatch = 300

// IndexCheckpoints makes all checkpoints searchable.
func (s *Store) IndexCheckpoints() error {
	for more := true; more; {
		err := s.useSearch(func() error {
			if err := s.finishRecovery(); err != nil {
				return err
			}
			metas, err := s.index.CheckpointsWhere(" WHERE indexed=0 ORDER BY session DESC, rowid DESC LIMIT ?", indexBatch)
			if more = len(metas) == indexBatch; err != nil || len(metas) == 0 {
				return err
			}
			if err := s.search.Transact(func() error { return s.addCheckpoints(metas) }); err != nil {
				return err
			}
			return s.write(func() error {
				return forEach(metas, func(m checkpoint.Meta) error {
					return s.index.Exec("UPDATE checkpoints SET indexed=1 WHERE id=?", m.ID)
				})
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// addCheckpoints indexes each line once per session: its checkpoints mostly repeat each other.
func (s *Store) addCheckpoints(metas []checkpoint.Meta) error {
	var known map[string]bool
	for i, meta := range metas {
		if i == 0 || meta.Session != metas[i-1].Session {
			ids := checkpointClass.all()
			texts, err := sqlite.Column[string](s.search, "SELECT text FROM documents WHERE session=? AND id BETWEEN ? AND ?", meta.Session, ids.first, ids.last)
			if err != nil {
				return err
			}
			known = map[string]bool{"": true}
			for line := range strings.SplitSeq(unspace(strings.Join(texts, "\n")), "\n") {
				known[line] = true
			}
		}
		if err := s.addCheckpoint(meta, known); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) addCheckpoint(meta checkpoint.Meta, known map[string]bool) error {
	if buried, err := s.index.CheckpointForgotten(meta); buried || err != nil {
		return err
	}
	cp, err := s.load(meta)
	if err != nil {
		return s.passOver(err)
	}
	var fresh []string
	for _, line := range searchableLines(cp) {
		if line = strings.ReplaceAll(line, "\n", " "); !known[line] {
			known[line], fresh = true, append(fresh, line)
		}
	}
	var documents []document
	for _, piece := range pieces(strings.Join(fresh, "\n")) {
		documents = append(documents, document{
			kind: KindCheckpoint, ref: meta.ID, session: meta.Session, agent: meta.Agent, route: meta.Route, at: meta.Created, text: piece,
		})
	}
	return s.addDocuments(checkpointClass, meta.Project, documents)
}

func searchableLines(cp *checkpoint.Checkpoint) []string {
	var lines []string
	if !slices.ContainsFunc(cp.Items, func(item checkpoint.Item) bool { return item.Text == cp.Summary }) {
		lines = append(lines, cp.Summary)
	}
	for _, item := range cp.Items {
		for _, span := range item.Sentences() { // An excerpt changes as its sentences are pruned, and would be indexed again.
			lines = append(lines, item.Text[span.From:span.To])
		}
	}
	for _, task := range cp.Tasks {
		lines = append(lines, task.Title)
	}
	gjson.ParseBytes(cp.Context).ForEach(func(key, value gjson.Result) bool {
		lines = append(lines, key.String()+": "+value.String())
		return true
	})
	return lines
}

// indexNotes makes all notes searchable.
func (s *Store) indexNotes() error {
	notes, err := s.index.NotesWhere(" WHERE indexed=0")
	if err != nil || len(notes) == 0 {
		return err
	}
	if err := s.search.Transact(func() error { return forEach(notes, s.addNote) }); err != nil {
		return err
	}
	return s.write(func() error {
		return forEach(notes, func(n index.Note) error {
			return s.index.Exec("UPDATE notes SET indexed=1 WHERE id=? AND revision=?", n.ID, n.Revision)
		})
	})
}

func (s *Store) addNote(note index.Note) error {
	buried, err := s.index.HasTombstone(KindNote, note.ID)
	if err = errors.Join(err, s.deleteNote(note.ID)); buried || err != nil {
		return err
	}
	return s.addDocuments(noteClass, note.Project, []document{{
		kind: KindNote, ref: note.ID, project: note.Project, route: note.Route, category: note.Category, tags: index.JoinTags(note.Tags),
		at: note.Updated, text: wholeNote(note.Note),
	}})
}

func wholeNote(note checkpoint.Note) string {
	return note.Text + "\n" + note.Example + "\n" + note.Category + " " + strings.Join(note.Tags, " ")
}

func (s *Store) deleteNote(id string) error {
	return s.deleteDocuments("kind='note' AND ref=?", id)
}
