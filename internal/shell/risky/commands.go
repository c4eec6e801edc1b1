package risky

import (
	"slices"
	"strings"

	"ckpt/internal/shell"
)

// run judges one command, and the command that it runs in turn.
func (s *scanner) run(words shell.Args) {
	if len(words) == 0 || s.spent() {
		return
	}
	s.nesting++
	defer func() { s.nesting-- }()
	s.matchPatterns(words)
	program, rest := words.Program(), words[1:]
	if s.builtin(program, rest) || s.unwrap(words) || rest.Any("--help --dry-run --dryrun") {
		return
	}
	switch program {
	case "git":
		s.isolated(func() { s.git(rest) })
	case "find", "gfind":
		s.find(rest)
	default:
		before := len(s.risk.Effects) + len(s.aside)
		s.deletion(program, rest)
		s.database(program, rest)
		if migrates(program, rest) {
			s.report("database migration", s.wholeTree(ChangesDatabase))
		}
		if len(s.risk.Effects)+len(s.aside) == before {
			s.guessWrapper(program, rest)
		}
	}
}

// builtin follows what the shell itself does, and reports whether the program was of that kind.
func (s *scanner) builtin(program string, rest shell.Args) bool {
	switch program {
	case "cd", "set-location", "sl", "chdir":
		s.changeDir(rest.AfterOptions(""))
	case "pushd", "push-location":
		s.Pushed = append(slices.Clip(s.Pushed), s.Dir)
		s.changeDir(rest)
	case "popd", "pop-location":
		if last := len(s.Pushed) - 1; last >= 0 {
			s.Dir, s.Pushed = s.Pushed[last], s.Pushed[:last]
		}
	case "eval":
		s.script(strings.Join(rest, " "))
	case "trap":
		s.script(rest.AfterOptions("").First())
	default:
		return false
	}
	return true
}

func (s *scanner) changeDir(operands shell.Args) {
	target := operands.First()
	switch {
	case len(operands) == 0:
		target = "~"
	case target == "-":
		target = s.PreviousDir
	}
	s.PreviousDir = s.Dir
	s.enter(target)
}
