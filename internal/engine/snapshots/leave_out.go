package snapshots

import (
	"fmt"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree/snapshot"
)

// LeaveOut takes the files that unwanted chooses out of all of a project's snapshots. A rewind then leaves those
// files alone. It asks once for each version of a file, and takes each saved entry of the stash for one file.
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
		if err == nil {
			err = leaveOutStashes(ws, code, meta.ID, m, reason, unwanted)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func leaveOutStashes(ws *workspace.Workspace, code *store.Code, id string, m Manifest, reason string, unwanted func(string, []byte) bool) error {
	for _, command := range m.Commands {
		for _, stash := range command.Stashes {
			if !code.Knows(stash.Pack) {
				continue
			}
			name := fmt.Sprintf("the stash's entry %.12s", stash.Commit)
			content, err := code.Get(stash.Pack)
			if err == nil {
				content, err = objects.FormatOf(stash.Commit).Inflate(content)
			}
			if err == nil && unwanted(name, content) {
				err = UpdateManifest(ws, id, func(m *Manifest) { m.dropStash(stash, checkpoint.LeftOut{Path: name, Reason: reason}) })
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// dropStash has an undo say that the entry cannot be restored.
func (m *Manifest) dropStash(stash snapshot.Stash, lost checkpoint.LeftOut) {
	for i, command := range m.Commands {
		if at := slices.Index(command.Stashes, stash); at >= 0 {
			m.Commands[i].Stashes = slices.Delete(command.Stashes, at, at+1)
			m.Commands[i].Unsaved = append(m.Commands[i].Unsaved, lost)
		}
	}
}
