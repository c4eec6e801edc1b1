package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/shell/risky"
	"ckpt/internal/sys/disk"
)

// Target is a work tree and what a command may do to it. The effects' paths exist, and are no globs.
type Target struct {
	Location
	Effects []risky.Effect
}

// Targets shares a command's effects out among the work trees that they act on. It also returns the
// paths that are to be deleted and lie in none. The session's own work tree is the first, in any case.
func Targets(own Location, effects []risky.Effect) (targets []Target, outside []string) {
	targets = []Target{{Location: own}}
	add := func(at Location, effect risky.Effect, paths ...string) {
		i := slices.IndexFunc(targets, func(t Target) bool { return t.Tree == at.Tree })
		if i < 0 {
			i, targets = len(targets), append(targets, Target{Location: at})
		}
		effect.Paths = paths
		targets[i].Effects = append(targets[i].Effects, effect)
	}
	for _, effect := range effects {
		here := Locate(effect.Dir)
		if here.GitDir == "" && (!disk.Exists(effect.Dir) || isBelow(here.Tree, own.Tree)) {
			here = own
		}
		// A folder that is not there yet says nothing of where the command ends up.
		effect.Anywhere = effect.Anywhere || effect.Action != risky.Removes && !disk.Exists(effect.Dir)
		switch effect.Action {
		case risky.RemovesTree:
			for _, at := range here.namedTrees(effect) {
				add(at, risky.Effect{Action: risky.Removes}, at.Tree)
			}
			continue
		case risky.Removes, risky.Overwrites:
			effect.Paths = expand(effect.Paths)
			outside = append(outside, shareOut(effect, add)...)
		default:
			if !effect.Anywhere {
				add(here, effect, effect.Paths...)
			}
		}
		if effect.Anywhere {
			add(here, effect, here.Tree)
		}
		for _, at := range enclosed(effect, own, here) {
			add(at, risky.Effect{Action: risky.Removes, Names: effect.Names, Unsure: effect.Unsure}, at.Tree)
		}
	}
	outside = slices.DeleteFunc(outside, func(path string) bool {
		return slices.ContainsFunc(targets, func(t Target) bool { return t.GitDir != "" && t.Tree == path })
	})
	return targets, outside
}

// shareOut gives each path to the innermost work tree that has it, and returns those in none.
func shareOut(effect risky.Effect, add func(Location, risky.Effect, ...string)) (outside []string) {
	var trees []Location
	byDir, paths := map[string]Location{}, map[Location][]string{}
	for _, path := range effect.Paths {
		dir := filepath.Dir(path)
		if info, err := os.Lstat(path); err == nil && info.IsDir() && filepath.Base(path) != ".git" {
			dir = path
		}
		if _, known := byDir[dir]; !known {
			byDir[dir] = Locate(dir)
		}
		at := byDir[dir]
		if at.GitDir == "" {
			outside = append(outside, path)
			continue
		}
		if paths[at] = append(paths[at], path); len(paths[at]) == 1 {
			trees = append(trees, at)
		}
	}
	for _, at := range trees {
		add(at, effect, paths[at]...)
	}
	return outside
}

// enclosed returns the work trees, of the repositories in hand, that lie inside a folder which is to go.
func enclosed(effect risky.Effect, known ...Location) (inside []Location) {
	if effect.Action != risky.Removes && effect.Action != risky.CleansRepositories || len(effect.Names) > 0 {
		return nil
	}
	for _, from := range slices.Compact(known) {
		for _, at := range append(from.linkedTrees(), from) {
			has := func(path string) bool { return isBelow(at.Tree, Resolve(path)) && at.Tree != Resolve(path) }
			if at.GitDir != "" && !slices.Contains(inside, at) && slices.ContainsFunc(effect.Paths, has) {
				inside = append(inside, at)
			}
		}
	}
	return inside
}

func isBelow(path, dir string) bool { return Within(filepath.ToSlash(path), filepath.ToSlash(dir)) }

// expand returns the files that globs name. As in a shell, only a dot matches a name's leading dot.
func expand(globs []string) (paths []string) {
	for _, glob := range globs {
		// As much as exists is taken as it is, whatever characters it has.
		known := glob
		for _, err := os.Lstat(known); err != nil && known != filepath.Dir(known); _, err = os.Lstat(known) {
			known = filepath.Dir(known)
		}
		pattern, _ := filepath.Rel(known, glob)
		if pattern == "." {
			paths = append(paths, glob)
			continue
		}
		matches, _ := fs.Glob(os.DirFS(known), strings.ReplaceAll(filepath.ToSlash(pattern), "[!", "[^")) // One that is not valid names nothing.
		for _, match := range matches {
			if filepath.Base(match)[0] != '.' || filepath.Base(glob)[0] == '.' {
				paths = append(paths, filepath.Join(known, match))
			}
		}
	}
	return paths
}

// linkedTrees returns the repository's linked work trees that are there.
func (l Location) linkedTrees() (trees []Location) {
	if l.GitDir == "" {
		return nil
	}
	records := filepath.Join(l.CommonDir(), "worktrees")
	entries, _ := os.ReadDir(records) // Most repositories have none.
	for _, entry := range entries {
		record := filepath.Join(records, entry.Name())
		if at := Locate(filepath.Dir(ResolveFrom(record, ReadLine(filepath.Join(record, "gitdir"))))); at.GitDir == record {
			trees = append(trees, at)
		}
	}
	return trees
}

// namedTrees returns the linked work trees that git may take some operands for: by path, or by its end.
func (l Location) namedTrees(effect risky.Effect) []Location {
	trees := l.linkedTrees()
	named := slices.DeleteFunc(slices.Clone(trees), func(at Location) bool {
		return !slices.ContainsFunc(effect.Paths, func(path string) bool { return at.Tree == Resolve(path) }) &&
			!slices.ContainsFunc(effect.Names, func(name string) bool { return strings.HasSuffix(filepath.ToSlash(at.Tree), "/"+name) })
	})
	if len(named) == 0 && slices.Contains(effect.Names, ".") && IsLinkedTree(l.Tree) { // from a folder inside it
		return []Location{l}
	}
	if effect.Unsure && len(named) == 0 {
		return trees
	}
	return named
}

// IsLinkedTree tells the root of a work tree that `git worktree add` made.
func IsLinkedTree(dir string) bool {
	at := Location{GitDir: GitDirOf(dir)}
	return at.GitDir != "" && at.CommonDir() != at.GitDir
}
