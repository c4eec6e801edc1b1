package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/worktree"
)

// The store files a project's records under its path, and knows who owns each path. When the project is found at
// another path its records follow, and when another takes its path they are set aside.

// asideMark joins a path and a hash to the path, in no folder, under which records are set aside.
const asideMark = "#"

var errStillMoving = errors.New("another project had this path, and its checkpoints are still being set aside; any ckpt command here finishes that")

// Recognise makes sure that what the store has under the workspace's paths is its project's, and all of that.
// With enrol it also makes the project known, as whatever first stores something for it must.
func (ws *Workspace) Recognise(db *store.Store, enrol bool) error {
	if ws.Location.Project == "" || !disk.Exists(ws.Location.Project) {
		return nil
	}
	now := ws.occupantOf(ws.Location)
	owner, err := db.Project(now.Path)
	known := owner.Path != "" && now.is(owner) && now.Mark == owner.Mark
	hurried := !ws.ReadUntil.IsZero()
	switch {
	case err != nil:
		return err
	case known && owner.Arriving && hurried, ws.visiting && (!known || !owner.Arriving):
		return nil
	case !known || owner.Arriving || enrol && (now.outdates(owner) || !owner.Pushed && ws.Location.HasPushed()):
		err = db.ChangeOwners(func() error { return ws.chooseOwner(db, enrol) })
		if owner, _ = db.Project(now.Path); owner.Arriving {
			return err
		}
	}
	if err != nil {
		return err
	}
	return ws.clearTree(db)
}

// outdates reports whether there is more to know of a project than its record says.
func (s occupant) outdates(p store.Project) bool {
	return s.inGit && s.Mark == "" || s.Origin != p.Origin || s.Folder != p.Folder || s.StoreFolder != p.StoreFolder || p.Commit == "" && s.Commit != ""
}

// MarkRepository is recognise for a caller that is about to store something.
func (ws *Workspace) MarkRepository() {
	db, err := ws.Store()
	if err == nil {
		err = ws.Recognise(db, true)
	}
	ws.Warn(err)
}

func (ws *Workspace) chooseOwner(db *store.Store, enrol bool) error {
	now := ws.occupantOf(ws.Location)
	owners, err := db.Owners()
	if err != nil {
		return err
	}
	owner, earlier := ws.earlierRecords(&now, owners)
	if owner.Path == "" && len(earlier) == 0 {
		owner = ws.oldOwner(db, now)
	}
	if owner.Path != "" && !now.is(owner) && (len(earlier) > 0 || !ws.succeeds(db, now, owner)) {
		if err := ws.setAside(db, owner); err != nil {
			return err
		}
		owner = store.Project{}
	}
	if owner.Path == "" && len(earlier) == 0 {
		if i := slices.IndexFunc(owners, func(p store.Project) bool {
			return strings.HasPrefix(p.Path, now.Path+asideMark) && ws.succeeds(db, now, p)
		}); i >= 0 {
			earlier = owners[i : i+1]
		} else if !enrol && now.oldPaths == nil {
			return nil
		}
	}
	if now.Mark == "" {
		now.Mark = ws.Location.Mark(ws.StoreTag())
	}
	now.Pushed = ws.Location.HasPushed()
	for _, p := range append(earlier, owner) {
		now.Commit, now.Pushed = cmp.Or(p.Commit, now.Commit), now.Pushed || p.Pushed && p.Origin == now.Origin
	}
	return ws.arrive(db, now.Project, earlier)
}

// earlierRecords finds the owner of the occupant's path, and the project's own records at other paths.
// If one of those is still in its place the occupant is of a copy, which loses its mark and gets none.
func (ws *Workspace) earlierRecords(now *occupant, owners []store.Project) (owner store.Project, earlier []store.Project) {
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
		there := ws.occupantOf(worktree.OfProject(p.Path))
		return !worktree.SameFolder(p.Path, now.Path) && (now.Mark != "" && there.Mark == now.Mark || slices.Contains(there.oldPaths, p.Path))
	}
	if (owner.Path == "" || !now.is(owner)) && slices.ContainsFunc(earlier, inPlace) {
		_ = ws.Location.Unmark(ws.StoreTag()) // Where it stays, the copy is found to be one each time.
		now.Mark, now.oldPaths = "", nil
		return owner, nil
	}
	return owner, slices.DeleteFunc(earlier, inPlace)
}

// arrive makes a project the owner of its path and brings its earlier records there. A hook may leave
// the older checkpoints to the watcher or the next command.
func (ws *Workspace) arrive(db *store.Store, project store.Project, earlier []store.Project) error {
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
		if done, err := db.MoveProject(old.Path, project.Path, ws.ReadUntil); !done {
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
func (ws *Workspace) setAside(db *store.Store, owner store.Project) error {
	aside := owner
	aside.Path, aside.Arriving = asidePath(owner.Path, owner.Mark, owner.Folder), false
	if err := db.PutProject(aside); err != nil {
		return err
	}
	if done, err := db.MoveProject(owner.Path, aside.Path, ws.ReadUntil); !done {
		return cmp.Or(err, errStillMoving)
	}
	return db.DropProject(owner.Path)
}

func asidePath(path string, owner ...string) string {
	return fmt.Sprintf("%s%s%08x", path, asideMark, uint32(HashText(owner...)))
}

// clearTree sets aside what another project did in a linked work tree that had this one's path.
func (ws *Workspace) clearTree(db *store.Store) error {
	tree := ws.Location.Tree
	if ws.Location.GitDir == "" && disk.Exists(filepath.Join(tree, ".git")) {
		return nil // Its repository has moved, and `git worktree repair` has yet to run.
	}
	rows, err := db.Sessions(store.SessionFilter{Tree: tree, Limit: 1})
	if err != nil || len(rows) == 0 || rows[0].Project == ws.Location.Project || rows[0].Project == "" {
		return err
	}
	if done, err := db.MoveTree(rows[0].Project, tree, asidePath(tree, rows[0].Project), ws.ReadUntil); !done {
		return cmp.Or(err, errStillMoving)
	}
	return nil
}

// UnmarkRepositories removes this store's marks, before the store is deleted.
func (ws *Workspace) UnmarkRepositories() error {
	db, err := ws.Store()
	if err != nil {
		return err
	}
	projects, err := db.Projects()
	for _, project := range projects {
		err = errors.Join(err, worktree.OfProject(project).Unmark(ws.StoreTag()))
	}
	return err
}

// WhereItWas returns the place of a project that was set aside when its folder was deleted and made again,
// and whether that is still free of another repository's commits.
func WhereItWas(place checkpoint.Place) (checkpoint.Place, bool) {
	at := strings.LastIndex(place.Tree, asideMark)
	if at < 0 || len(place.Tree) != len(asidePath(place.Tree[:at])) || disk.Exists(place.Tree) {
		return place, true
	}
	place.Tree, place.Project = place.Tree[:at], place.Tree[:at]
	there := worktree.Locate(place.Tree)
	_, head := there.Head()
	return place, head == "" || there.Tree != place.Tree
}
