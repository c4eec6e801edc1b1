package forgetting

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/engine"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// eachSession visits a project's sessions that have a state. That is nil if another version wrote it.
func eachSession(db *store.Store, project string, visit func(store.Session, *session.State) error) error {
	rows, err := db.Sessions(store.SessionFilter{Project: project})
	for i := 0; err == nil && i < len(rows); i++ {
		var row store.Session
		if row, err = db.Session(rows[i].ID); err == nil && len(row.State) > 0 {
			state := &session.State{}
			if state.UnmarshalBinary(row.State) != nil {
				state = nil
			}
			err = visit(row, state)
		}
		if errors.Is(err, store.ErrConflict) {
			err, i = nil, i-1
		} else if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrForgotten) {
			err = nil
		}
	}
	return err
}

func surveySessions(ws *workspace.Workspace, db *store.Store, into *forget.Survey) error {
	return eachSession(db, ws.Place.Project, func(row store.Session, state *session.State) error {
		place := "session " + row.ID
		l, _ := ledger.Read(row)
		l.Rewrite(func(text string) string {
			into.Text(place, text)
			return text
		})
		if state != nil {
			state.Survey(place, into, func(text string) string {
				for _, root := range []string{row.Tree, cmp.Or(state.Dir, row.Tree)} {
					text = strings.ReplaceAll(text, filepath.ToSlash(root)+"/", "")
				}
				return strings.TrimPrefix(text, "https://")
			})
			into.Items(place, brief.Distill(state, workspace.BriefTree(row.Tree), ws.Config.Layers))
		}
		return nil
	})
}

// forgetInSessions is by itself no reason for a new checkpoint.
func forgetInSessions(ws *workspace.Workspace, db *store.Store, project string, gone forget.Set) error {
	return eachSession(db, project, func(row store.Session, state *session.State) error {
		if state == nil {
			// It cannot be searched, and would be folded again in any case.
			l, _ := ledger.Read(row)
			l.Forget(gone)
			var err error
			if row.Ledger, err = json.Marshal(l); err != nil {
				return err
			}
			row.State = []byte{0}
			return db.Commit(store.Change{Session: &row})
		}
		_, err := engine.Update(ws, row.ID, row.Agent, func(t *engine.Tracked) error {
			t.Ledger.Forget(gone)
			t.State.Forget(gone)
			if after, err := t.State.MarshalBinary(); err != nil || bytes.Equal(after, t.Session.State) {
				return err
			}
			engine.WithoutWork(ws, t, t.Touch)
			return nil
		})
		return err
	})
}
