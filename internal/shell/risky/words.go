package risky

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ckpt/internal/shell"
)

const unknown = shell.Unknown

// parsedUnknown stands for unknown while a script within a command is parsed, since the parser drops that.
const parsedUnknown = "\uffff"

// temporary stands for a temporary file or folder.
const temporary = "/tmp/tmp.XXXXXXXXXX"

// The characters that a backslash quotes. Before a letter it stays, for the sake of Windows paths.
const (
	inQuotes      = "$`\"\\"
	outsideQuotes = inQuotes + " '!#&()*;<>?[]{}|~"
)

// Value implements shell.Visitor.
func (s *scanner) Value(word *syntax.Word) string { return s.text(word.Parts, outsideQuotes) }

// fields returns the arguments that a program would get.
func (s *scanner) fields(words []*syntax.Word) shell.Args {
	fields := make(shell.Args, 0, len(words))
	for _, word := range words {
		text := s.text(word.Parts, outsideQuotes)
		if _, quoted := word.Parts[0].(*syntax.DblQuoted); !quoted && len(word.Parts) == 1 && expands(word.Parts) {
			fields = append(fields, strings.Fields(text)...)
		} else {
			fields = append(fields, text)
		}
	}
	return fields
}

// text removes the quotes from a word and fills in what the command line itself tells.
func (s *scanner) text(parts []syntax.WordPart, special string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, special))
		case *syntax.SglQuoted:
			if part.Dollar {
				text.WriteString(withEscapes(part.Value))
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			text.WriteString(s.text(part.Parts, inQuotes))
		case *syntax.ParamExp:
			text.WriteString(s.variable(part))
		case *syntax.CmdSubst:
			text.WriteString(s.substitution(part))
		default:
			text.WriteString(unknown)
		}
	}
	return strings.ReplaceAll(text.String(), parsedUnknown, unknown)
}

// unescape drops the backslashes that quote one of the special characters.
func unescape(literal, special string) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && strings.IndexByte(special, literal[i+1]) >= 0 {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}

// withEscapes reads text as printf and $'...' do.
func withEscapes(text string) string {
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, "'", `\"`, `"`, `\\`, `\`).Replace(text)
}

func (s *scanner) variable(expansion *syntax.ParamExp) string {
	if expansion.Param == nil {
		return unknown
	}
	// What is cut or replaced in a value is not followed.
	if expansion.Repl != nil || expansion.Slice != nil || expansion.Index != nil || expansion.Exp != nil && strings.ContainsAny(expansion.Exp.Op.String(), "%#") {
		return unknown
	}
	if value, set := s.Variables[expansion.Param.Value]; set {
		if s.expanded += len(value); s.spent() {
			return unknown
		}
		return value
	}
	switch expansion.Param.Value {
	case "HOME":
		return "~"
	case "PWD":
		return s.Dir
	case "TMPDIR":
		return temporary
	}
	return unknown
}

func (s *scanner) substitution(substitution *syntax.CmdSubst) string {
	if len(substitution.Stmts) == 1 {
		if output := strings.TrimSpace(s.output(substitution.Stmts[0])); output != "" {
			return output
		}
	}
	return unknown
}
