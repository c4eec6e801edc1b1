package shellrun

import "strings"

// OnlyShows reports whether a shell command does nothing but print, list or search files. In doubt it says no.
func OnlyShows(command string) bool { return runsOnly(command, shows) }

func shows(program, arguments string) bool {
	switch program {
	case "", "cd", "pwd", "true", "cat", "nl", "sed", "head", "wc", "sort", "ls", "tree", "find", "rg", "grep":
		// A log may be how a check that ran earlier reports its result.
		return !strings.Contains(arguments, ".log")
	case "git":
		subcommand, _, _ := strings.Cut(arguments, " ")
		return subcommand == "diff" || subcommand == "show" || subcommand == "grep" || subcommand == "ls-files"
	}
	return false
}

// startsNothing reports whether a simple command is a lookup that runs no other program.
func startsNothing(program, arguments string) bool {
	return isLookup(program) && program != "xargs" &&
		(program != "find" || !strings.Contains(arguments, "-exec") && !strings.Contains(arguments, "-delete"))
}

// NamesFiles reports whether Parse may find Writes in a command line. It is a glance: in doubt it says yes.
func NamesFiles(command string) bool {
	for rest, found := command, true; found; {
		if _, rest, found = strings.Cut(rest, ">"); found && !strings.HasPrefix(rest, "&") && !strings.HasPrefix(strings.TrimLeft(rest, " "), "/dev/null") {
			return true
		}
	}
	editor := false
	for word := range strings.FieldsFuncSeq(command, endsWord) {
		switch word {
		case "rm", "mv", "cp", "tee", "touch", "truncate", "unlink", "inplace":
			return true
		case "sed", "gsed", "perl", "ruby":
			editor = true
		default:
			if editor && isInPlace(word) {
				return true
			}
		}
	}
	return false
}

func endsWord(r rune) bool {
	return r <= ' ' || r == ';' || r == '&' || r == '|' || r == '(' || r == '/' || r == '\'' || r == '"'
}

// runsOnly reports whether accept takes every simple command of a command line. It is a glance, many
// times cheaper than the parser, and says no to a substitution or to a quote that never closes.
func runsOnly(command string, accept func(program, arguments string) bool) bool {
	accepted := func(simple string) bool {
		program, arguments, _ := strings.Cut(strings.TrimSpace(simple), " ")
		return accept(program, arguments)
	}
	start, quote := 0, byte(0)
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote != '\'' && (c == '`' || strings.HasPrefix(command[i:], "$(")):
			return false
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == ';' || c == '|' || c == '\n' || c == '&' && !strings.HasSuffix(command[:i], ">"):
			if !accepted(command[start:i]) {
				return false
			}
			start = i + 1
		}
	}
	return quote == 0 && accepted(command[start:])
}
