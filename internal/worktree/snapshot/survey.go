package snapshot

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

const hasPermissions = runtime.GOOS != "windows"

// entry is a line of an index.
type entry struct {
	// tag is S for skip-worktree, and in lower case for assume-unchanged.
	tag            byte
	mode, id, path string
}

// file is something on disk that a snapshot has to read.
type file struct {
	path, mode  string
	permissions fs.FileMode
	size        int64
	tracked     bool
	// group is the nested repository or the wholly untracked folder that holds the file, if any.
	group string
}

// survey is how the disk differs from the index.
type survey struct {
	settings
	// clean has the entries that match the disk, and files all else that is there.
	clean []entry
	files []file
	// stale has the index's object for each path that git finds changed, and converted for each
	// that it finds unchanged although the bytes differ.
	stale, converted map[string]string
	// folders are those outside the index, and nested those of them that are repositories.
	ignored, folders, nested []string
	leftOut                  []checkpoint.LeftOut
}

func (s *survey) leave(name, reason string) {
	s.leftOut = append(s.leftOut, checkpoint.LeftOut{Path: name, Reason: reason})
}

// settings is what a survey needs of git's configuration.
type settings struct {
	format objects.Format
	// converts says that a setting may ask for conversions.
	converts, sparse bool
	// executables says that the disk can be trusted about which files are.
	executables bool
}

func readSettings(ctx context.Context, r *worktree.Repo) (settings, error) {
	lines, err := r.List(ctx, "", "config", "-z", "--get-regexp",
		`^(core\.(autocrlf|attributesfile|sparsecheckout|filemode)|extensions\.objectformat)$`)
	s := settings{format: objects.SHA1}
	enabled := map[string]bool{"core.filemode": hasPermissions}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, "\n")
		enabled[name] = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
		if line == "extensions.objectformat\nsha256" {
			s.format = objects.SHA256
		}
	}
	s.converts, s.sparse = enabled["core.autocrlf"] || enabled["core.attributesfile"], enabled["core.sparsecheckout"]
	s.executables = enabled["core.filemode"]
	return s, worktree.UnlessNoMatch(err)
}

func takeSurvey(ctx context.Context, r *worktree.Repo) (*survey, error) {
	var (
		found               = &survey{stale: map[string]string{}, converted: map[string]string{}}
		tasks               sync.WaitGroup
		changed             []string
		diffErr, settingErr error
	)
	before := indexVersion(r)
	tasks.Go(func() {
		changed, diffErr = r.List(ctx, "", "diff-files", "-z", "--name-only", "--no-renames", "--ignore-submodules=all")
	})
	tasks.Go(func() { found.settings, settingErr = readSettings(ctx, r) })
	entries, others, err := listFiles(ctx, r)
	tasks.Wait()
	if err = cmp.Or(err, diffErr, settingErr); err != nil {
		return nil, err
	}
	suspect := setOf(changed)
	// Git takes a file that it cannot reach for unchanged, as behind a link that leads to itself.
	for _, name := range others {
		at, _ := slices.BinarySearchFunc(entries, entry{path: name + "/"}, byPath)
		for ; at < len(entries) && worktree.Within(entries[at].path, name); at++ {
			suspect[entries[at].path] = true
		}
	}
	if mayConvert(r, found.settings, entries, others) {
		if err := findConverted(ctx, r, entries, suspect, found.converted); err != nil {
			return nil, err
		}
	}
	if before != indexVersion(r) {
		return nil, errUnsteady
	}
	w := walker{Repo: r, found: found, parents: folders{root: r.Tree}}
	found.clean = entries[:0]
	for _, e := range entries {
		_, converted := found.converted[e.path]
		if !converted && !suspect[e.path] && !w.hidesEdits(e) {
			found.clean = append(found.clean, e)
			continue
		}
		if !converted && e.mode != objects.ModeSubmodule {
			found.stale[e.path] = e.id
		}
		w.lookAtTracked(e)
	}
	return found, w.lookAtOthers(ctx, others)
}

// indexVersion changes whenever git writes the index.
func indexVersion(r *worktree.Repo) [2]int64 {
	info, err := os.Stat(filepath.Join(r.GitDir, "index"))
	if err != nil {
		return [2]int64{}
	}
	return [2]int64{info.ModTime().UnixNano(), info.Size()}
}

// listFiles returns the index, with one entry for a file in conflict, and all else that lies in its
// folders, ignored or not.
func listFiles(ctx context.Context, r *worktree.Repo) (entries []entry, others []string, err error) {
	lines, err := r.List(ctx, "", "ls-files", "-z", "-v", "--stage", "--others", "--directory")
	if err != nil {
		return nil, nil, err
	}
	entries = make([]entry, 0, len(lines))
	for _, line := range lines {
		if name, isOther := strings.CutPrefix(line, "? "); isOther {
			others = append(others, name)
			continue
		}
		// "H 100644 <id> 0\t<path>"
		head, name, _ := strings.Cut(line, "\t")
		entries = append(entries, entry{tag: head[0], mode: head[2:8], id: head[9 : len(head)-2], path: name})
	}
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.path == b.path }), others, nil
}

// modeOf returns git's mode for a file, or "" for a folder, a pipe or a device.
func modeOf(info fs.FileInfo) string {
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		return objects.ModeLink
	case !mode.IsRegular():
		return ""
	case mode&0o100 != 0:
		return objects.ModeExecutable
	}
	return objects.ModeFile
}
