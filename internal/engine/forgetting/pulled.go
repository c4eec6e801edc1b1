package forgetting

import (
	"errors"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// Pulled applies the removals of another of the user's machines, but for those whose text the user has given
// here since. It says how many those were.
func Pulled(ws *workspace.Workspace, db *store.Store, tombstones []store.Tombstone) (retyped int, err error) {
	given := func(at time.Time, text string) {
		for i, t := range tombstones {
			if t.Kind == store.KindLine && t.Pending && at.After(t.At) && store.SetOf(tombstones[i:i+1]).Holds(text) {
				tombstones[i].Pending, retyped = false, retyped+1
			}
		}
	}
	project := ws.Place.Project
	if err := errors.Join(readAll(ws, db), db.Prompts(project, given)); err != nil {
		return 0, err
	}
	notes, notesErr := db.Notes(store.NoteFilter{Project: project})
	metas, err := db.Checkpoints(store.Filter{Project: project})
	for _, note := range notes {
		given(note.Updated, note.Text+"\n"+note.Example)
		if i := slices.IndexFunc(tombstones, func(t store.Tombstone) bool { return t.ID == note.ID && note.Updated.After(t.At) }); i >= 0 {
			err, retyped = errors.Join(err, db.Reissue(note, tombstones[i])), retyped+1
		}
	}
	for _, meta := range slices.DeleteFunc(metas, func(m checkpoint.Meta) bool { return !m.Trigger.Explicit() }) {
		if saved, err := db.Load(meta); err == nil { // One that is damaged holds nothing to keep.
			for _, item := range saved.Items {
				if item.Provenance == checkpoint.ProvenanceOf(meta) {
					given(meta.Created, item.Text)
				}
			}
		}
	}
	if err = errors.Join(notesErr, err); err == nil {
		_, err = apply(ws, db, tombstones)
	}
	return retyped, err
}
