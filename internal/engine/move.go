package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/worktree"
)

// The store files a project's records under its path, and knows who owns each path. When the project is found at
// another path its records follow, and when another takes its path they are set aside.

// asideMark joins a path and a hash to the path, in no folder, under which records are set aside.
const asideMark = "#"

var errStillMoving = errors.New("another project had this path, and its checkpoints are still being set aside; any ckpt command here finishes that")

// recognise makes sure that what the store has under the engine's paths is its project's, and all of that.
// With enrol it also makes the project known, as whatever first stores something for it must.
func (e *Engine) recognise(db *store.Store, enrol bool) error {
	if e.Location.Project == "" || !disk.Exists(e.Location.Project) {
		return nil
	}
	now := e.sight(e.Location)
	owner, err := db.Project(now.Path)
	known := owner.Path != "" && now.is(owner) && now.Mark == owner.Mark
	hurried := !e.ReadUntil.IsZero()
	switch {
	case err != nil:
		return err
	case known && owner.Arriving && hurried, e.visiting && (!known || !owner.Arriving):
		return nil
	case !known || owner.Arriving || enrol && now.outdates(owner):
		err = db.ChangeOwners(func() error { return e.settleOwner(db, enrol) })
		if owner, _ = db.Project(now.Path); owner.Arriving {
			return err
		}
	}
	if err != nil {
		return err
	}
	return e.clearTree(db)
}

// outdates reports whether there is more to know of a project than its record says.
func (s sighting) outdates(p store.Project) bool {
	return s.inGit && s.Mark == "" || s.Origin != p.Origin || s.Folder != p.Folder || s.StoreFolder != p.StoreFolder || p.Commit == "" && s.Commit != ""
}

// markRepository is recognise for a caller that is about to store something.
func (e *Engine) markRepository() {
	db, err := e.store()
	if err == nil {
		err = e.recognise(db, true)
	}
	e.report(err)
}

func (e *Engine) settleOwner(db *store.Store, enrol bool) error {
	now := e.sight(e.Location)
	owners, err := db.Owners()
	if err != nil {
		return err
	}
	owner, earlier := e.earlierRecords(&now, owners)
	if owner.Path == "" && len(earlier) == 0 {
		owner = e.oldOwner(db, now)
	}
	if owner.Path != "" && !now.is(owner) && (len(earlier) > 0 || !e.succeeds(db, now, owner)) {
		if err := e.setAside(db, owner); err != nil {
			return err
		}
		owner = store.Project{}
	}
	if owner.Path == "" && len(earlier) == 0 {
		if i := slices.IndexFunc(owners, func(p store.Project) bool {
			return strings.HasPrefix(p.Path, now.Path+asideMark) && e.succeeds(db, now, p)
		}); i >= 0 {
			earlier = owners[i : i+1]
		} else if !enrol && now.oldPaths == nil {
			return nil
		}
	}
	if now.Mark == "" {
		now.Mark = e.Location.Mark(e.storeTag())
	}
	for _, p := range append(earlier, owner) {
		now.Commit = cmp.Or(p.Commit, now.Commit)
	}
	return e.arrive(db, now.Project, earlier)
}

// earlierRecords finds the owner of the sighting's path, and the project's own records at other paths.
// If one of those is still in its place the sighting is of a copy, which loses its mark and gets none.
func (e *Engine) earlierRecords(now *sighting, owners []store.Project) (owner store.Project, earlier []store.Project) {
	for _, p := range owners {
		if p.Path == now.Path {
			owner = p
		} else if now.is(p) {
			earlier = append(earlier, p)
		}
	}
	for _, path := range now.oldPaths {
		if i := slices.IndexFunc(owners, func(p store.Project) bool { return p.Mark == path }); i >= 0 {
			earlier = append(earlier, owners[i])
		} else if path != now.Path && !slices.ContainsFunc(owners, func(p store.Project) bool { return p.Path == path }) {
			earlier = append(earlier, store.Project{Path: path})
		}
	}
	inPlace := func(p store.Project) bool {
		there := e.sight(worktree.OfProject(p.Path))
		return !worktree.SameFolder(p.Path, now.Path) && (now.Mark != "" && there.Mark == now.Mark || slices.Contains(there.oldPaths, p.Path))
	}
	if (owner.Path == "" || !now.is(owner)) && slices.ContainsFunc(earlier, inPlace) {
		_ = e.Location.Unmark(e.storeTag()) // Where it stays, the copy is found to be one each time.
		now.Mark, now.oldPaths = "", nil
		return owner, nil
	}
	return owner, slices.DeleteFunc(earlier, inPlace)
}

// arrive makes a project the owner of its path and brings its earlier records there. A hook may leave
// the older checkpoints to the watcher or the next command.
func (e *Engine) arrive(db *store.Store, project store.Project, earlier []store.Project) error {
	for _, old := range earlier {
		// The project may move again while some of its records are here and some are not.
		left := project
		left.Path = old.Path
		if err := db.PutProject(left); err != nil {
			return err
		}
	}
	project.Arriving = len(earlier) > 0
	if err := db.PutProject(project); err != nil || !project.Arriving {
		return err
	}
	for _, old := range earlier {
		if done, err := db.MoveProject(old.Path, project.Path, e.ReadUntil); !done {
			return err
		}
		if err := db.DropProject(old.Path); err != nil {
			return err
		}
	}
	project.Arriving = false
	return db.PutProject(project)
}

// setAside keeps a project's records for the day that it turns up again.
func (e *Engine) setAside(db *store.Store, owner store.Project) error {
	aside := owner
	aside.Path, aside.Arriving = asidePath(owner.Path, owner.Mark, owner.Folder), false
	if err := db.PutProject(aside); err != nil {
		return err
	}
	if done, err := db.MoveProject(owner.Path, aside.Path, e.ReadUntil); !done {
		return cmp.Or(err, errStillMoving)
	}
	return db.DropProject(owner.Path)
}

func asidePath(path string, owner ...string) string {
	return fmt.Sprintf("%s%s%08x", path, asideMark, uint32(hashText(owner...)))
}

// clearTree sets aside what another project did in a linked work tree that had this one's path.
func (e *Engine) clearTree(db *store.Store) error {
	tree := e.Location.Tree
	if e.Location.GitDir == "" && disk.Exists(filepath.Join(tree, ".git")) {
		return nil // Its repository has moved, and `git worktree repair` has yet to run.
	}
	rows, err := db.Sessions(store.SessionFilter{Tree: tree, Limit: 1})
	if err != nil || len(rows) == 0 || rows[0].Project == e.Location.Project || rows[0].Project == "" {
		return err
	}
	if done, err := db.MoveTree(rows[0].Project, tree, asidePath(tree, rows[0].Project), e.ReadUntil); !done {
		return cmp.Or(err, errStillMoving)
	}
	return nil
}

// unmarkRepositories removes this store's marks, before the store is deleted.
func (e *Engine) unmarkRepositories() error {
	db, err := e.store()
	if err != nil {
		return err
	}
	projects, err := db.Projects()
	for _, project := range projects {
		err = errors.Join(err, worktree.OfProject(project).Unmark(e.storeTag()))
	}
	return err
}
