package risky

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/shell"
)

const (
	recursiveDelete = "recursive delete"
	manyDeleted     = "delete of many files"
)

func (s *scanner) deletion(program string, rest shell.Args) {
	switch {
	case shell.Among(program, "remove-item ri rd rmdir del erase") || program == "rm" && s.inPowerShell:
		s.removeItem(program, rest)
	case shell.Among(program, "rm grm unlink shred"):
		s.remove(rest.Has("-r -R --recursive"), rest.Operands(""))
	case program == "truncate":
		if files := rest.Operands("-s --size -r --reference"); s.repeats || slices.ContainsFunc(files, isPattern) {
			s.report("truncate of many files", s.effect(Overwrites, files...))
		}
	case program == "rimraf":
		s.remove(true, rest.Operands(""))
	case program == "mv":
		if sources := rest.Operands(""); len(sources) > 1 {
			s.move(sources[:len(sources)-1])
		}
	case program == "rsync":
		deletes := func(word string) bool { return strings.HasPrefix(word, "--del") }
		if operands := rest.Operands("-e --exclude --include"); len(operands) > 0 && slices.ContainsFunc(rest, deletes) && !rest.Has("-n") {
			s.report("rsync --delete", s.effect(Overwrites, operands[len(operands)-1]))
		}
	case program == "patch" && rest.Has("-R --reverse"):
		s.report("patch --reverse", s.wholeTree(Reverts))
	case strings.HasPrefix(program, "create-") || shell.Among(program, "degit tiged cookiecutter copier"):
		s.scaffold(append(shell.Args{program}, rest...))
	}
}

// remove judges the deletion of some operands. One of files that are each named is not risky by itself.
func (s *scanner) remove(recursive bool, operands shell.Args) {
	effect := s.effect(Removes, operands...)
	if s.found != nil && slices.Contains(operands, foundFile) {
		s.report(manyDeleted, *s.found)
		effect = s.effect(Removes, slices.DeleteFunc(slices.Clone(operands), func(word string) bool { return word == foundFile })...)
	}
	switch {
	case len(effect.Paths) == 0 && !effect.Anywhere && !recursive:
	case recursive:
		s.report(recursiveDelete, effect)
	case s.repeats || slices.ContainsFunc(operands, isPattern):
		s.report(manyDeleted, effect)
	default:
		s.aside = append(s.aside, effect)
	}
}

// isPattern reports whether an operand can stand for files that it does not name.
func isPattern(operand string) bool { return strings.ContainsAny(operand, "*?[{"+unknown) }

// move notes files that leave their place, since the command may go on to delete them at the new one.
func (s *scanner) move(sources shell.Args) {
	if slices.ContainsFunc(sources, func(source string) bool { return strings.HasSuffix("/"+strings.TrimSuffix(source, "/"), "/.git") }) {
		s.report("move of .git", s.wholeTree(Prunes))
	}
	s.aside = append(s.aside, s.effect(Removes, sources...))
}

// scaffold judges a generator of projects, given by its name and arguments.
func (s *scanner) scaffold(rest shell.Args) {
	if rest.Any("--overwrite --force -f --overwrite-if-exists") || len(rest.Values("--overwrite")) > 0 {
		s.report("project generator", s.effect(Overwrites, cmp.Or(rest.Operands("-t --template").From(1).First(), ".")))
	}
}

// find judges find's actions. Any delete among them is recursive, since find descends.
func (s *scanner) find(rest shell.Args) {
	found := s.listing(rest)
	for ; len(rest) > 0; rest = rest.From(1) {
		switch rest[0] {
		case "-delete":
			s.report("find -delete", *found)
		case "-name", "-iname", "-path", "-regex", "-printf":
			rest = rest[1:]
		case "-exec", "-execdir", "-ok", "-okdir":
			end := slices.IndexFunc(rest, func(word string) bool { return word == ";" || word == "+" })
			if end < 0 {
				end = len(rest)
			}
			s.runOnMany(rest[1:end], "{}", found)
			rest = rest[end:]
		}
	}
}

// listing returns the removal of all that find may find, given its arguments.
func (s *scanner) listing(rest shell.Args) *Effect {
	for shell.Among(rest.First(), "-H -L -P") {
		rest = rest[1:]
	}
	roots := rest
	if end := slices.IndexFunc(rest, func(word string) bool { return shell.IsOption(word) || word == "(" || word == "!" }); end >= 0 {
		roots = rest[:end]
	}
	if len(roots) == 0 {
		roots = shell.Args{"."}
	}
	effect := s.effect(Removes, roots...)
	effect.Unsure = true
	// The names narrow the search only if each of its alternatives has one, and none is negated.
	named := false
	for i, word := range rest {
		switch {
		case shell.Among(word, "-name -iname") && !rest[max(i-1, 0):i].Any("! -not") && (rest.From(i+2).First() != "-prune" || rest.From(i+3).First() != "-o"):
			effect.Names, named = append(effect.Names, rest.From(i+1).First()), true
		case shell.Among(word, "-o -or") && !named, word == "(" && rest[max(i-1, 0):i].Any("! -not"), strings.Contains(word, unknown):
			effect.Names = nil
			return &effect
		case shell.Among(word, "-o -or"):
			named = false
		}
	}
	if !named {
		effect.Names = nil
	}
	return &effect
}

// foundFile stands for each of the files that a command is given from elsewhere.
const foundFile = unknown + "found"

// runOnMany judges a command that is given files in place of a mark, or after its words. If it is known
// which files those may be, found is their removal.
func (s *scanner) runOnMany(words shell.Args, mark string, found *Effect) {
	words = slices.Clone(words)
	marked := false
	for i, word := range words {
		if strings.Contains(word, mark) {
			words[i], marked = strings.ReplaceAll(word, mark, foundFile), true
		}
	}
	if !marked {
		words = append(words, foundFile)
	}
	s.isolated(func() {
		s.repeats, s.found = true, found
		s.run(words)
	})
}
