package worktree

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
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
func (r *Repo) mayConvert(enabled map[string]bool, entries []entry, untracked []string) bool {
	isAttributes := func(name string) bool { return path.Base(name) == attributesFile }
	if enabled["core.autocrlf"] || enabled["core.attributesfile"] || slices.ContainsFunc(untracked, isAttributes) ||
		slices.ContainsFunc(entries, func(e entry) bool { return isAttributes(e.path) }) {
		return true
	}
	sources := []string{filepath.Join(r.commonDir(), "info", "attributes")}
	for _, variable := range r.env {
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

// addConverted marks as changed the files whose bytes may differ from their object's. It examines only
// the entries that the index has gained or changed since the last snapshot.
func (r *Repo) addConverted(ctx context.Context, index []byte, entries []entry, changed map[string]string) error {
	memo, keys := r.readMemo(), entryKeys(index, entries)
	var unknown []int
	for i, entry := range entries {
		if changed[entry.path] != "" || entry.mode != modeFile && entry.mode != modeExecutable {
			continue
		}
		if converted, known := memo.recall(keys[i]); !known {
			unknown = append(unknown, i)
		} else if converted {
			changed[entry.path] = differs
		}
	}
	err := r.examine(ctx, entries, unknown, func(i int, converted bool) {
		if memo.learn(keys[i], converted); converted {
			changed[entries[i].path] = differs
		}
	})
	memo.save()
	return err
}

// examine gives a verdict on the entries at some positions. It relies on this: a filter can do anything,
// and every other conversion changes the size. A file in LFS gets none, since its attribute can go.
func (r *Repo) examine(ctx context.Context, entries []entry, positions []int, verdict func(position int, converted bool)) error {
	var onDisk []int
	var paths, ids []string
	for _, i := range positions {
		if info, err := os.Lstat(r.abs(entries[i].path)); err == nil {
			onDisk, paths = append(onDisk, i), append(paths, entries[i].path)
			ids = append(ids, entries[i].id+" "+strconv.FormatInt(info.Size(), 10))
		}
	}
	if len(onDisk) == 0 {
		return nil
	}
	filters, err := r.filters(ctx, paths)
	if err != nil {
		return err
	}
	sizes, err := r.git(ctx, terminated(ids, "\n"), "cat-file", "--buffer", "--batch-check=%(objectsize) %(rest)")
	if err != nil {
		return err
	}
	for i, line := range slices.Collect(strings.Lines(sizes)) {
		stored, present, _ := strings.Cut(strings.TrimSpace(line), " ")
		if filter := filters[paths[i]]; filter != lfsFilter {
			verdict(onDisk[i], filter != "" || stored != present)
		}
	}
	return nil
}

// filters returns the name of the filter for each of the paths that has one.
func (r *Repo) filters(ctx context.Context, paths []string) (map[string]string, error) {
	fields, err := r.list(ctx, terminated(paths, "\x00"), "check-attr", "-z", "--stdin", "filter")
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
