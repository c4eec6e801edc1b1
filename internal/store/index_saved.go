package store

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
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
func (s *Store) addCheckpoints(metas []checkpoint.Meta) (err error) {
	var known map[string]bool
	var spoke bool
	for i, meta := range metas {
		if i == 0 || meta.Session != metas[i-1].Session || meta.Project != metas[i-1].Project {
			var knownErr error
			known, knownErr = s.search.CheckpointLines(meta.Project, meta.Session)
			spoke, err = s.search.Spoke(meta.Project, meta.Session)
			if err = errors.Join(err, knownErr); err != nil {
				return err
			}
		}
		if err := s.addCheckpoint(meta, known, spoke && meta.PulledFrom == ""); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) addCheckpoint(meta checkpoint.Meta, known map[string]bool, spoke bool) error {
	if forgotten, err := s.index.CheckpointForgotten(meta); forgotten || err != nil {
		return err
	}
	cp, err := s.load(meta)
	if err != nil {
		return s.records().SkipDamaged(err)
	}
	var fresh []string
	for _, line := range searchableLines(cp, spoke) {
		if line = strings.ReplaceAll(line, "\n", " "); !known[line] {
			known[line], fresh = true, append(fresh, line)
		}
	}
	return s.search.AddCheckpoint(meta, fresh)
}

// searchableLines leaves out what a checkpoint took from a conversation that is indexed, where it is found in its place.
func searchableLines(cp *checkpoint.Checkpoint, spoke bool) []string {
	var lines []string
	if (!spoke || cp.Trigger.Explicit()) && !slices.ContainsFunc(cp.Items, func(item checkpoint.Item) bool { return item.Text == cp.Summary }) {
		lines = append(lines, cp.Summary)
	}
	for _, item := range cp.Items {
		if spoke && !item.Explicit && item.Kind != checkpoint.KindHandoff && item.Origin != checkpoint.FromFile && item.Origin != checkpoint.FromImport {
			continue
		}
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
	forgotten, err := s.index.HasTombstone(KindNote, note.ID)
	if forgotten || err != nil {
		return err
	}
	return s.search.PutNote(note.ID, note.Project, note.Route, wholeNote(note.Note), note.Updated)
}

func wholeNote(note checkpoint.Note) string {
	return note.Text + "\n" + note.Example + "\n" + note.Category + " " + strings.Join(note.Tags, " ")
}

// dropLooseText removes the search text of checkpoints that are gone.
func (s *Store) dropLooseText() error {
	ids, err := s.search.Checkpoints()
	return errors.Join(err, forEach(ids, func(id string) error {
		if known, err := s.index.HasCheckpoint(id); known || err != nil {
			return err
		}
		return s.search.Delete(id)
	}))
}
