package follow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/sys/textfile"
)

const (
	// MaxSize is the largest file that is followed.
	MaxSize = 2 << 20
	// maxFiles is how many files, the most recently changed, have their entries remembered.
	maxFiles = 24
	// maxReported is how many of a file's entries can be retracted.
	maxReported = 400
)

// State is what a session knows of the project's files. It holds hashes, and none of their text.
type State struct {
	Files map[string]*file `json:"files,omitempty"`
	// Overflow holds the paths of the files beyond maxFiles. When one changes, there is no telling
	// which part is new, so it starts from what it then holds.
	Overflow hashes `json:"dormant,omitempty"`
}

type file struct {
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
	Entries  hashes `json:"entries,omitempty"`
	// Reported lists the entries that were reported, each as its key followed by one id to retract.
	Reported hashes `json:"taken,omitempty"`
	// Current is set while the last change of the file is one that this session has read.
	Current bool `json:"gave,omitempty"`
	// Hidden is set for an empty file and for ckpt's own export: no brief points to those.
	Hidden bool `json:"mute,omitempty"`
	// Unknown is set if the content is unknown, because the file could not be read.
	Unknown bool `json:"unread,omitempty"`
}

// Change is what is new in one file.
type Change struct {
	// Path is relative to the tree, with forward slashes.
	Path     string
	Kind     Kind
	Modified time.Time
	Items    []checkpoint.Item
	Tasks    []checkpoint.Task
	// Retracted lists the ids of the items, and of the titles of the tasks, that were reported earlier
	// and that the file no longer holds in that form. Apply it first: a ticked box is in both lists.
	Retracted []string
	// Phases lists the tracker's phases that this change completed.
	Phases []string
	// Exported is set for an export that someone edited, which may repeat what ckpt itself wrote.
	Exported bool

	before file
}

// Baseline starts a session: all that the files hold now is merely there.
// It needs the same cleaning step as Scan, or a line with a secret would later seem new.
func Baseline(tree string, g config.Globs, clean func(string) string) State {
	var s State
	_ = s.Skip(tree, g, clean) // An unreadable file is reported when it changes.
	return s
}

// Skip advances s and declines every change.
func (s *State) Skip(tree string, g config.Globs, clean func(string) string) error {
	changes, err := s.Scan(tree, g, clean)
	for _, change := range changes {
		s.Decline(change)
	}
	return err
}

// Scan returns what changed since the last call, oldest file first, and advances s. While nothing
// changes it opens no file. An error concerns single files and is given once; the changes hold.
func (s *State) Scan(tree string, g config.Globs, clean func(string) string) ([]Change, error) {
	matches := list(tree, g)
	previous, overflow := s.Files, s.Overflow
	s.Files, s.Overflow = make(map[string]*file, len(previous)), nil
	var changes []Change
	var errs []error
	for i, m := range matches {
		f := previous[m.name]
		if i >= maxFiles && m.kind == Thoughts || i >= 2*maxFiles {
			s.Overflow = s.Overflow.with(hashOf(m.name))
			continue
		}
		if f == nil {
			f = &file{Size: -1, Unknown: overflow.set()[hashOf(m.name)]}
		}
		if f.Size != m.Size() || f.Modified != m.ModTime().UnixNano() {
			change, next, err := f.read(tree, m, clean)
			if f, errs = next, append(errs, err); len(change.Items)+len(change.Tasks)+len(change.Retracted) > 0 {
				changes = append(changes, change)
			}
		}
		s.Files[m.name] = f
	}
	s.keepMissing(previous)
	slices.Reverse(changes)
	return changes, errors.Join(errs...)
}

// keepMissing remembers files that are gone. An editor's save or a change of branch removes a file
// for a while, and its text is not new when it returns.
func (s *State) keepMissing(previous map[string]*file) {
	for _, name := range slices.Sorted(maps.Keys(previous)) {
		if s.Files[name] == nil && len(s.Files) < maxFiles {
			gone := *previous[name]
			gone.Size, gone.Hidden = -1, true
			s.Files[name] = &gone
		}
	}
}

// Decline says that a change was another session's work: it stays seen, but was not taken.
func (s *State) Decline(change Change) {
	if f := s.Files[change.Path]; f != nil {
		f.Reported, f.Current = change.before.Reported, false
	}
}

// Postpone makes the next Scan report a change again.
func (s *State) Postpone(change Change) { s.Files[change.Path] = &change.before }

// Unread returns the files that are there but whose last change this session has not read, the newest first.
func (s *State) Unread() []string {
	var names []string
	for name, f := range s.Files {
		if !f.Current && !f.Hidden {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Files[b].Modified, s.Files[a].Modified), cmp.Compare(a, b))
	})
	return names
}

// read returns the change and the file's next state. It leaves f alone, so that a copy of a State
// does not move with the original.
func (f *file) read(tree string, m match, clean func(string) string) (Change, *file, error) {
	next := *f
	next.Size, next.Modified = m.Size(), m.ModTime().UnixNano()
	change := Change{Path: m.name, Kind: m.kind, Modified: m.ModTime(), before: *f}
	data, err := textfile.ReadInside(tree, m.name, MaxSize)
	var text string
	if err == nil {
		text, err = textfile.Decode(data)
	}
	if err != nil {
		next.Unknown, next.Hidden = true, m.Size() <= MaxSize
		return change, &next, fmt.Errorf("read %s: %w", m.name, err)
	}
	if next.Hidden = strings.TrimSpace(text) == ""; next.Hidden {
		return change, &next, nil // A save in place empties the file first.
	}
	parse := noteEntries
	if m.kind == Tracker {
		parse = trackerEntries
	}
	entries := parse(m.name, clean(text))
	next.Entries, next.Unknown = nil, false
	for _, e := range entries {
		next.Entries = next.Entries.with(e.key)
	}
	state := stamp.Check(text)
	if next.Hidden = state == stamp.Intact; !next.Hidden && !f.Unknown {
		change.Exported = state == stamp.Edited
		next.diff(&change, entries, f.Entries.set())
	}
	return change, &next, nil
}
