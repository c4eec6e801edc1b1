package rewind

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/shell/risky"
	"ckpt/internal/store"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// undoDepth is how many commands an undo looks through for one that took something.
const undoDepth = 50

// Undoing is the return of what one command took, planned or done.
type Undoing struct {
	// Command is empty if there is nothing to undo.
	Command string    `json:"command,omitempty"`
	At      time.Time `json:"at,omitzero"`
	// Trees has a part for each work tree that it took from.
	Trees []Result `json:"trees"`
	// Passed lists the later commands that took something other than files.
	Passed []Passed `json:"passed,omitempty"`
	// Earlier is the checkpoint of the command before, if this one leaves nothing to change.
	Earlier string `json:"earlier,omitempty"`
}

// Passed is a command that an undo can do nothing about.
type Passed struct {
	Command string `json:"command"`
	Advice  string `json:"advice"`
}

// Changes counts the files, branches and entries of the stash that come back.
func (u Undoing) Changes() (count int) {
	for _, tree := range u.Trees {
		count += len(tree.Changes) + len(tree.Refs)
	}
	return count
}

// guarded is a command with the checkpoint from before it, in one work tree.
type guarded struct {
	snapshots.Command
	meta checkpoint.Meta
}

func (g guarded) text() string {
	if g.Summary == workspace.HashText(g.meta.Summary) {
		return g.meta.Summary
	}
	return g.Reason
}

// kind names a command without its text, which may be another session's.
func (g guarded) kind() string {
	if g.IsReturn() {
		return g.Reason
	}
	return "a destructive command (" + g.Reason + ")"
}

// PlanUndo says what Undo would do, and changes nothing. Given a checkpoint, it takes the command that
// followed that, and otherwise the last that took something and has not been undone.
func PlanUndo(ws *workspace.Workspace, id string) (Undoing, error) {
	u, _, err := findUndo(ws, id)
	return u, err
}

func findUndo(ws *workspace.Workspace, id string) (Undoing, []guarded, error) {
	commands, err := guardedCommands(ws, id)
	u := Undoing{Trees: []Result{}}
	for i, parts := range commands[:min(len(commands), undoDepth)] {
		var taking []guarded
		for _, part := range parts {
			r, err := undoIn(ws.Reaching(part.meta.Place), part, false, nil)
			if err != nil {
				return Undoing{}, nil, err
			}
			if len(r.Changes)+len(r.Refs)+len(r.Skipped)+len(r.Lost) > 0 {
				u.Trees, taking = append(u.Trees, r), append(taking, part)
			} else if advice := beyondUndo(part.Guard, r); advice != "" {
				u.Passed = append(u.Passed, Passed{part.text(), advice})
			}
		}
		if taking != nil {
			u.Command, u.At = parts[0].text(), parts[0].At
			if u.Changes() == 0 && i+1 < len(commands) {
				u.Earlier = commands[i+1][0].meta.ID
			}
			return u, taking, nil
		}
	}
	return u, nil, err
}

// Undo brings back what a command took, after saving the present files. If approved is not nil, it
// does nothing that is not in that plan.
func Undo(ws *workspace.Workspace, id string, approved *Undoing) (Undoing, error) {
	u, parts, err := findUndo(ws, id)
	if err != nil {
		return u, err
	}
	if approved == nil {
		approved = &u
	}
	if !approved.At.Equal(u.At) || len(approved.Trees) != len(u.Trees) {
		return Undoing{}, errMovedOn
	}
	for i, part := range parts {
		if u.Trees[i], err = undoIn(ws.Reaching(part.meta.Place), part, true, &approved.Trees[i].Plan); err != nil {
			return u, err
		}
	}
	return u, nil
}

