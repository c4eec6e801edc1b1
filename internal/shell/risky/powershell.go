package risky

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ckpt/internal/shell"
)

// looksLikePowerShell finds, in what also reads as a POSIX script, a cmdlet or a Windows path outside quotes.
// Most clients do not say which shell they use.
func looksLikePowerShell(text string, file *syntax.File) (found bool) {
	if !strings.Contains(text, `\`) && !strings.Contains(strings.ToLower(text), "item") {
		return false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.CallExpr); isCall {
			for i, word := range call.Args {
				plain := strings.ToLower(word.Lit())
				found = found || i == 0 && shell.Among(plain, "remove-item get-childitem get-item") ||
					strings.Index(plain, `:\`) == 1 || strings.HasPrefix(strings.TrimLeft(plain, "."), `\`) && plain[0] == '.' ||
					i == 1 && strings.HasSuffix(plain, `\;`)
			}
		}
		return !found
	})
	return found
}

// powerShell judges a script of PowerShell or cmd.
func (s *scanner) powerShell(text string) {
	outer := s.inPowerShell
	s.inPowerShell = true
	for text != "" {
		text = s.statements(text)
	}
	s.inPowerShell = outer
}

// statements judges up to a closing bracket, and returns what follows that.
func (s *scanner) statements(text string) (rest string) {
	var words shell.Args
	repeats, found := s.repeats, s.found
	end := func(pipes bool) {
		s.statementOf(words)
		if pipes && shell.Among(words.Program(), "get-childitem gci ls dir get-item gi") {
			s.found = s.items(words[1:], ".")
		}
		if words, s.repeats = nil, pipes || repeats; !pipes {
			s.found = found
		}
	}
	defer end(false)
	for text != "" && !s.spent() {
		switch c := text[0]; {
		case c == ')' || c == '}':
			return text[1:]
		case c == '(' || c == '{':
			s.nesting++
			s.repeats = s.repeats || shell.Among(words.Program(), "foreach for while do")
			text, words = s.statements(text[1:]), append(words, unknown)
			s.nesting--
		case c == '#':
			text = text[strings.IndexByte(text+"\n", '\n'):]
		case strings.HasPrefix(text, "||"):
			text = text[2:]
			end(false)
		case strings.IndexByte(";\n&|", c) >= 0:
			text = text[1:]
			end(c == '|')
		case strings.HasPrefix(text, "`\n"), strings.HasPrefix(text, "`\r"):
			text = strings.TrimLeft(text[1:], "\r\n")
		case strings.IndexByte(" \t\r,", c) >= 0:
			text = text[1:]
		default:
			var word string
			word, text = s.powerShellWord(text)
			words = append(words, word)
		}
	}
	return ""
}

func (s *scanner) statementOf(words shell.Args) {
	if words.From(1).First() == "=" {
		words = words[2:]
	}
	if shell.Among(words.Program(), "iex invoke-expression") {
		s.nesting++
		s.powerShell(strings.Join(words[1:], " "))
		s.nesting--
		return
	}
	s.run(words)
}

// powerShellWord reads one word. Of one with a variable, only what comes before that is known.
func (s *scanner) powerShellWord(text string) (word, rest string) {
	if len(text) > 1 && text[0] == '@' && (text[1] == '\'' || text[1] == '"') {
		word, rest, _ = strings.Cut(text[2:], "\n"+text[1:2]+"@")
		return word, rest
	}
	var value strings.Builder
	quote, i := byte(0), 0
	for ; i < len(text) && (quote != 0 || strings.IndexByte(" \t\r\n,;&|(){}", text[i]) < 0); i++ {
		switch c := text[i]; {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '`' && quote != '\'' && i+1 < len(text):
			i++
			value.WriteByte(text[i])
		case c == '$' && quote != '\'':
			value.WriteString(unknown)
		case c == '\\':
			value.WriteByte('/')
		default:
			value.WriteByte(c)
		}
	}
	if word = value.String(); s.found != nil && strings.HasPrefix(word, unknown+"_") {
		word = foundFile
	}
	return word, text[i:]
}

// parameter reports whether a word is a parameter, which may be cut short to some letters.
func parameter(word, name string, least int) bool {
	word, _, _ = strings.Cut(strings.ToLower(word), ":")
	return len(word) > least && strings.HasPrefix(name, word)
}

// itemArguments returns the paths that a cmdlet is given, and the patterns that narrow them.
func itemArguments(rest shell.Args) (paths, names shell.Args) {
	valued := ""
	for _, word := range rest {
		switch {
		case parameter(word, "-filter", 3), parameter(word, "-include", 1):
			valued = "names"
		case parameter(word, "-exclude", 2), parameter(word, "-erroraction", 2), parameter(word, "-ea", 2), parameter(word, "-depth", 3):
			valued = "other"
		case shell.IsOption(word), len(word) == 2 && word[0] == '/', strings.Contains(word, ">"):
			valued = ""
		case valued == "names":
			names = append(names, word)
		case valued == "":
			paths = append(paths, word)
		default:
			valued = ""
		}
	}
	return paths, names
}

func recurses(rest shell.Args) bool {
	return slices.ContainsFunc(rest, func(word string) bool {
		return parameter(word, "-recurse", 1) || shell.Among(strings.ToLower(word), "/s -rf -fr")
	})
}

// items returns the removal of what a cmdlet names, or else of a folder.
func (s *scanner) items(rest shell.Args, otherwise string) *Effect {
	paths, names := itemArguments(rest)
	if len(paths) == 0 {
		paths = shell.Args{otherwise}
	}
	// With -Recurse, a pattern is looked for in every folder below its own.
	for i, name := range paths {
		if dir, last := path.Split(name); recurses(rest) && strings.Contains(last, "*") {
			paths[i], names = cmp.Or(dir, "."), append(names, last)
		} else if len(paths) > 1 {
			names = append(names, "*")
		}
	}
	effect := s.effect(Removes, paths...)
	effect.Names, effect.Unsure = names, true
	return &effect
}

// removeItem judges PowerShell's Remove-Item and cmd's del and rd.
func (s *scanner) removeItem(program string, rest shell.Args) {
	paths, names := itemArguments(rest)
	switch {
	case slices.ContainsFunc(rest, func(word string) bool { return parameter(word, "-whatif", 2) }):
	case program == "rmdir" && !s.inPowerShell && !recurses(rest): // which removes only empty folders
	case len(paths) == 0 && s.repeats:
		s.remove(recurses(rest), shell.Args{foundFile})
	case len(names) > 0, recurses(rest) && strings.Contains(strings.Join(paths, ""), "*"):
		s.report(manyDeleted, *s.items(rest, "."))
	default:
		s.remove(recurses(rest), paths)
	}
}
