// Package risky finds the shell commands that can destroy work. It only reads: nothing is run,
// blocked or approved. A false alarm costs one snapshot, so doubt counts as risk.
package risky

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A command past one of these limits is not read, and counts as risky.
const (
	maxBytes    = 256 << 10
	maxBrackets = 10_000 // the parser recurses at each
	maxNesting  = 32     // of wrappers, and of scripts in scripts
	// Variables can multiply a short script.
	maxCommands  = 20_000
	maxVariables = 500
	maxExpanded  = 4 * maxBytes
	unreadable   = "command too large to read"
)

// Shell is where a command is about to run.
type Shell struct {
	Dir, Home string
	// Patterns are the user's regular expressions for more risky commands.
	Patterns []string
	// Exists, if set, reports whether there is a file at a path.
	Exists func(path string) bool
}

// Risk is what a command may destroy.
type Risk struct {
	// Reason names the first risky thing that the command does, such as "git reset --hard".
	Reason string
	// Paths are the folders in which its risky parts run and the paths that they delete.
	Paths []string
}

// Find reports whether a command is risky, why, and where it acts.
func (sh Shell) Find(command string) (Risk, bool) {
	s := scanner{home: sh.Home, exists: sh.Exists, patterns: compile(sh.Patterns), scope: scope{dir: sh.Dir}}
	s.script(command)
	return s.risk, s.risk.Reason != ""
}

// scope is what a subshell inherits and cannot change for its parent.
type scope struct {
	dir, previousDir string
	pushed           []string
	variables        map[string]string
	// input is the text on standard input, as far as the command line tells.
	input string
}

type scanner struct {
	scope
	home                        string
	exists                      func(path string) bool
	patterns                    []*regexp.Regexp
	nesting, commands, expanded int
	risk                        Risk
}

func (s *scanner) report(reason string, paths ...string) {
	if s.risk.Reason == "" {
		s.risk.Reason = reason
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	const mostPaths = 64
	for _, path := range paths {
		if path = s.resolve(path); len(s.risk.Paths) < mostPaths && !slices.Contains(s.risk.Paths, path) {
			s.risk.Paths = append(s.risk.Paths, path)
		}
	}
}

// resolve makes a path absolute, as far as it is known.
func (s *scanner) resolve(path string) string {
	if known, _, cut := strings.Cut(path, unknown); cut {
		path, _ = filepath.Split(known)
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(s.home, path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.dir, path)
}

// spent counts one step of work, and reports whether there have been too many.
func (s *scanner) spent() bool {
	if s.commands++; s.commands <= maxCommands && s.nesting <= maxNesting && s.expanded <= maxExpanded {
		return false
	}
	s.report(unreadable)
	return true
}
