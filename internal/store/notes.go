package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/records"
)

// Notes lists notes, the most recently remembered first.
func (s *Store) Notes(f NoteFilter) ([]checkpoint.Note, error) {
	return get(s, func() ([]checkpoint.Note, error) { return s.index.Notes(f) })
}

// Remember stores a note and returns it as stored. A repeat of a project's note, in any letter case and
// spacing, raises its usage count and adds its tags, example and pin.
func (s *Store) Remember(note checkpoint.Note) (checkpoint.Note, error) {
	if strings.TrimSpace(note.Text) == "" {
		return note, errors.New("remember: the note is empty")
	}
	now := s.opts.Now().UTC()
	note.Created = cmp.Or(note.Created, now)
	note.Updated, note.Uses = cmp.Or(note.Updated, note.Created), max(note.Uses, 1)
	if note.Critical {
		note.ForceAt = note.Updated
	}
	var stored, earlier index.Note
	err := s.use(func() error {
		err := s.writeDurably(func() error {
			same, err := s.index.NotesWhere(" WHERE project=? AND wording=? LIMIT 1", note.Project, index.Wording(note.Text))
			if err != nil {
				return err
			}
			if len(same) > 0 {
				earlier = same[0]
				stored = index.Note{Note: merged(earlier.Note, note), Revision: earlier.Revision + 1}
				stored.Uses = max(earlier.Uses+1, note.Uses)
			} else {
				stored = index.Note{Note: note, Revision: 1}
				stored.ID, stored.Tags = newNoteID(), mergedTags(nil, note.Tags)
			}
			return s.records().PutNote(stored)
		})
		if err == nil && earlier.ID != "" {
			_ = s.blobs.Remove(records.NoteName(earlier.ID, earlier.Revision)) // Sweep removes it otherwise.
		}
		return err
	})
	if err != nil {
		return note, fmt.Errorf("remember: %w", err)
	}
	return stored.Note, nil
}

func newNoteID() string { return "n-" + strings.ToLower(rand.Text()[:10]) }

func merged(note, repeat checkpoint.Note) checkpoint.Note {
	if repeat.ForceAt.After(note.ForceAt) {
		if note.Ended() { // Whoever brings a rule back answers for it.
			note.Origin = repeat.Origin
		}
		note = withForce(note, repeat)
	}
	if repeat.Ended() {
		repeat.Tags = withoutTag(repeat.Tags, endedTag)
	}
	note.Tags = mergedTags(note.Tags, repeat.Tags)
	note.Example = cmp.Or(repeat.Example, note.Example)
	note.Critical = note.Critical || repeat.Critical && !note.Ended()
	if repeat.Origin == checkpoint.FromUser {
		note.Origin, note.From = repeat.Origin, repeat.From
	}
	if repeat.Updated.After(note.Updated) {
		note.Updated = repeat.Updated
	}
	return note
}

func mergedTags(tags, more []string) []string {
	for _, tag := range more {
		tag = strings.Join(strings.Fields(tag), " ")
		if tag != "" && !slices.ContainsFunc(tags, func(known string) bool { return strings.EqualFold(known, tag) }) {
			tags = append(slices.Clip(tags), tag)
		}
	}
	return tags
}
