package risky

import (
	"maps"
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
	for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		if file, err := syntax.NewParser(syntax.Variant(dialect)).Parse(strings.NewReader(text), ""); err == nil {
			if looksLikePowerShell(text, file) {
				s.isolated(func() { s.powerShell(text) })
			}
			s.walk(file)
			return
		}
	}
	// A shell runs the lines before a syntax error, and PowerShell has a grammar of its own.
	s.isolated(func() { s.powerShell(text) })
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n;&|", r) }) {
		s.run(strings.Fields(part))
	}
}

func (s *scanner) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			s.subshell(node.Stmts)
		case *syntax.CmdSubst:
			s.subshell(node.Stmts)
		case *syntax.ProcSubst:
			s.subshell(node.Stmts)
		case *syntax.Stmt:
			return s.statement(node)
		case *syntax.ForClause:
			s.forEach(node)
		case *syntax.WhileClause:
			s.loop(slices.Concat(node.Cond, node.Do))
		case *syntax.DeclClause:
			s.assign(node.Args)
			return true
		default:
			return true
		}
		return false
	})
}

// forEach judges a loop's body for each of its words, if they are few.
func (s *scanner) forEach(clause *syntax.ForClause) {
	const mostWords = 20
	s.walk(clause.Loop)
	over, isList := clause.Loop.(*syntax.WordIter)
	if !isList {
		s.loop(clause.Do)
		return
	}
	words := s.fields(over.Items)
	if len(words) == 0 || len(words) > mostWords {
		words = shell.Args{unknown}
	}
	for _, word := range words {
		s.set(over.Name.Value, word)
		s.loop(clause.Do)
	}
}

func (s *scanner) loop(body []*syntax.Stmt) {
	outer := s.repeats
	s.repeats = true
	for _, statement := range body {
		s.walk(statement)
	}
	s.repeats = outer
}

func (s *scanner) isolated(do func()) {
	outer := s.scope
	s.variables = maps.Clone(s.variables)
	do()
	s.scope = outer
}

func (s *scanner) subshell(statements []*syntax.Stmt) {
	s.isolated(func() {
		for _, statement := range statements {
			s.walk(statement)
		}
	})
}

// statement judges a simple command or a pipe. It reports whether its parts are still to be walked.
func (s *scanner) statement(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if !isPipe(command) {
			return true
		}
		s.isolated(func() { s.walk(command.X) })
		s.isolated(func() {
			s.input, s.listed = s.output(command.X), nil
			if call, isCall := command.X.Cmd.(*syntax.CallExpr); isCall && len(call.Args) > 0 && call.Args[0].Lit() == "find" {
				s.listed = s.listing(s.fields(call.Args[1:]))
			}
			s.walk(command.Y)
		})
	case *syntax.CallExpr:
		s.walk(command)
		for _, redirect := range statement.Redirs {
			s.walk(redirect)
		}
		s.call(command, statement.Redirs)
	default:
		return true
	}
	return false
}

func isPipe(command *syntax.BinaryCmd) bool {
	return command.Op == syntax.Pipe || command.Op == syntax.PipeAll
}

func (s *scanner) call(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	if len(call.Args) == 0 {
		s.assign(call.Assigns)
		return
	}
	input, repeats := s.input, s.repeats
	s.input, s.repeats = input+s.redirected(redirects), repeats || slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return expands(word.Parts) })
	s.run(s.fields(call.Args))
	s.input, s.repeats = input, repeats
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
