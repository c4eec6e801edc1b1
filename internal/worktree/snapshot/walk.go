package snapshot

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// walker looks at what the index of one repository does not vouch for.
type walker struct {
	*worktree.Repo
	found *survey
	// prefix is the folder of a nested repository in the outermost one, with a slash.
	prefix  string
	parents folders
	// replaced has the folders that stand where the index has a file or a submodule.
	replaced []string
}

// hidesEdits tells the entries that git does not compare with the disk. One that a sparse checkout
// keeps off the disk stays in the snapshot as the index has it.
func (w *walker) hidesEdits(e entry) bool {
	if (e.tag == 'S' || e.tag == 's') && w.found.sparse && e.mode != objects.ModeSubmodule {
		_, err := os.Lstat(w.Abs(e.path))
		return err == nil || w.parents.obstacle(e.path) != ""
	}
	return e.tag != 'H' || e.mode == objects.ModeSubmodule
}

func (w *walker) lookAtTracked(e entry) {
	if w.parents.obstacle(e.path) == "" && w.look(e.path, w.prefix, e.mode) {
		w.replaced = append(w.replaced, e.path+"/")
	}
}

// look adds the file or link at a path, whose mode in the index is given if it has one. It reports
// whether there is a folder instead.
func (w *walker) look(name, group, indexed string) (isFolder bool) {
	info, err := os.Lstat(w.Abs(name))
	if err != nil {
		if !worktree.IsAbsent(err) {
			w.found.leave(w.prefix+name, reasonUnreadable)
		}
		return false
	}
	mode := modeOf(info)
	if regular := info.Mode().IsRegular(); regular && !w.found.executables {
		if mode = objects.ModeFile; indexed == objects.ModeExecutable {
			mode = indexed
		}
	}
	if mode != "" {
		w.found.files = append(w.found.files, file{
			path: w.prefix + name, mode: mode, permissions: info.Mode().Perm(), size: info.Size(), tracked: indexed != "", group: group,
		})
	}
	return info.IsDir()
}

// lookAtOthers goes down the folders outside the index a level at a time, and asks git what it ignores.
func (w *walker) lookAtOthers(ctx context.Context, others []string) error {
	others = slices.Concat(others, w.replaced)
	slices.Sort(others)
	others = slices.Compact(others)
	groups := make([]string, len(others))
	for len(others) > 0 {
		ignored, err := ignores(ctx, w.Repo, others)
		if err != nil {
			return err
		}
		var next, nextGroups []string
		for i, name := range others {
			group := cmp.Or(w.prefix, groups[i])
			switch dir, isFolder := strings.CutSuffix(name, "/"); {
			case ignored[dir] && (!slices.Contains(w.replaced, name) || worktree.GitDirOf(w.Abs(dir)) == ""):
				w.found.ignored = append(w.found.ignored, w.prefix+name)
			case !isFolder:
				w.look(name, group, "")
			default:
				inside := w.open(ctx, dir)
				next, nextGroups = append(next, inside...), append(nextGroups, slices.Repeat([]string{cmp.Or(group, name)}, len(inside))...)
			}
		}
		others, groups = next, nextGroups
	}
	return ctx.Err()
}

// ignores returns those of the paths that git ignores, without their last slash.
func ignores(ctx context.Context, r *worktree.Repo, names []string) (map[string]bool, error) {
	var input strings.Builder
	for _, name := range names {
		input.WriteString("./" + strings.TrimSuffix(name, "/") + "\x00") // so that no name is read as a pathspec's magic
	}
	ignored, err := r.List(ctx, input.String(), "check-ignore", "-z", "--stdin", "--no-index")
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	return setOf(ignored), worktree.UnlessNoMatch(err)
}

// open returns what is in a folder, unless it deals with the folder as a whole.
func (w *walker) open(ctx context.Context, dir string) (inside []string) {
	name := w.prefix + dir + "/"
	switch gitDir := worktree.GitDirOf(w.Abs(dir)); {
	case gitDir != "" && worktree.IsLinkedTree(w.Abs(dir)):
		w.found.leave(name, reasonOtherTree)
		return nil
	case gitDir != "":
		if err := w.lookInside(ctx, dir, gitDir); err != nil {
			w.found.leave(name, reasonUnreadable)
		}
		return nil
	case isDependencies(dir) && !isDependencies(path.Dir(dir)) && hasMoreFiles(w.Abs(dir), maxExtraFiles):
		w.found.leave(name, reasonTooMuch)
		return nil
	}
	entries, err := os.ReadDir(w.Abs(dir))
	if err != nil && !worktree.IsAbsent(err) {
		w.found.leave(name, reasonUnreadable)
	}
	w.found.folders = append(w.found.folders, w.prefix+dir)
	for _, entry := range entries {
		switch {
		case strings.EqualFold(entry.Name(), ".git"):
		case entry.IsDir():
			inside = append(inside, dir+"/"+entry.Name()+"/")
		default:
			inside = append(inside, dir+"/"+entry.Name())
		}
	}
	return inside
}

// lookInside adds all the files of a nested repository, whose objects the outer one does not have.
func (w *walker) lookInside(ctx context.Context, dir, gitDir string) error {
	repo := w.Nested(dir, gitDir)
	inner := walker{Repo: repo, found: w.found, prefix: w.prefix + dir + "/", parents: folders{root: repo.Tree}}
	w.found.nested = append(w.found.nested, w.prefix+dir)
	entries, others, err := listFiles(ctx, repo)
	for _, e := range entries {
		inner.lookAtTracked(e)
	}
	return cmp.Or(err, inner.lookAtOthers(ctx, others))
}

func hasMoreFiles(dir string, limit int) bool {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			limit--
		}
		if limit < 0 {
			return filepath.SkipAll
		}
		return nil
	})
	return limit < 0
}
