// Package shellrun reads what a finished shell command did: checks, commits and pushes.
package shellrun

import (
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxScriptBytes bounds parsing. Of a longer script only the first line is read.
const maxScriptBytes = 16 << 10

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
	// Masked says that a lookup ran last, so the exit status is not that of any step.
	Masked bool

	source string
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Parse reads a command line. One that is not in the shell's language is read as plain words.
func Parse(command string) Script {
	s := Script{source: command}
	// This spares the parser most commands.
	if runsOnly(command, func(program, _ string) bool { return isLookup(program) }) {
		return s
	}
	if len(command) <= maxScriptBytes && strings.ContainsAny(command, "|&;<>\n('\"") {
		parser := parsers.Get().(*syntax.Parser)
		defer parsers.Put(parser)
		if file, err := parser.Parse(strings.NewReader(command), ""); err == nil {
			syntax.Walk(file, s.visit)
			return s
		}
	}
	line, _, _ := strings.Cut(command[:min(len(command), maxScriptBytes)], "\n")
	s.add(strings.Fields(line))
	return s
}

func (s *Script) visit(node syntax.Node) bool {
	call, ok := node.(*syntax.CallExpr)
	if !ok {
		return true
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = s.spelling(word)
	}
	s.add(words)
	return false
}

func (s *Script) spelling(word *syntax.Word) string {
	end := min(int(word.End().Offset()), len(s.source))
	return s.source[min(int(word.Pos().Offset()), end):end]
}

func (s *Script) add(words []string) {
	if words = unwrap(words); len(words) == 0 {
		return
	}
	if inner, ok := shellScript(words); ok && len(inner) < len(s.source) {
		script := Parse(inner)
		s.Steps, s.Masked = append(s.Steps, script.Steps...), script.Masked
		return
	}
	kind := classify(path.Base(words[0]), words[1:])
	if s.Masked = kind == Lookup; !s.Masked {
		s.Steps = append(s.Steps, Step{kind, words})
	}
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
