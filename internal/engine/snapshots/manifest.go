package snapshots

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/worktree/snapshot"
)

// Manifest describes a checkpoint's snapshot. It holds none of the session's text, so forgetting a
// line need not read it.
type Manifest struct {
	Tree    string               `json:"tree,omitempty"`
	LeftOut []checkpoint.LeftOut `json:"left_out,omitempty"`
	// Details is the object that holds worktree.Details.
	Details string `json:"details,omitempty"`
	// Commands are those that ran on these files, oldest first.
	Commands []Command `json:"commands,omitempty"`
	// Missed says why there is no snapshot.
	Missed string `json:"missed,omitempty"`

	// borrows says that committed files are still to be copied from the repository.
	borrows bool
}

// roots returns the objects that the store is to keep.
func (m Manifest) roots() []string {
	roots := []string{m.Tree, m.Details}
	for _, one := range m.Commands {
		roots = append(roots, one.Roots()...)
	}
	return slices.DeleteFunc(roots, func(id string) bool { return id == "" })
}

func readManifest(snapshot store.Snapshot) (m Manifest, err error) {
	if m.borrows = snapshot.Borrows; snapshot.Manifest != nil {
		err = json.Unmarshal(snapshot.Manifest, &m)
	}
	return m, err
}

// ManifestOf returns a checkpoint's manifest, which may be empty.
func ManifestOf(ws *workspace.Workspace, id string) (Manifest, error) {
	db, err := ws.Store()
	if err != nil {
		return Manifest{}, err
	}
	snapshot, err := db.Snapshot(id)
	if err != nil {
		return Manifest{}, fmt.Errorf("read the snapshot of %s: %w", id, err)
	}
	return readManifest(snapshot)
}

// UpdateManifest changes a checkpoint's manifest, and with it the objects that the store keeps.
func UpdateManifest(ws *workspace.Workspace, id string, change func(*Manifest)) error {
	db, err := ws.Store()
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

// MarkMissing records why a checkpoint has none, in place of any that it had.
func MarkMissing(ws *workspace.Workspace, id, why string) error {
	return UpdateManifest(ws, id, func(m *Manifest) { *m = Manifest{Missed: why} })
}

// Past is a checkpoint's snapshot. If it has no Tree, missed says why.
type Past struct {
	snapshot.Snapshot
	Missed string
}

// Fetch returns a checkpoint's snapshot, or why it has none.
func Fetch(ctx context.Context, ws *workspace.Workspace, repo *Repository, saved *checkpoint.Checkpoint) (Past, error) {
	m, err := ManifestOf(ws, saved.ID)
	if err == nil && m.Tree+m.Missed == "" && ws.ReadUntil.IsZero() {
		// Its own repository could not be found, but this may be a copy.
		if err = migrateSnapshot(ctx, ws, repo, saved.ID); err == nil {
			m, err = ManifestOf(ws, saved.ID)
		}
	}
	switch {
	case err != nil:
		return Past{}, err
	case m.Tree == "" && saved.PulledFrom != "":
		return Past{Missed: "it was pulled, and snapshots are not shared"}, nil
	case m.Tree == "":
		return Past{Missed: cmp.Or(m.Missed, "none was taken")}, nil
	case !repo.Pool.Knows(m.Tree):
		return Past{Missed: "the store has lost it"}, nil
	}
	then := Past{Snapshot: snapshot.Snapshot{Tree: m.Tree, LeftOut: m.LeftOut}}
	if m.Details != "" {
		if then.Details, err = snapshot.ReadDetails(ctx, repo.Repo, m.Details); err != nil {
			return Past{}, fmt.Errorf("read the snapshot of %s: %w", saved.ID, err)
		}
	}
	return then, nil
}

// Miss records why a checkpoint has no snapshot, and returns that as an error to report.
func Miss(ws *workspace.Workspace, id string, cause error) error {
	if errors.Is(cause, context.DeadlineExceeded) {
		cause = errors.New("git took too long; ignore large untracked folders, or raise snapshot.timeout")
	}
	return errors.Join(fmt.Errorf("checkpoint %s has no code snapshot: %w", id, cause), MarkMissing(ws, id, ws.Clean(cause.Error())))
}

// snapshotSearchDepth is how many of a work tree's checkpoints are searched for one with a snapshot.
const snapshotSearchDepth = 200

// TreeOf returns the tree of a checkpoint's snapshot, or "".
func TreeOf(ws *workspace.Workspace, id string) string {
	m, _ := ManifestOf(ws, id) // Whoever goes on to read it reports a fault.
	return m.Tree
}

// Last returns the id of this tree's latest checkpoint that has a snapshot, or "". Given a
// checkpoint, it looks only at older ones.
func Last(ws *workspace.Workspace, before *checkpoint.Checkpoint) string {
	metas, _ := ws.List(store.Filter{Route: ws.Place.Route, Limit: snapshotSearchDepth})
	for _, meta := range metas {
		if before != nil && !meta.Created.Before(before.Created) {
			continue
		}
		if TreeOf(ws, meta.ID) != "" {
			return meta.ID
		}
	}
	return ""
}

// Command is a risky command, a rewind or an undo, as the manifest of one work tree records it.
type Command struct {
	// At is the same in all the work trees that one command acts on.
	At time.Time `json:"at"`
	// From is the work tree of the session that ran it.
	From string `json:"from"`
	// Reason says what kind of command it is. Summary is the hash of its text, which its checkpoint has unless
	// that was made for an earlier one.
	Reason  string `json:"reason"`
	Summary uint64 `json:"summary"`
	// Undoes is the At of the command that an undo takes back.
	Undoes time.Time `json:"undoes,omitzero"`
	// To is the checkpoint of a rewind, and Whole says that all its files were asked for.
	To    string `json:"to,omitempty"`
	Whole bool   `json:"whole,omitempty"`
	snapshot.Guard
}

// Add records a command once, however often its hook is called.
func (m *Manifest) Add(one Command) {
	const most = 50
	if n := len(m.Commands); n > 0 && m.Commands[n-1].Summary == one.Summary && m.Commands[n-1].Undoes.Equal(one.Undoes) && reflect.DeepEqual(m.Commands[n-1].Stashes, one.Stashes) {
		m.Commands = m.Commands[:n-1]
	}
	m.Commands = append(m.Commands[max(len(m.Commands)-most, 0):], one)
}

// Share gives a checkpoint the files of another that holds the same work.
func Share(ws *workspace.Workspace, from, to string) error {
	source, err := ManifestOf(ws, from)
	if err != nil || source.Tree == "" {
		return err
	}
	source.Commands = nil
	return UpdateManifest(ws, to, func(m *Manifest) { *m = source })
}
