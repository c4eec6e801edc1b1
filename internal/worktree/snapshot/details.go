package snapshot

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Details is what a snapshot knows beyond its tree.
type Details struct {
	// Ignored lists what git ignored. A folder ends in a slash.
	Ignored []string
	// Untracked lists the held files that git did not track.
	Untracked []string
	// Indexed has the index's object for each file that was edited or deleted.
	Indexed map[string]string
	// Modes has the permissions of files and folders, where they are known and not git's usual ones.
	Modes map[string]fs.FileMode
}

// note records what is known of a file that was read.
func (s *Snapshot) note(one entry, f file) {
	if !f.tracked {
		s.Untracked = append(s.Untracked, f.path)
	} else if s.Indexed[f.path] == one.id {
		delete(s.Indexed, f.path)
	}
	s.noteMode(f.path, f.mode, f.permissions)
}

func (s *Snapshot) noteMode(name, mode string, permissions fs.FileMode) {
	usual := fs.FileMode(0o755)
	if mode == objects.ModeFile {
		usual = 0o644
	}
	if hasPermissions && mode != objects.ModeLink && permissions != usual {
		s.Modes[name] = permissions
	}
}

// NoteModes adds the permissions that git does not know: those of the folders and unchanged files
// for which wanted is true. In a small work tree, it adds them all.
func NoteModes(r *worktree.Repo, s *Snapshot, wanted func(name string) bool) {
	const smallTree = 2000
	seen := map[string]bool{".": true}
	note := func(name, mode string) {
		if info, err := os.Lstat(r.Abs(name)); err == nil {
			s.noteMode(name, mode, info.Mode().Perm())
		}
	}
	for _, f := range s.files {
		if len(s.files) > smallTree && !wanted(f.path) {
			continue
		}
		note(f.path, f.mode)
		for dir := path.Dir(f.path); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			note(dir, objects.ModeFolder)
		}
	}
}

// KeepDetails puts a snapshot's details into the pool, and returns their id. Equal ones are stored once.
func KeepDetails(r *worktree.Repo, s Snapshot) (string, error) {
	// Each line is a letter, a value and a path, which may hold any byte but zero.
	var text []byte
	for _, name := range s.Ignored {
		text = fmt.Appendf(text, "i %s\x00", name)
	}
	for _, name := range s.Untracked {
		text = fmt.Appendf(text, "u %s\x00", name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Indexed)) {
		text = fmt.Appendf(text, "x%s %s\x00", s.Indexed[name], name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Modes)) {
		text = fmt.Appendf(text, "m%o %s\x00", uint32(s.Modes[name]), name)
	}
	id := objects.FormatOf(s.Tree).ID(objects.Blob, text)
	return id, r.Pool.Put(id, objects.Blob, text)
}

// ReadDetails returns what KeepDetails kept.
func ReadDetails(ctx context.Context, r *worktree.Repo, id string) (Details, error) {
	text, err := r.Read(ctx, id)
	d := Details{Indexed: map[string]string{}, Modes: map[string]fs.FileMode{}}
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == 0 }) {
		value, name, _ := strings.Cut(line[1:], " ")
		switch line[0] {
		case 'i':
			d.Ignored = append(d.Ignored, name)
		case 'u':
			d.Untracked = append(d.Untracked, name)
		case 'x':
			d.Indexed[name] = value
		case 'm':
			permissions, _ := strconv.ParseUint(value, 8, 32)
			d.Modes[name] = fs.FileMode(permissions)
		}
	}
	return d, err
}
