package shellrun

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ckpt/internal/shell"
)

// maxScriptBytes bounds parsing. Of a script that is longer even without its here-documents, only the first line is read.
const maxScriptBytes = 16 << 10

// reader collects what the statements of a command line do. Its Dir is relative to where that started.
type reader struct {
	shell.Walker
	setting
	script  *Script
	source  string
	stashed bool
}

// setting is what surrounds one statement.
type setting struct {
	witnesses []witness
	filter    filter
	// optional says that the statement may be passed over even though the command line succeeds.
	optional bool
	// afterCheck says that it runs only if a check has passed, and fedByCheck that it reads a check's output.
	afterCheck, fedByCheck bool
	background             bool
	// start is how many steps had run before it.
	start int
}

func (r *reader) read(command string) {
	if len(command) > maxScriptBytes {
		command = withoutHereDocuments(command)
		r.script.MayWrite = r.script.MayWrite || len(command) > maxScriptBytes || contains(command, "python", "node")
	}
	if r.source = command; len(command) <= maxScriptBytes && strings.ContainsAny(command, "|&;<>\n('\"#!") {
		if file := shell.Parse(command, syntax.LangBash); file != nil {
			r.Walk(file.Stmts, shell.Listed)
			return
		}
	}
	line, _, _ := strings.Cut(command[:min(len(command), maxScriptBytes)], "\n")
	if strings.ContainsAny(command, "|&;<>\n") {
		r.witnesses, r.optional = nil, true
	}
	r.command(strings.Fields(line), "")
}

// withoutHereDocuments empties the here-documents, which are what makes a script long.
func withoutHereDocuments(command string) string {
	var kept strings.Builder
	delimiter := ""
	for line := range strings.Lines(command) {
		if delimiter != "" && strings.TrimSpace(line) != delimiter {
			continue
		}
		kept.WriteString(line)
		_, delimiter, _ = strings.Cut(line, "<<")
		delimiter = strings.TrimLeft(delimiter, `-'"\ `)
		delimiter = delimiter[:max(strings.IndexAny(delimiter, "'\" <>|&;\r\n"), 0)]
	}
	return kept.String()
}

// stopsOnFailure reports whether the script ends if the statement fails. set -e does not see into a chain of &&.
func (r *reader) stopsOnFailure(stmt *syntax.Stmt) bool {
	if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && chain.Op == syntax.OrStmt {
		return r.exitsFailing(chain.Y)
	}
	return r.Errexit && leftmost(stmt) == stmt
}

// exitsFailing recognises "exit 1", alone or at the end of a block.
func (r *reader) exitsFailing(stmt *syntax.Stmt) bool {
	if block, ok := stmt.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		words := r.wordsOf(block.Stmts[len(block.Stmts)-1])
		return len(words) == 2 && words[0] == "exit" && words[1] != "0" && words[1] != "$?"
	}
	words := r.wordsOf(stmt)
	return len(words) > 0 && words[0] == "exit" && !slices.Contains(words, "0")
}

// before returns the witnesses for a command whose success the following statements depend on.
func (r *reader) before(witnesses []witness, following ...*syntax.Stmt) []witness {
	for _, stmt := range following {
		if _, harmless := r.echoed(stmt); !harmless {
			return blameless(witnesses)
		}
	}
	return slices.Clone(witnesses)
}

// Statement works out how a statement's exit status reaches the transcript, and reads it.
func (r *reader) Statement(stmt *syntax.Stmt, at shell.Place) {
	outer := r.setting
	switch {
	case at.Role == shell.Substituted:
		return
	case at.Role == shell.Left:
		r.leftOf(at.Chain)
	case at.Role == shell.Right && at.IsPipe():
		r.witnesses = slices.DeleteFunc(slices.Clone(r.witnesses), func(w witness) bool { return w.first })
		r.fedByCheck = r.fedByCheck || r.checked()
	case at.Role == shell.Right && at.Chain.Op == syntax.AndStmt:
		r.afterCheck = r.afterCheck || r.checked()
	case at.Role == shell.Right, at.Role == shell.Optional, at.Role == shell.Looped:
		r.witnesses, r.optional = nil, true
	case len(at.Rest) > 0:
		if r.witnesses = r.reporters(at.Rest, outer.witnesses); r.stopsOnFailure(stmt) {
			r.witnesses = append(r.witnesses, r.before(outer.witnesses, at.Rest...)...)
		}
	}
	if _, declares := stmt.Cmd.(*syntax.DeclClause); declares || stmt.Background || stmt.Negated {
		r.witnesses = nil
	}
	r.background, r.start = r.background || stmt.Background, len(r.script.Steps)
	if r.Descend(stmt); !r.fedByCheck && !r.checked() {
		r.redirections(stmt.Redirs)
	}
	r.setting = outer
}

