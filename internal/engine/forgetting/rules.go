package forgetting

import (
	"cmp"

	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/session/prose"
	"ckpt/internal/store"
)

// rulesWith returns what must go with a note or a session, since a rule that the user said is in both. A session
// takes along its rules that were not pinned since. A rule takes its sentence, which would go on as the task's rule.
func rulesWith(ws *workspace.Workspace, db *store.Store, t store.Tombstone) (more []store.Tombstone, err error) {
	notes, err := db.Notes(store.NoteFilter{Project: ws.Place.Project})
	for _, note := range notes {
		switch {
		case note.Session == "":
		case t.Kind == store.KindSession && note.Session == t.ID && !note.Critical:
			stone, err := db.Identify(ws.Place.Project, note.ID)
			if err != nil {
				return nil, err
			}
			more = append(more, stone)
		case t.Kind == store.KindNote && note.ID == t.ID:
			row, _ := db.Session(note.Session) // It may have been pruned.
			for _, sentence := range prose.Split(note.Text) {
				more = append(more, lineTombstones(cmp.Or(row.Project, ws.Place.Project), forget.LineOf(sentence.Text, false))...)
			}
		}
	}
	return more, err
}
