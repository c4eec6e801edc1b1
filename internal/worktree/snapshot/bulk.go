package snapshot

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"ckpt/internal/worktree"
)

// dependencyFolders are where package managers put what they can fetch again.
var dependencyFolders = [...]string{
	"node_modules", "bower_components", "jspm_packages", ".pnpm-store", ".yarn", ".venv", "venv", "site-packages", "__pypackages__", ".tox", ".nox",
	"vendor", "Pods", ".bundle", ".gradle", ".m2", ".terraform", ".dart_tool", "elm-stuff", ".conda", ".pixi",
}

// dependencyFolder returns the outermost such folder among the first names of a path, with a slash, or "".
func dependencyFolder(name string) string {
	end := 0
	for part := range strings.SplitSeq(name, "/") {
		if end += len(part) + 1; slices.Contains(dependencyFolders[:], part) {
			return name[:end-1] + "/"
		}
	}
	return ""
}

func isDependencies(dir string) bool { return dependencyFolder(dir) != "" }

// weight is a file's size, and at least its share of the limit on their number.
func (f file) weight() int64 { return max(f.size, maxExtraSize/maxExtraFiles) }

// excess picks folders and files, of those outside the index, until the rest is within the limit.
// Dependencies go first, and then each time the heaviest part, cut as narrowly as it can be.
func excess(files []file, limit int64) (parts []string) {
	files = slices.DeleteFunc(slices.Clone(files), func(f file) bool { return f.tracked && f.group == "" })
	var total int64
	for _, f := range files {
		total += f.weight()
	}
	for _, partOf := range []func(file) string{
		func(f file) string { return dependencyFolder(path.Dir(f.path)) },
		func(f file) string { return cmp.Or(f.group, f.path) },
	} {
		if total <= limit {
			break
		}
		for queue := split(files, partOf); total > limit && len(queue) > 0; {
			heaviest := queue[0]
			gone := heaviest.narrow()
			parts, total, queue = append(parts, gone.name), total-gone.weight, queue[1:]
			if heaviest.weight -= gone.weight; heaviest.weight > 0 {
				heaviest.files = slices.DeleteFunc(heaviest.files, func(f file) bool { return worktree.Within(f.path, gone.name) })
				at, _ := slices.BinarySearchFunc(queue, heaviest, heaviestFirst)
				queue = slices.Insert(queue, at, heaviest)
			}
		}
		gone := covering(parts)
		files = slices.DeleteFunc(files, func(f file) bool { return gone.reason(f.path) != "" })
	}
	return parts
}

// part is a file, or a folder with a slash, and the files that it stands for.
type part struct {
	name   string
	files  []file
	weight int64
}

func heaviestFirst(a, b part) int {
	return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.name, b.name))
}

// split returns the parts that have a name, the heaviest first.
func split(files []file, partOf func(file) string) []part {
	parts := map[string]part{}
	for _, f := range files {
		if name := partOf(f); name != "" {
			parts[name] = part{name, append(parts[name].files, f), parts[name].weight + f.weight()}
		}
	}
	return slices.SortedFunc(maps.Values(parts), heaviestFirst)
}

// narrow goes down from a folder for as long as one thing in it has most of its weight.
func (p part) narrow() part {
	for below := p; strings.HasSuffix(below.name, "/") && !isDependencies(p.name); {
		children := split(below.files, func(f file) string {
			return below.name + strings.SplitAfterN(f.path[len(below.name):], "/", 2)[0]
		})
		if below = children[0]; 2*below.weight <= p.weight {
			break
		}
		if len(children) > 1 {
			p = below
		}
	}
	return p
}
