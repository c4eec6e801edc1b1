package forgetting

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"ckpt/internal/brief"
	"ckpt/internal/engine"
	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/session"
	"ckpt/internal/store"
)

// clean applies a set to all of a project's text. A survey also sees the lines that briefs make of it.
func clean(ws *workspace.Workspace, db *store.Store, project string, gone forget.Set) error {
	rows, err := db.Sessions(store.SessionFilter{Project: project})
	for _, row := range rows {
		if err == nil && len(row.Ledger) > 0 {
			err = cmp.Or(cleanSession(ws, db, row.ID, gone), memory.RewriteCursor(db, row.ID, gone.In("the search index").Cut))
		}
		if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrForgotten) {
			err = nil
		}
	}
	if err = errors.Join(err, db.Clean(project, gone)); err != nil || !gone.Surveys() {
		return err
	}
	pins, err := render.Pins(ws, project)
	for _, pin := range pins {
		gone.In("a pinned note").Item(pin)
	}
	return err
}

// cleanSession is by itself no reason for a new checkpoint.
func cleanSession(ws *workspace.Workspace, db *store.Store, id string, gone forget.Set) error {
	row, err := db.Session(id)
	if err != nil {
		return err
	}
	l, _ := ledger.Read(row)
	state := &session.State{}
	readable := state.UnmarshalBinary(row.State) == nil
	gone = gone.In("session "+id, filepath.ToSlash(row.Tree), filepath.ToSlash(cmp.Or(state.Dir, row.Tree)))
	switch l.Forget(gone); {
	case readable && gone.Surveys():
		items := brief.Distill(state, workspace.BriefTree(row.Tree), ws.Config.Layers)
		state.Forget(gone)
		for _, item := range items {
			gone.In("a line that ckpt works out anew from session " + id).Item(item)
		}
	case readable:
		_, err = engine.Update(ws, id, row.Agent, func(t *engine.Tracked) error {
			if t.Ended.IsZero() && t.Ledger.Events > 0 && !ledger.Grown(t.Session) {
				t.MarkRead()
			}
			t.Ledger.Forget(gone)
			t.State.Forget(gone)
			after, err := t.State.MarshalBinary()
			if err == nil && !bytes.Equal(after, t.Session.State) {
				engine.WithoutWork(ws, t, t.Touch)
			}
			return err
		})
	case !gone.Surveys(): // Another version wrote the state, so it would be folded again in any case.
		row.State = []byte{0}
		if row.Ledger, err = json.Marshal(l); err == nil {
			err = db.Commit(store.Change{Session: &row})
		}
		if errors.Is(err, store.ErrConflict) {
			return cleanSession(ws, db, id, gone)
		}
	}
	return err
}

// dropFiles takes the exports that nobody edited out of a project's snapshots, since they quote old briefs. It
// returns the other files that hold something, if only in their names, and takes those out too if told to.
func dropFiles(ws *workspace.Workspace, db *store.Store, project string, holds func([]byte) bool, drop bool) ([]string, error) {
	files := map[string]bool{}
	err := snapshots.LeaveOut(ws, db, project, "it held something that was forgotten", func(name string, content []byte) bool {
		if exports.IsIntact(content) {
			return true
		}
		held := holds(content) || holds([]byte(name))
		if held {
			files[name] = true
		}
		return held && drop
	})
	return slices.Sorted(maps.Keys(files)), err
}