// guardedCommands returns the commands that an undo here can mean, newest first, each in all its work trees:
// those that ran in this one or from it, and those of a work tree of this repository that is gone.
func guardedCommands(ws *workspace.Workspace, id string) ([][]guarded, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	since := ws.Now().Add(-policy.UndoPeriod - engine.ReuseSpan)
	means := func(g guarded) bool {
		gone := g.meta.Project == ws.Place.Project && worktree.Locate(g.meta.Tree).Tree != g.meta.Tree
		return g.Undoes.IsZero() && (g.From == ws.Place.Tree || g.meta.Tree == ws.Place.Tree || gone)
	}
	if id != "" {
		saved, err := ws.Find(id)
		if err != nil {
			return nil, err
		}
		since, means = saved.Created.Add(-engine.ReuseSpan), func(g guarded) bool { return g.meta.ID == saved.ID }
	}
	metas, err := db.Checkpoints(store.Filter{Since: since})
	byTime, undone := map[int64][]guarded{}, map[string]bool{}
	key := func(tree string, at time.Time) string { return fmt.Sprint(at.UnixNano(), tree) }
	for _, meta := range metas {
		var free bool
		if meta.Place, free = workspace.WhereItWas(meta.Place); (free || id != "") && meta.Trigger.Guards() && meta.PulledFrom == "" {
			m, err := snapshots.ManifestOf(ws, meta.ID)
			ws.Warn(err)
			for _, one := range m.Commands {
				byTime[one.At.UnixNano()] = append(byTime[one.At.UnixNano()], guarded{one, meta})
				undone[key(meta.Tree, one.Undoes)] = id == ""
			}
		}
	}
	var commands [][]guarded
	for _, parts := range byTime {
		parts = slices.DeleteFunc(parts, func(g guarded) bool { return undone[key(g.meta.Tree, g.At)] })
		if slices.ContainsFunc(parts, means) {
			// A work tree comes before those inside it.
			commands = append(commands, slices.SortedFunc(slices.Values(parts), func(a, b guarded) int { return strings.Compare(a.meta.Tree, b.meta.Tree) }))
		}
	}
	slices.SortFunc(commands, func(a, b []guarded) int { return b[0].At.Compare(a[0].At) })
	if err == nil && id != "" && commands == nil {
		err = fmt.Errorf("no destructive command followed checkpoint %.80q; `ckpt rewind` brings back all of a checkpoint's files", id)
	}
	return commands, err
}

// undoIn plans, or carries out, the part of an undo that is in this work tree.
func undoIn(ws *workspace.Workspace, g guarded, apply bool, approved *snapshot.Plan) (Result, error) {
	saved, err := ws.Find(g.meta.ID)
	if err != nil {
		return Result{}, err
	}
	saved.Place = g.meta.Place
	if m, err := snapshots.ManifestOf(ws, saved.ID); m.Tree == "" {
		lost := checkpoint.LeftOut{Path: "whatever it took", Reason: "no snapshot: " + m.Missed}
		return Result{Checkpoint: saved.Meta, Plan: snapshot.Plan{Lost: []checkpoint.LeftOut{lost}}}, err
	}
	if apply && ws.Location.GitDir == "" && len(approved.Changes) > 0 {
		if err := recreateTree(ws, g, saved); err != nil {
			return Result{}, fmt.Errorf("make %s again: %w", ws.Place.Tree, err)
		}
	}
	plan := func(ctx context.Context, repo *snapshots.Repository, now snapshot.Snapshot, then snapshots.Past) (snapshot.Plan, error) {
		later := sync.OnceValues(func() (snapshot.Later, error) { return laterThan(ws, g, repo) })
		return snapshot.PlanUndo(ctx, repo.Repo, now, snapshot.Before{Snapshot: then.Snapshot, Guard: g.Guard, Branch: saved.Code.Branch, Head: saved.Code.Head, Later: later})
	}
	if !apply {
		return planReturn(ws, saved, plan)
	}
	return carryOut(ws, saved, plan, approved, snapshots.Command{Reason: "the undo of " + saved.ID, Undoes: g.At}, func(plan snapshot.Plan) session.Return {
		return undone(ws, g, plan)
	})
}

// recreateTree makes a removed folder again and, if it was a linked work tree or a submodule, ties it to its repository.
func recreateTree(ws *workspace.Workspace, g guarded, saved *checkpoint.Checkpoint) error {
	repo, err := worktree.Open(worktree.OfProject(saved.Project), ws.GitOptions())
	if err == nil {
		defer repo.Close()
		if g.GitDir != "" {
			// The files are worth having even if git refuses.
			ws.Warn(snapshot.Relink(context.Background(), repo, saved.Tree, g.GitDir, *saved.Code))
		}
	}
	if at := worktree.Locate(saved.Tree); at.Tree == saved.Tree {
		ws.Location = at
	}
	return os.MkdirAll(saved.Tree, 0o777)
}

// beyondUndo says what became of that which a command took and no snapshot holds.
func beyondUndo(guard snapshot.Guard, r Result) string {
	switch {
	case slices.Contains(guard.Beyond, risky.ChangesDatabase):
		return "ckpt cannot restore a database."
	case slices.Contains(guard.Beyond, risky.ChangesRemote):
		return "ckpt cannot restore a remote; `git reflog` on its tracking branch shows where it was."
	case slices.Contains(guard.Beyond, risky.Rewrites):
		return r.Advice
	}
	return ""
}
