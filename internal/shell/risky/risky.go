// Package risky finds the shell commands that can destroy work. It only reads: nothing is run,
// blocked or approved. A false alarm costs one snapshot, so doubt counts as risk.
package risky

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"ckpt/internal/shell"
)

// A command past one of these limits is not read, and counts as risky.
const (
	maxBytes    = 256 << 10
	maxBrackets = 10_000 // the parser recurses at each
	maxNesting  = 32     // of wrappers, and of scripts in scripts
	// Variables can multiply a short script.
	maxCommands = 20_000
	maxExpanded = 4 * maxBytes
	unreadable  = "command too large to read"
)

// Shell is where a command is about to run.
type Shell struct {
	Dir, Home string
	// Patterns are the user's regular expressions for more risky commands.
	Patterns []string
	// Exists, if set, reports whether there is a file at a path.
	Exists func(path string) bool
	// PowerShell says that the command is known to be for that shell.
	PowerShell bool
}

// Risk is what a command may destroy.
type Risk struct {
	// Reason names the first risky thing that the command does, such as "git reset --hard".
	Reason  string
	Effects []Effect
}

// Find reports whether a command is risky, why, and where it acts.
func (sh Shell) Find(command string) (Risk, bool) {
	s := scanner{home: sh.Home, exists: sh.Exists, patterns: compile(sh.Patterns)}
	s.Dir, s.Visitor = sh.Dir, &s
	if sh.PowerShell {
		s.powerShell(command)
	} else {
		s.script(command)
	}
	if s.Overflowed {
		s.reportUnknown(unreadable)
	}
	if s.risk.Reason == "" {
		return Risk{}, false
	}
	s.risk.Effects = append(s.risk.Effects, s.aside...)
	return s.risk, true
}

// setting is what surrounds one statement.
type setting struct {
	// input is the text on standard input, as far as the command line tells.
	input string
	// listed is the removal of the files that a find names on standard input, and found of those
	// that the command in hand is given.
	listed, found *Effect
	// repeats says that the command is in a loop or has computed words, so that it may act on more than it seems to.
	repeats, inSubmodules, inPowerShell bool
}

type scanner struct {
	shell.Walker
	setting
	home                        string
	exists                      func(path string) bool
	patterns                    []*regexp.Regexp
	nesting, commands, expanded int
	risk                        Risk
	// aside has what is not risky by itself, but goes with a command that is. So has added with a
	// reset, and stashed with a drop.
	aside, added, stashed []Effect
	dropped, gaveUp       bool
}

func (s *scanner) report(reason string, effects ...Effect) {
	s.risk.Reason, s.risk.Effects = cmp.Or(s.risk.Reason, reason), append(s.risk.Effects, effects...)
}

// reportUnknown is report for a command that may do anything.
func (s *scanner) reportUnknown(reason string) {
	s.report(reason, s.wholeTree(Removes), s.toHead())
}

// enter follows a change of folder.
func (s *scanner) enter(dir string) {
	s.Lost = strings.Contains(dir, unknown) || s.Lost && !filepath.IsAbs(dir)
	s.Dir = s.resolve(dir)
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
	return filepath.Join(s.Dir, path)
}

// spent counts one step of work, and reports whether there have been too many.
func (s *scanner) spent() bool {
	if s.commands++; s.commands <= maxCommands && s.nesting <= maxNesting && s.expanded <= maxExpanded {
		return false
	}
	if !s.gaveUp {
		s.gaveUp = true
		s.reportUnknown(unreadable)
	}
	return true
}
