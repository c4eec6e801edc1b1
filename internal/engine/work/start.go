package work

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
)

// Branch returns the branch that is checked out or being rebased, or "". It starts git only where git's files do not tell.
func Branch(ws *workspace.Workspace) string {
	branch, known := ws.Location.Branch()
	if !known {
		if code := snapshots.CodeState(ws); code != nil {
			branch = code.Branch
		}
	}
	if branch == "" {
		branch = ws.Location.PausedBranch()
	}
	return ws.Clean(branch)
}

// OnBranch returns the user's latest unnamed work on a branch, the last saved first. With no branch, it is that of the work tree.
// The work of headless runs counts only if there is no other that is as fit to restore.
func OnBranch(ws *workspace.Workspace, db *store.Store, branch string) ([]checkpoint.Meta, error) {
	const depth = 16
	filter := store.WorkFilter{
		Project: ws.Place.Project, Tree: ws.Place.Tree, Route: checkpoint.DefaultRoute, Own: true, Limit: depth, AnyBranch: ws.Location.GitDir == "",
	}
	if branch != "" {
		filter.Branches = append(ws.Location.FormerNames(branch), branch)
	}
	fresh := func(work []checkpoint.Meta) bool {
		return len(work) > 0 && !ws.Config.Restore.Expired(work[0], ws.Now())
	}
	work, err := db.Work(filter)
	if work = preferOwn(ws, work); err != nil || fresh(work) {
		return work, err
	}
	filter.Scripted, filter.Limit = true, 1
	scripted, err := db.Work(filter)
	if len(work) == 0 || fresh(scripted) {
		return scripted, err
	}
	return work, err
}

// preferOwn leaves out work of no branch, as on a detached HEAD or from release 0.1.0, if the branch has open work of its own.
func preferOwn(ws *workspace.Workspace, work []checkpoint.Meta) []checkpoint.Meta {
	open := func(m checkpoint.Meta) bool {
		return m.Work.Branch != "" && !m.Work.Finished() && !ws.Config.Restore.Expired(m, ws.Now())
	}
	if ws.Location.GitDir == "" || !slices.ContainsFunc(work, open) {
		return work
	}
	return slices.DeleteFunc(work, func(m checkpoint.Meta) bool { return m.Work.Branch == "" })
}

// OfDeletedBranch reports whether a checkpoint was saved on an earlier branch that had the name of a present one.
func OfDeletedBranch(ws *workspace.Workspace, saved *checkpoint.Checkpoint) bool {
	code := saved.Code
	return code != nil && saved.PulledFrom == "" && code.Branch == saved.Work.Branch && ws.Location.NeverAt(code.Branch, code.Head)
}

// CameAlong reports whether a branch is that of some work under a new name, or was made from a trunk for its changes.
func CameAlong(ws *workspace.Workspace, code *snapshots.Look, saved *checkpoint.Checkpoint, branch string) bool {
	return slices.Contains(ws.Location.FormerNames(branch), saved.Work.Branch) ||
		policy.IsTrunk(saved.Work.Branch) && saved.Work.Stage != checkpoint.Committed && code.ChangedOn(branch, saved)
}

// LeftInTree returns the work that was last done in this work tree, unless it is committed or has gone on elsewhere.
// The user may have made a branch for it since.
func LeftInTree(ws *workspace.Workspace, db *store.Store) (*checkpoint.Meta, error) {
	last, err := db.Checkpoints(store.Filter{Tree: ws.Place.Tree, Route: checkpoint.DefaultRoute, Interactive: true, Own: true, Limit: 1})
	if len(last) == 0 || last[0].Work.Stage == checkpoint.Committed || ws.Config.Restore.Expired(last[0], ws.Now()) {
		return nil, err
	}
	latest, err := db.Work(store.WorkFilter{Project: ws.Place.Project, ID: last[0].WorkID()})
	if len(latest) == 0 || latest[0].ID != last[0].ID {
		return nil, err
	}
	return &last[0], err
}

// Load returns a piece of work's latest checkpoint that is not damaged, or nil.
func Load(db *store.Store, latest checkpoint.Meta) (*checkpoint.Checkpoint, error) {
	if saved, err := db.Load(latest); err == nil {
		return saved, nil
	}
	return workspace.Optional(db.Latest(store.Filter{Work: latest.WorkID()}))
}

// Choose has the next session in this work tree continue a piece of work.
func Choose(ws *workspace.Workspace, latest checkpoint.Meta) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	return db.SetChoice(ws.Place.Tree, latest.WorkID())
}

// Cancel takes back what Choose did.
func Cancel(ws *workspace.Workspace) error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	return db.SetChoice(ws.Place.Tree, "")
}

// Chosen returns the work that waits for the next session in this work tree, or nil.
func Chosen(ws *workspace.Workspace) (*checkpoint.Meta, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	id, err := db.Choice(ws.Place.Tree)
	if id == "" {
		return nil, err
	}
	latest, err := db.Work(store.WorkFilter{Project: ws.Place.Project, ID: id})
	if len(latest) == 0 { // It has been forgotten or pruned.
		return nil, err
	}
	return &latest[0], err
}
