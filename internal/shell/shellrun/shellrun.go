// Package shellrun reads what a finished shell command did: checks, commits, pushes and changes to files.
package shellrun

import (
	"slices"
	"strings"
)

// Kind is the purpose of a command.
type Kind uint8

// The kinds. The last three are checks.
const (
	// Lookup only reads, and its failure means no more than "not found".
	Lookup Kind = iota
	Other
	Commit
	Push
	Build
	Lint
	Test
)

// IsCheck reports whether the command says if the code is sound.
func (k Kind) IsCheck() bool { return k >= Build }

// Step is one simple command of a script, without wrappers such as env and timeout.
type Step struct {
	Kind  Kind
	Words []string
	// Dir is where cd had led, from where the command line started. It is empty if that is not known.
	Dir string
	// Background marks a step that was started with "&", and Stashed one that ran with the work put aside.
	Background, Stashed bool

	witnesses []witness
	filter    filter
}

// Line returns the step as one would type it.
func (s Step) Line() string {
	if s.Kind == Commit {
		return "git commit"
	}
	return strings.Join(s.Words, " ")
}

// Script is what a command line does.
type Script struct {
	// Steps leaves out the lookups.
	Steps []Step
	// Writes lists the files that the command line changes by name.
	Writes []Write
	// MayWrite says that it may have changed source files that Writes does not name.
	MayWrite bool
	// Writer is the first command that may have.
	Writer string
}

// Parse reads a command line. One that is not in the shell's language is read as plain words.
func Parse(command string) Script {
	// This spares the parser most commands.
	if runsOnly(command, startsNothing) && !NamesFiles(command) {
		return Script{}
	}
	var script Script
	r := reader{script: &script, setting: setting{witnesses: []witness{{kind: exitStatus, blames: true}}}}
	r.Visitor = &r
	r.read(command)
	script.orderWrites()
	return script
}

// Excludes reports whether an option of the step leaves some tests out, which may be those that fail.
func (s Step) Excludes() bool {
	return slices.ContainsFunc(s.Words[1:], func(word string) bool {
		return strings.HasPrefix(word, "-") && contains(strings.ToLower(word), "ignore", "exclude", "skip", "deselect")
	})
}

// Targets returns the arguments that narrow a check to some files or tests.
func (s Step) Targets() []string {
	var targets []string
	for _, word := range s.Words[1:] {
		word = strings.TrimSuffix(strings.TrimPrefix(strings.Trim(word, `"'`), "./"), "...")
		if len(word) > 1 && word[0] != '-' && (strings.ContainsAny(word, "/._ ") || word != strings.ToLower(word)) {
			targets = append(targets, strings.TrimSuffix(word, "/"))
		}
	}
	return targets
}
