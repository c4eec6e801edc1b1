package work

import (
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
)

// NoteCommit reports whether a checkpoint's work turns out to have been committed outside its session,
// which no transcript shows. It changes the stage and the branch to what git tells, here and in the store.
func NoteCommit(ws *workspace.Workspace, db *store.Store, code *snapshots.Look, saved *checkpoint.Checkpoint) bool {
	branch := code.BranchedTo(saved)
	committed, final := code.Committed(saved)
	if committed {
		saved.Work.Stage = checkpoint.Committed
	}
	if final {
		saved.Work.AwaitsCommit = time.Time{}
	}
	if branch != "" { // What a start looks up next depends on it.
		saved.Work.Branch = branch
		ws.Warn(db.SetOutcome(saved.Meta))
	} else if final {
		ws.AfterReply(func() { ws.Warn(db.SetOutcome(saved.Meta)) })
	}
	return committed
}

// IsOver is policy.Over after NoteCommit.
func IsOver(ws *workspace.Workspace, db *store.Store, code *snapshots.Look, saved *checkpoint.Checkpoint) bool {
	NoteCommit(ws, db, code, saved)
	return policy.Over(saved.Work)
}

// NoteCommits is NoteCommit for the latest open work of all the repository's work trees.
func NoteCommits(ws *workspace.Workspace, db *store.Store) error {
	const latest = 50
	open, err := db.Work(store.WorkFilter{Project: ws.Place.Project, Open: true, Limit: latest})
	byTree := map[string][]checkpoint.Meta{}
	for _, m := range open {
		if !m.Work.AwaitsCommit.IsZero() || policy.IsTrunk(m.Work.Branch) {
			byTree[m.Tree] = append(byTree[m.Tree], m)
		}
	}
	for tree, work := range byTree {
		there := ws
		if tree != ws.Place.Tree && disk.Exists(tree) {
			there = ws.Reaching(work[0].Place)
		}
		code := snapshots.LookAt(there)
		for _, m := range work {
			if !code.MayBeCommitted(m) {
				continue
			}
			if saved, err := db.Load(m); err == nil {
				NoteCommit(ws, db, code, saved)
			}
		}
		code.Close()
	}
	return err
}

// Meant returns what a new start could mean among some pieces of work, once it has noted which of those were committed, and where.
// It asks git nothing about work that can only be pointed to.
func Meant(ws *workspace.Workspace, db *store.Store, code *snapshots.Look, pieces []policy.Piece, load func(checkpoint.Meta) (*checkpoint.Checkpoint, error)) []policy.Piece {
	for {
		meant := ws.Config.Restore.Choose(pieces, ws.Now())
		if len(meant) == 1 && (meant[0].Running || ws.Config.Restore.Expired(meant[0].Meta, ws.Now())) {
			return meant
		}
		var saved *checkpoint.Checkpoint
		done := slices.IndexFunc(meant, func(p policy.Piece) bool {
			if p.Work.Stage == checkpoint.Committed || !code.MayBeCommitted(p.Meta) {
				return false
			}
			saved, _ = load(p.Meta) // The caller meets the error if it needs this one.
			return saved != nil && (NoteCommit(ws, db, code, saved) || saved.Work.Branch != p.Work.Branch)
		})
		if done < 0 {
			return meant
		}
		if at := slices.IndexFunc(pieces, func(p policy.Piece) bool { return p.ID == meant[done].ID }); saved.Work.Branch != pieces[at].Work.Branch {
			pieces = slices.Delete(pieces, at, at+1)
		} else {
			pieces[at].Work.Stage = checkpoint.Committed
		}
	}
}
