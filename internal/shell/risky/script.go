package risky

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ckpt/internal/shell"
)

func (s *scanner) script(text string) {
	if len(text) > maxBytes || strings.Count(text, "(")+strings.Count(text, "{") > maxBrackets {
		s.reportUnknown(unreadable)
		return
	}
	if file := shell.Parse(strings.ReplaceAll(text, unknown, parsedUnknown), syntax.LangBash, syntax.LangZsh); file != nil {
		if looksLikePowerShell(text, file) {
			s.isolated(func() { s.powerShell(text) })
		}
		s.Walk(file.Stmts, shell.Listed)
		return
	}
	// A shell runs the lines before a syntax error, and PowerShell has a grammar of its own.
	s.isolated(func() { s.powerShell(text) })
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n;&|", r) }) {
		s.run(strings.Fields(part))
	}
}

func (s *scanner) isolated(do func()) {
	outer := s.setting
	s.Subshell(do)
	s.setting = outer
}

// Statement notes what a loop or a pipe gives to a statement.
func (s *scanner) Statement(stmt *syntax.Stmt, at shell.Place) {
	outer := s.setting
	s.repeats = s.repeats || at.Role == shell.Looped
	if at.Role == shell.Right && at.IsPipe() {
		s.input, s.listed = s.output(at.Chain.X), nil
		if call, isCall := at.Chain.X.Cmd.(*syntax.CallExpr); isCall && len(call.Args) > 0 && call.Args[0].Lit() == "find" {
			s.listed = s.listing(s.fields(call.Args[1:]))
		}
	}
	s.Descend(stmt)
	s.setting = outer
}

// Command judges a simple command.
func (s *scanner) Command(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	s.input += s.redirected(redirects)
	s.repeats = s.repeats || slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return expands(word.Parts) })
	words := s.fields(call.Args)
	for _, redirect := range redirects {
		if (redirect.Op == syntax.RdrOut || redirect.Op == syntax.RdrClob) && words.Program() == "git" {
			s.shownOnto(words, s.Value(redirect.Word))
		}
	}
	s.run(words)
}

// shownOnto judges "git show REV:file > file", which is a checkout by another name.
func (s *scanner) shownOnto(words shell.Args, file string) {
	_, shown, isVersion := strings.Cut(words[len(words)-1], ":")
	if isVersion && words.Any("show cat-file") && filepath.Base(shown) == filepath.Base(file) && (s.exists == nil || s.exists(s.resolve(file))) {
		s.report("git show onto its file", s.effect(Overwrites, file))
	}
}

// Rounds has a loop's body judged for each of its words, if they are few.
func (s *scanner) Rounds(words []*syntax.Word) shell.Args {
	const most = 20
	if values := s.fields(words); len(values) > 0 && len(values) <= most {
		return values
	}
	return shell.Args{unknown}
}

// expands reports whether a word has a variable or a substitution in it.
func expands(parts []syntax.WordPart) bool {
	return slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			return expands(part.Parts)
		case *syntax.ParamExp, *syntax.CmdSubst:
			return true
		}
		return false
	})
}
