package session

import (
	"path"
	"slices"
	"strings"

	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
)

const maxFiles = 200

// File is a file that the session changed. State.Files has the latest change last.
type File struct {
	Path    string
	Deleted bool
	// Changes counts its edits; LastEdit is Progress.Edits after the latest.
	Changes, LastEdit int
	// FirstTurn and LastTurn are the turns of its first and latest edit.
	FirstTurn, LastTurn int
	// Reading is that of its name.
	rank.Reading
}

func (f *File) code(c *codec) {
	text(c, &f.Path)
	c.flags(&f.Deleted)
	number(c, &f.Changes, &f.LastEdit, &f.FirstTurn, &f.LastTurn)
	codeReading(&f.Reading, c)
}

// Text returns the file's name as the model reads it. The heading, which is its folder, has a mark that no other has.
func (f *File) Text() rank.Text {
	return rank.Text{Sentence: prose.Sentence{Text: path.Base(f.Path)}, Heading: "/" + path.Base(path.Dir(f.Path)) + path.Ext(f.Path)}
}

func (s *State) applyEdit(e Event) {
	if e.Subject == "" {
		return
	}
	s.Progress.Edits++
	s.outdateChecks()
	s.Turn.step(s.resolve(e.Subject), true)
	file := File{Path: s.Turn.LastStep, FirstTurn: s.Turn.Number}
	if i := slices.IndexFunc(s.Files, func(f File) bool { return f.Path == file.Path }); i >= 0 {
		file = s.Files[i]
		s.Files = slices.Delete(s.Files, i, i+1)
	} else {
		file.Reading = s.reading(file.Text())
	}
	file.Deleted, file.LastEdit, file.LastTurn = e.Deleted, s.Progress.Edits, s.Turn.Number
	file.Changes++
	s.Files = appendBounded(s.Files, file, maxFiles)
}

// resolve returns a new string: the name with forward slashes, and absolute if the session's folder is known.
func (s *State) resolve(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if hasDrive := len(name) > 1 && name[1] == ':'; !hasDrive && !path.IsAbs(name) {
		name = path.Join(strings.ReplaceAll(s.Dir, `\`, "/"), name)
	}
	return strings.Clone(path.Clean(name))
}

// FilesSince counts the distinct files changed since Progress.Edits had the value edits.
func (s *State) FilesSince(edits int) int {
	count := 0
	for _, f := range s.Files {
		if f.LastEdit > edits {
			count++
		}
	}
	return count
}

// appendBounded appends to a list that forgets its oldest entry past the limit.
func appendBounded[T any](entries []T, entry T, limit int) []T {
	if len(entries) >= limit {
		entries = slices.Delete(entries, 0, 1)
	}
	return append(entries, entry)
}
