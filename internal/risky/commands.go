package risky

import (
	"slices"
	"strings"
)

// run judges one command, and the command that it runs in turn.
func (s *scanner) run(words args) {
	if len(words) == 0 || s.spent() {
		return
	}
	s.nesting++
	defer func() { s.nesting-- }()
	s.matchPatterns(words)
	program, rest := words.program(), words[1:]
	if s.builtin(program, rest) || s.unwrap(program, rest) || rest.any("--help --dry-run --dryrun") {
		return
	}
	switch program {
	case "git":
		s.isolated(func() { s.git(rest) })
	case "find", "gfind":
		s.find(rest)
	default:
		s.deletion(program, rest)
		s.database(program, rest)
		if migrates(program, rest) {
			s.report("database migration")
		}
	}
}

// builtin follows what the shell itself does, and reports whether the program was of that kind.
func (s *scanner) builtin(program string, rest args) bool {
	switch program {
	case "cd", "set-location":
		s.changeDir(rest.afterOptions(""))
	case "pushd":
		s.pushed = append(slices.Clip(s.pushed), s.dir)
		s.changeDir(rest)
	case "popd":
		if last := len(s.pushed) - 1; last >= 0 {
			s.dir, s.pushed = s.pushed[last], s.pushed[:last]
		}
	case "eval":
		s.script(strings.Join(rest, " "))
	case "trap":
		s.script(rest.afterOptions("").first())
	default:
		return false
	}
	return true
}

func (s *scanner) changeDir(operands args) {
	target := operands.first()
	switch {
	case len(operands) == 0:
		target = "~"
	case target == "-":
		target = s.previousDir
	}
	s.dir, s.previousDir = s.resolve(target), s.dir
}
