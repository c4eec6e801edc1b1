package risky

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ckpt/internal/shell"
)

// output returns what a statement prints, where the command line spells that out.
func (s *scanner) output(statement *syntax.Stmt) string {
	if s.spent() {
		return ""
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return s.printed(s.fields(command.Args), statement.Redirs)
	case *syntax.BinaryCmd:
		return s.outputs([]*syntax.Stmt{command.X, command.Y})
	case *syntax.Block:
		return s.outputs(command.Stmts)
	case *syntax.Subshell:
		return s.outputs(command.Stmts)
	}
	return ""
}

func (s *scanner) outputs(statements []*syntax.Stmt) string {
	var text strings.Builder
	for _, statement := range statements {
		text.WriteString(s.output(statement))
	}
	return text.String()
}

func (s *scanner) printed(words shell.Args, redirects []*syntax.Redirect) string {
	switch words.Program() {
	case "echo":
		return withEscapes(strings.Join(words[1:].AfterOptions(""), " ")) + "\n"
	case "printf":
		return withEscapes(strings.Join(words[1:], "\n")) + "\n"
	case "mktemp":
		return temporary
	case "cat":
		return s.redirected(redirects) + fromFiles(words[1:]...)
	}
	return ""
}

// redirected returns the text that redirections put on standard input.
func (s *scanner) redirected(redirects []*syntax.Redirect) string {
	var text string
	for _, redirect := range redirects {
		switch {
		case redirect.Hdoc != nil:
			text = s.text(redirect.Hdoc.Parts, inQuotes)
		case redirect.Op == syntax.WordHdoc:
			text = s.Value(redirect.Word)
		case redirect.Op == syntax.RdrIn:
			text = fromFiles(s.Value(redirect.Word))
		}
	}
	return text
}
