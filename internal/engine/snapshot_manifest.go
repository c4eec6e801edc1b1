package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

// manifest describes a checkpoint's snapshot. It holds none of the session's text, so forgetting a
// line need not read it.
type manifest struct {
	Tree    string               `json:"tree,omitempty"`
	LeftOut []checkpoint.LeftOut `json:"left_out,omitempty"`
	// Details is the object that holds worktree.Details.
	Details string `json:"details,omitempty"`
	// Commands are those that ran on these files, oldest first.
	Commands []command `json:"commands,omitempty"`
	// Missed says why there is no snapshot.
	Missed string `json:"missed,omitempty"`

	// borrows says that committed files are still to be copied from the repository.
	borrows bool
}

// roots returns the objects that the store is to keep.
func (m manifest) roots() []string {
	roots := []string{m.Tree, m.Details}
	for _, one := range m.Commands {
		roots = append(roots, one.Roots()...)
	}
	return slices.DeleteFunc(roots, func(id string) bool { return id == "" })
}

func readManifest(snapshot store.Snapshot) (m manifest, err error) {
	if m.borrows = snapshot.Borrows; snapshot.Manifest != nil {
		err = json.Unmarshal(snapshot.Manifest, &m)
	}
	return m, err
}

// manifestOf returns a checkpoint's manifest, which may be empty.
func (e *Engine) manifestOf(id string) (manifest, error) {
	db, err := e.store()
	if err != nil {
		return manifest{}, err
	}
	snapshot, err := db.Snapshot(id)
	if err != nil {
		return manifest{}, fmt.Errorf("read the snapshot of %s: %w", id, err)
	}
	return readManifest(snapshot)
}

func (e *Engine) updateManifest(id string, change func(*manifest)) error {
	db, err := e.store()
	if err != nil {
		return err
	}
	return db.UpdateSnapshot(id, func(snapshot *store.Snapshot) error {
		m, err := readManifest(*snapshot)
		if err != nil {
			return err
		}
		change(&m)
		snapshot.Roots, snapshot.Borrows = m.roots(), m.borrows
		snapshot.Manifest, err = json.Marshal(m)
		return err
	})
}

// noSnapshot records why a checkpoint has none, in place of any that it had.
func (e *Engine) noSnapshot(id, why string) error {
	return e.updateManifest(id, func(m *manifest) { *m = manifest{Missed: why} })
}

// past is a checkpoint's snapshot. If it has no Tree, missed says why.
type past struct {
	worktree.Snapshot
	missed string
}

func (e *Engine) fetch(ctx context.Context, repo *repository, saved *checkpoint.Checkpoint) (past, error) {
	m, err := e.manifestOf(saved.ID)
	if err == nil && m.Tree+m.Missed == "" && e.ReadUntil.IsZero() {
		// Its own repository could not be found, but this may be a copy.
		if err = e.migrateSnapshot(ctx, repo, saved.ID); err == nil {
			m, err = e.manifestOf(saved.ID)
		}
	}
	switch {
	case err != nil:
		return past{}, err
	case m.Tree == "" && saved.PulledFrom != "":
		return past{missed: "it was pulled, and snapshots are not shared"}, nil
	case m.Tree == "":
		return past{missed: cmp.Or(m.Missed, "none was taken")}, nil
	case !repo.pool.Knows(m.Tree):
		return past{missed: "the store has lost it"}, nil
	}
	then := past{Snapshot: worktree.Snapshot{Tree: m.Tree, LeftOut: m.LeftOut}}
	if m.Details != "" {
		if then.Details, err = repo.ReadDetails(ctx, m.Details); err != nil {
			return past{}, fmt.Errorf("read the snapshot of %s: %w", saved.ID, err)
		}
	}
	return then, nil
}
