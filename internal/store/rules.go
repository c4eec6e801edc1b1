package store

import (
	"errors"
	"fmt"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/index"
	"ckpt/internal/store/records"
	"ckpt/internal/store/sqlite"
)

// ChangeRule gives the project's note with this text the Force, and any pin, that the user gave it at ForceAt,
// and makes the note if there is none. What is older than the note's last change, or than its forgetting,
// changes nothing: a transcript may be read twice, or late.
func (s *Store) ChangeRule(change checkpoint.Note) error {
	change.ForceAt = change.ForceAt.UTC()
	change.Origin, change.Created, change.Updated, change.Uses = checkpoint.FromUser, change.ForceAt, change.ForceAt, 1
	var earlier index.Note
	err := s.use(func() error {
		err := s.writeDurably(func() error {
			wording := index.Wording(change.Text)
			buried, buriedErr := sqlite.One[bool](s.index.DB, "SELECT 1 FROM tombstones WHERE project=? AND kind=? AND fingerprint IN (?,?) AND at>=?",
				change.Project, KindNote, wording, index.ShortNote+wording, change.ForceAt)
			same, err := s.index.NotesWhere(" WHERE project=? AND wording=? LIMIT 1", change.Project, wording)
			if err = errors.Join(buriedErr, err); err != nil || buried && len(same) == 0 {
				return err
			}
			if len(same) == 0 {
				change.ID = newNoteID()
				return s.records().PutNote(index.Note{Note: withForce(change, change), Revision: 1})
			}
			held := same[0].Note
			if !s.supersedes(change, held) {
				return nil
			}
			next := withForce(merged(held, change), change)
			// A push tells a note's versions by this time.
			if next.Updated.Equal(held.Updated) {
				next.Updated = held.Updated.Add(time.Nanosecond)
			}
			if held.Session != "" && change.Session != "" && !change.Ended() {
				next.Session = change.Session
			}
			earlier = same[0]
			return s.records().PutNote(index.Note{Note: next, Revision: earlier.Revision + 1})
		})
		if err == nil && earlier.ID != "" {
			_ = s.blobs.Remove(records.NoteName(earlier.ID, earlier.Revision)) // Sweep removes it otherwise.
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("keep a rule: %w", err)
	}
	return nil
}

// supersedes reports whether a change came after the last one. Of two in one instant, the ending wins.
func (s *Store) supersedes(change, held checkpoint.Note) bool {
	const clockError = time.Hour
	last := held.ForceAt
	if last.IsZero() && held.Critical { // Release 0.1.0 pinned it.
		last = held.Created
	}
	return change.ForceAt.After(last) || change.ForceAt.Equal(last) && change.Ended() && !held.Ended() ||
		last.After(s.opts.Now().Add(clockError)) && change.Force != held.Force
}

// endedTag tells whoever finds a rule by searching that it no longer holds.
const endedTag = "lifted"

// withForce returns a note with the force of a later change.
func withForce(note, change checkpoint.Note) checkpoint.Note {
	if note.Ended() {
		note.Tags = withoutTag(note.Tags, endedTag)
	}
	if note.Force, note.ForceAt = change.Force, change.ForceAt; note.Ended() {
		note.Critical, note.Tags = false, mergedTags(note.Tags, []string{endedTag})
	} else {
		note.Critical = note.Critical || change.Critical
	}
	return note
}

func withoutTag(tags []string, gone string) (rest []string) {
	for _, tag := range tags {
		if tag != gone {
			rest = append(rest, tag)
		}
	}
	return rest
}
