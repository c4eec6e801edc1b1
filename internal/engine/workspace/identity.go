package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/worktree"
)

// occupant is what stands at a project's path now.
type occupant struct {
	store.Project
	inGit bool
	// oldPaths are those in a mark of release 0.1.0.
	oldPaths []string
}

func (ws *Workspace) occupantOf(at worktree.Location) occupant {
	s := occupant{inGit: at.GitDir != "", Project: store.Project{
		Path: at.Project, Folder: folderID(at.Project), StoreFolder: folderID(ws.Paths.Store), Origin: at.Origin(), Since: ws.Now(),
	}}
	s.Mark, s.oldPaths = at.Marked(ws.StoreTag())
	_, s.Commit = at.Head()
	return s
}

func folderID(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		if born, number := disk.Birth(resolved); !born.IsZero() {
			return fmt.Sprintf("%x-%x", number, born.UnixNano())
		}
	}
	return ""
}

// inFolderOf reports whether the occupant is in a project's very folder, and whether that can be known.
func (s occupant) inFolderOf(p store.Project) (same, known bool) {
	known = s.Folder != "" && p.Folder != "" && s.StoreFolder == p.StoreFolder
	return known && s.Folder == p.Folder, known
}

// is reports whether the occupant is of a project: by its mark, or else by its folder, or else by its path.
func (s occupant) is(p store.Project) bool {
	if p.Mark != "" && s.inGit {
		return s.Mark == p.Mark
	}
	if same, known := s.inFolderOf(p); known {
		return same
	}
	return s.Path == p.Path
}

// succeeds reports whether a repository without a mark takes the place of a project that had its path:
// it is a new clone of that, or the same files with a new history.
func (ws *Workspace) succeeds(db *store.Store, s occupant, p store.Project) bool {
	if !s.inGit || s.Mark != "" {
		return false
	}
	// Any other origin may be a starter from which both were cloned, and then only their commits can tell.
	if s.Origin != "" && s.Origin == p.Origin && (p.Pushed || strings.EqualFold(path.Base(p.Origin), filepath.Base(p.Path))) {
		return true
	}
	last, lastSeen := p.Commit, p.Since
	if saved, _ := db.Latest(store.Filter{Project: p.Path, Own: true}); saved != nil {
		if lastSeen = LatestOf(lastSeen, saved.Created); saved.Code != nil {
			last = cmp.Or(saved.Code.Head, last)
		}
	}
	// An agent that deletes a project and clones it again is starting over, and its command may have to be undone.
	if madeByGuardedCommand(db, s.Path, p) && (s.Origin != "" && s.Origin == p.Origin || p.Commit != "" && !ws.Location.Lacks(p.Commit, ws.Env)) {
		return true
	}
	// Projects with two origins may have the commits of one starter, but not what was committed later.
	if last != "" && (s.Origin == "" || p.Origin == "" || s.Origin == p.Origin || last != p.Commit) && !ws.Location.Lacks(last, ws.Env) {
		return true
	}
	entries, _ := os.ReadDir(s.Path)
	same, _ := s.inFolderOf(p)
	return same && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		born, _ := disk.Birth(filepath.Join(s.Path, entry.Name()))
		return !strings.HasPrefix(entry.Name(), ".") && born.Before(lastSeen)
	})
}

// madeByGuardedCommand reports whether a folder was made just after one of a project's last checkpoints before a risky command that names it.
func madeByGuardedCommand(db *store.Store, folder string, p store.Project) bool {
	const latest, coarseness, longestCommand = 20, time.Second, 10 * time.Minute
	born, _ := disk.Birth(folder)
	metas, _ := db.Checkpoints(store.Filter{Project: p.Path, Own: true, Limit: latest})
	return slices.ContainsFunc(metas, func(m checkpoint.Meta) bool {
		words := strings.FieldsFunc(m.Summary, func(r rune) bool { return strings.ContainsRune(" \"';&/\\", r) })
		return m.Trigger == checkpoint.TriggerRisky && slices.Contains(words, filepath.Base(folder)) &&
			born.After(m.Created.Add(-coarseness)) && born.Sub(m.Created) < longestCommand
	})
}

// oldOwner stands for the owner of a path whose records were stored by release 0.1.0, which named none.
// Only a repository that is shown to be another is taken for another.
func (ws *Workspace) oldOwner(db *store.Store, s occupant) store.Project {
	if !s.inGit || s.Mark != "" || s.oldPaths != nil {
		return store.Project{}
	}
	metas, _ := db.Checkpoints(store.Filter{Project: s.Path, Own: true})
	if len(metas) == 0 {
		return store.Project{}
	}
	// The last commit may never have been pushed, so the first is asked for too.
	for _, meta := range []checkpoint.Meta{metas[0], metas[len(metas)-1]} {
		if saved, err := db.Load(meta); err != nil || saved.Code == nil || saved.Code.Head == "" || !ws.Location.Lacks(saved.Code.Head, ws.Env) {
			return store.Project{}
		}
	}
	return store.Project{Path: s.Path, Mark: s.Path, Since: metas[0].Created}
}
