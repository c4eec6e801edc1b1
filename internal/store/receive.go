package store

import (
	"bytes"
	"encoding/json"
	"errors"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/records"
	"ckpt/internal/store/sqlite"
)

// BelongsElsewhere reports whether an id is taken outside a project.
func (s *Store) BelongsElsewhere(id, project string) (bool, error) {
	return get(s, func() (bool, error) { return s.belongsElsewhere(id, project) })
}

func (s *Store) belongsElsewhere(id, project string) (bool, error) {
	return sqlite.One[bool](s.index.DB, `SELECT 1 FROM notes WHERE id=?1 AND project<>?2 UNION ALL SELECT 1 FROM sessions WHERE id=?1 AND project<>?2
		UNION ALL SELECT 1 FROM checkpoints WHERE id=?1 AND project<>?2 LIMIT 1`, id, project)
}

// ReceiveCheckpoints adds a project's pulled checkpoints and says how many changed the store. It leaves out those
// that were forgotten, and one that was made here always stays as it is.
func (s *Store) ReceiveCheckpoints(project string, pulled []*checkpoint.Checkpoint) (int, error) {
	return get(s, func() (added int, err error) {
		err = s.write(func() error {
			tombstones, err := s.Tombstones(project)
			if err != nil {
				return err
			}
			return forEach(pulled, func(cp *checkpoint.Checkpoint) error {
				cp, _ = Unapplied(tombstones, cp).Checkpoint(cp)
				cp.Applied = nil
				if wanted, err := s.makeRoomFor(cp); !wanted || err != nil {
					return err
				}
				written, err := s.records().WriteCheckpoint(cp, "")
				if err != nil {
					return err
				}
				added++
				return errors.Join(s.index.AdoptCheckpoint(written.Head.Row(written.Bytes)), s.index.AdoptSession(written.Head.Meta, written.Head.Transcript, written.Head.Parent))
			})
		})
		return added, err
	})
}

// makeRoomFor removes the row of an earlier pull of the same checkpoint, if that says something else.
func (s *Store) makeRoomFor(cp *checkpoint.Checkpoint) (wanted bool, err error) {
	forgotten, forgottenErr := s.index.CheckpointForgotten(cp.Meta)
	foreign, foreignErr := s.belongsElsewhere(cp.Session, cp.Project)
	known, err := s.records().CheckpointsUnder(Tombstone{Kind: KindCheckpoint, ID: cp.ID})
	if err = errors.Join(forgottenErr, foreignErr, err); forgotten || foreign || err != nil {
		return false, err
	}
	if len(known) == 0 {
		return true, nil
	}
	if known[0].PulledFrom == "" || known[0].Project != cp.Project || known[0].Session != cp.Session {
		return false, nil
	}
	trusted := cp.Trusted
	cp.Meta = known[0]
	cp.Trusted = trusted
	if held, err := s.load(known[0]); err == nil && sameJSON(held, cp) {
		return false, nil
	}
	return true, s.index.DeleteCheckpoints(known)
}

func sameJSON(a, b any) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// ReceiveNotes merges pulled notes into their project and says how many changed the store. Unless they
// are trusted, they add only their usage count to a note that was made or pinned here.
func (s *Store) ReceiveNotes(pulled []checkpoint.Note, trusted bool) (int, error) {
	return get(s, func() (int, error) {
		changed := map[string]bool{}
		var replaced []string
		err := s.writeDurably(func() error {
			return forEach(pulled, func(note checkpoint.Note) error {
				next, err := s.revisionFor(note, trusted)
				if next.Revision == 0 || err != nil {
					return err
				}
				changed[next.ID], replaced = true, append(replaced, records.NoteName(next.ID, next.Revision-1))
				return s.records().PutNote(next)
			})
		})
		if err != nil {
			return 0, err
		}
		return len(changed), s.blobs.Remove(replaced...)
	})
}

// revisionFor returns what to store for a pulled note, or a zero record if it adds nothing.
func (s *Store) revisionFor(note checkpoint.Note, trusted bool) (index.Note, error) {
	// The same words may have been remembered on two machines, under two ids.
	forgotten, forgottenErr := sqlite.One[bool](s.index.DB, "SELECT 1 FROM tombstones WHERE project=? AND kind=? AND (id=? OR fingerprint IN (?,?) AND at>=?)",
		note.Project, KindNote, note.ID, index.Wording(note.Text), index.ShortNote+index.Wording(note.Text), note.Created)
	taken, takenErr := sqlite.One[bool](s.index.DB, "SELECT 1 FROM notes WHERE id=?", note.ID)
	same, err := s.index.NotesWhere(" WHERE project=? AND wording=? LIMIT 1", note.Project, index.Wording(note.Text))
	if err = errors.Join(forgottenErr, takenErr, err); forgotten || err != nil || !SafeName(note.ID) {
		return index.Note{}, err
	}
	if len(same) == 0 {
		if taken {
			return index.Note{}, nil
		}
		note.Tags = mergedTags(nil, note.Tags)
		return index.Note{Note: note, Revision: 1}, nil
	}
	held, next := same[0].Note, same[0].Note
	if trusted || held.From != "" && !held.Critical && held.Force == "" {
		if note.Updated.Before(held.Updated) && held.Example != "" {
			note.Example = ""
		}
		if next = merged(next, note); held.From == "" {
			next.From = ""
		}
	}
	if next.Uses = max(held.Uses, note.Uses); sameJSON(next, held) {
		return index.Note{}, nil
	}
	return index.Note{Note: next, Revision: same[0].Revision + 1}, nil
}