// checked reports whether the statement in hand has run a check so far.
func (r *reader) checked() bool {
	return slices.ContainsFunc(r.script.Steps[r.start:], func(step Step) bool { return step.Kind.IsCheck() })
}

func (r *reader) leftOf(chain *syntax.BinaryCmd) {
	switch outer := r.witnesses; chain.Op {
	case syntax.AndStmt:
		r.witnesses = slices.Concat(r.before(outer, chain.Y), r.mark(chain.Y, echoedPass), r.reporters([]*syntax.Stmt{chain.Y}, nil))
	case syntax.OrStmt:
		r.witnesses = append(r.mark(chain.Y, echoedFailure), r.reporters([]*syntax.Stmt{chain.Y}, nil)...)
		if r.exitsFailing(chain.Y) {
			r.witnesses = append(r.witnesses, outer...)
		}
	default:
		r.witnesses = slices.DeleteFunc(slices.Clone(outer), func(w witness) bool { return !w.first && !r.Pipefail })
		words := r.wordsOf(chain.Y)
		r.filter = r.filter.through(words)
		// With pipefail, a grep that finds nothing or a head that stops reading fails the pipeline too.
		if r.Pipefail && !shell.Among(shell.Args(words).First(), "tail tee cat") {
			r.witnesses = blameless(r.witnesses)
		}
	}
}

// Command implements shell.Visitor.
func (r *reader) Command(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	input := ""
	for _, redirect := range redirects {
		if redirect.Hdoc != nil {
			input = r.spelling(redirect.Hdoc)
		}
	}
	r.command(r.wordsOf(&syntax.Stmt{Cmd: call}), input)
}

// Value implements shell.Visitor.
func (r *reader) Value(word *syntax.Word) string { return r.value(r.spelling(word)) }

// Rounds has a loop read once, so that each of its commands is one step.
func (*reader) Rounds([]*syntax.Word) shell.Args { return nil }

// command reads a simple command, whose here-document is input.
func (r *reader) command(words []string, input string) {
	if words = unwrap(words); len(words) == 0 {
		return
	}
	if inner, options, ok := shellScript(words); ok && len(inner) < len(r.source) {
		child := reader{script: r.script, setting: r.setting}
		child.Visitor, child.Dir, child.Variables = &child, r.Dir, r.Variables
		child.set(options)
		child.Subshell(func() { child.read(inner) })
		return
	}
	// Only the last command can be the one that failed before it wrote.
	for i := range r.script.Writes {
		r.script.Writes[i].followed = true
	}
	program, args := path.Base(words[0]), words[1:]
	if program == "set" {
		r.set(args)
	}
	kind := classify(program, args)
	if program == "exit" && len(r.script.Steps) > 0 {
		kind = Lookup // It only passes on how a step ended.
	}
	if kind != Lookup {
		step := Step{Kind: kind, Words: words, Background: r.background, Stashed: r.stashed, witnesses: r.witnesses, filter: r.filter}
		if !strings.Contains(r.Dir, unknown) {
			step.Dir = r.Dir
		}
		r.script.Steps = append(r.script.Steps, step)
	}
	if program == "git" && len(args) > 0 && args[0] == "stash" && !slices.Contains(args, "list") {
		r.stashed = !slices.Contains(args, "pop") && !slices.Contains(args, "apply")
	}
	r.changes(program, args)
	r.script.MayWrite = r.script.MayWrite || mayWrite(words[0], args, input, kind)
	if r.script.MayWrite && r.script.Writer == "" {
		r.script.Writer = strings.Join(words, " ")
	}
}

// set follows the options that decide which failures reach the exit status.
func (r *reader) set(options []string) {
	r.Errexit = (r.Errexit || hasFlag(options, 'e')) && !slices.Contains(options, "+e")
	if i := slices.Index(options, "pipefail"); i > 0 {
		r.Pipefail = options[i-1][0] == '-'
	}
}

// wordsOf returns the words of a simple command as they were typed, or nil for any other statement.
func (r *reader) wordsOf(stmt *syntax.Stmt) []string {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = r.spelling(word)
	}
	return words
}

func (r *reader) spelling(word *syntax.Word) string {
	end := min(int(word.End().Offset()), len(r.source))
	return r.source[min(int(word.Pos().Offset()), end):end]
}
