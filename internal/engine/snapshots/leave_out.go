package snapshots

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

// LeaveOut takes the files that unwanted chooses out of all of a project's snapshots. A rewind then leaves those
// files alone. It asks once for each version of a file.
func LeaveOut(ws *workspace.Workspace, db *store.Store, project, reason string, unwanted func(name string, content []byte) bool) error {
	metas, err := db.Checkpoints(store.Filter{Project: project})
	if err != nil {
		return err
	}
	code, err := db.OpenCode()
	if err != nil {
		return err
	}
	defer code.Close()
	filter := code.NewFilter(unwanted)
	for _, meta := range metas {
		m, err := ManifestOf(ws, meta.ID)
		ws.Warn(err)
		left, err := filter.Apply(m.Tree)
		if err == nil && len(left.Removed) > 0 {
			if err = code.Flush(); err == nil {
				err = UpdateManifest(ws, meta.ID, func(m *Manifest) {
					m.Tree = left.ID
					for _, name := range left.Removed {
						m.LeftOut = append(m.LeftOut, checkpoint.LeftOut{Path: name, Reason: reason})
					}
				})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
