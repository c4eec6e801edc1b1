package snapshot

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Git may store other bytes than a file holds: it converts line ends and encodings, and runs
// filters. Such a file looks unchanged, yet the index's object would not bring it back.

const (
	attributesFile = ".gitattributes"
	// lfsFilter is the one filter whose objects are kept as they are: its files are large, and
	// it gives back the same bytes.
	lfsFilter = "lfs"
)

// mayConvert reports whether any setting or attributes file could ask for a conversion.
func mayConvert(r *worktree.Repo, s settings, entries []entry, untracked []string) bool {
	isAttributes := func(name string) bool { return path.Base(name) == attributesFile }
	if s.converts || slices.ContainsFunc(untracked, isAttributes) ||
		slices.ContainsFunc(entries, func(e entry) bool { return isAttributes(e.path) }) {
		return true
	}
	sources := []string{filepath.Join(r.CommonDir(), "info", "attributes")}
	for _, variable := range r.Env {
		switch name, dir, _ := strings.Cut(variable, "="); name {
		case "HOME":
			sources = append(sources, filepath.Join(dir, ".config", "git", "attributes"))
		case "XDG_CONFIG_HOME":
			sources = append(sources, filepath.Join(dir, "git", "attributes"))
		}
	}
	return slices.ContainsFunc(sources, func(source string) bool {
		info, err := os.Stat(source)
		return err == nil && info.Size() > 0
	})
}

// findConverted adds to converted the unchanged files whose bytes may differ from their object's. It
// examines only the entries that the index has gained or changed since the last snapshot.
func findConverted(ctx context.Context, r *worktree.Repo, entries []entry, changed map[string]bool, converted map[string]string) error {
	index, _ := os.ReadFile(filepath.Join(r.GitDir, "index")) // There is none before the first file is added.
	memo, keys := readMemo(r), entryKeys(index, entries)
	var unknown []int
	for i, entry := range entries {
		if changed[entry.path] || entry.mode != objects.ModeFile && entry.mode != objects.ModeExecutable {
			continue
		}
		if differs, known := memo.recall(keys[i]); !known {
			unknown = append(unknown, i)
		} else if differs {
			converted[entry.path] = entry.id
		}
	}
	inLFS, err := examine(ctx, r, entries, unknown, func(i int, differs bool) {
		if memo.learn(keys[i], differs); differs {
			converted[entries[i].path] = entries[i].id
		}
	})
	if memo.save(); err != nil || len(inLFS) == 0 {
		return err
	}
	// LFS may drop the content of a file that is in no commit.
	staged, err := r.List(ctx, "", "diff", "--cached", "-z", "--name-only", "--no-renames")
	for _, name := range staged {
		if id, found := inLFS[name]; found {
			converted[name] = id
		}
	}
	return err
}

// examine gives a verdict on the entries at some positions. It relies on this: a filter can do anything,
// and every other conversion changes the size. A file in LFS gets none, since its attribute can go: it
// is returned with its object.
func examine(ctx context.Context, r *worktree.Repo, entries []entry, positions []int, verdict func(position int, differs bool)) (map[string]string, error) {
	var onDisk []int
	var paths, ids []string
	var present []int64
	for _, i := range positions {
		if info, err := os.Lstat(r.Abs(entries[i].path)); err == nil {
			onDisk, paths, ids, present = append(onDisk, i), append(paths, entries[i].path), append(ids, entries[i].id), append(present, info.Size())
		}
	}
	filters, err := filters(ctx, r, paths)
	if err != nil {
		return nil, err
	}
	stored, err := r.Sizes(ctx, ids)
	if err != nil {
		return nil, err
	}
	inLFS := map[string]string{}
	for i, size := range stored {
		if filter := filters[paths[i]]; filter == lfsFilter {
			inLFS[paths[i]] = ids[i]
		} else {
			verdict(onDisk[i], filter != "" || size != present[i])
		}
	}
	return inLFS, nil
}

// filters returns the name of the filter for each of the paths that has one.
func filters(ctx context.Context, r *worktree.Repo, paths []string) (map[string]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	fields, err := r.List(ctx, worktree.Terminated(paths, "\x00"), "check-attr", "-z", "--stdin", "filter")
	if err != nil {
		return nil, err
	}
	filters := map[string]string{}
	for answer := range slices.Chunk(fields, 3) {
		if name := answer[2]; name != "unspecified" && name != "unset" {
			filters[answer[0]] = name
		}
	}
	return filters, nil
}
