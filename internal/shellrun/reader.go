package shellrun

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// maxScriptBytes bounds parsing. Of a script that is longer even without its here-documents, only the first line is read.
const maxScriptBytes = 16 << 10

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// reader walks a command line in the order in which the shell runs it. It holds the shell's state, so a copy is a subshell.
type reader struct {
	script *Script
	source string

	// dir is where cd has led, from where the command line started. It may be unknown.
	dir               string
	variables         map[string]string
	errexit, pipefail bool
	stashed           bool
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
}

// hidden returns the setting of a statement whose exit status is lost.
func (s setting) hidden() setting {
	s.witnesses = nil
	return s
}

func (r *reader) read(command string, in setting) {
	if len(command) > maxScriptBytes {
		command = withoutHereDocuments(command)
		r.script.MayWrite = r.script.MayWrite || len(command) > maxScriptBytes || contains(command, "python", "node")
	}
	if r.source = command; len(command) <= maxScriptBytes && strings.ContainsAny(command, "|&;<>\n('\"#!") {
		parser := parsers.Get().(*syntax.Parser)
		file, err := parser.Parse(strings.NewReader(command), "")
		if parsers.Put(parser); err == nil {
			r.list(file.Stmts, in)
			return
		}
	}
	line, _, _ := strings.Cut(command[:min(len(command), maxScriptBytes)], "\n")
	if strings.ContainsAny(command, "|&;<>\n") {
		in.witnesses, in.optional = nil, true
	}
	r.command(strings.Fields(line), "", in)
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

func (r *reader) list(stmts []*syntax.Stmt, in setting) {
	for i, stmt := range stmts {
		own := in
		if i < len(stmts)-1 {
			own.witnesses = r.reporters(stmts[i+1:], in.witnesses)
			if r.stopsOnFailure(stmt) {
				own.witnesses = append(own.witnesses, r.before(in.witnesses, stmts[i+1:]...)...)
			}
		}
		r.statement(stmt, own)
	}
}

// stopsOnFailure reports whether the script ends if the statement fails. set -e does not see into a chain of &&.
func (r *reader) stopsOnFailure(stmt *syntax.Stmt) bool {
	if chain, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && chain.Op == syntax.OrStmt {
		return r.exitsFailing(chain.Y)
	}
	return r.errexit && leftmost(stmt) == stmt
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

func (r *reader) statement(stmt *syntax.Stmt, in setting) {
	if stmt.Background || stmt.Negated {
		in = in.hidden()
	}
	in.background = in.background || stmt.Background
	steps := len(r.script.Steps)
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		r.call(stmt, cmd, in)
	case *syntax.BinaryCmd:
		r.binary(cmd, in)
	case *syntax.Block:
		r.list(cmd.Stmts, in)
	case *syntax.Subshell:
		subshell := *r
		subshell.list(cmd.Stmts, in)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			r.statement(cmd.Stmt, in)
		}
	case *syntax.DeclClause:
		r.assign(cmd.Args, in.hidden())
	case nil:
	default:
		r.compound(cmd, in)
	}
	if !in.fedByCheck && !r.checkedSince(steps) {
		r.redirections(stmt.Redirs, in)
	}
}

// compound reads a loop, a condition or a function, any part of which may not run.
func (r *reader) compound(cmd syntax.Command, in setting) {
	in.witnesses, in.optional = nil, true
	syntax.Walk(cmd, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if ok {
			r.statement(stmt, in)
		}
		return !ok
	})
}

func (r *reader) checkedSince(steps int) bool {
	return slices.ContainsFunc(r.script.Steps[steps:], func(step Step) bool { return step.Kind.IsCheck() })
}

func (r *reader) binary(cmd *syntax.BinaryCmd, in setting) {
	left, right, steps := in, in, len(r.script.Steps)
	switch cmd.Op {
	case syntax.AndStmt:
		left.witnesses = slices.Concat(r.before(in.witnesses, cmd.Y), r.mark(cmd.Y, echoedPass), r.reporters([]*syntax.Stmt{cmd.Y}, nil))
		r.statement(cmd.X, left)
		right.afterCheck = in.afterCheck || r.checkedSince(steps)
	case syntax.OrStmt:
		left.witnesses = append(r.mark(cmd.Y, echoedFailure), r.reporters([]*syntax.Stmt{cmd.Y}, nil)...)
		if r.exitsFailing(cmd.Y) {
			left.witnesses = append(left.witnesses, in.witnesses...)
		}
		r.statement(cmd.X, left)
		right.witnesses, right.optional = nil, true
	default:
		left.witnesses = slices.DeleteFunc(slices.Clone(in.witnesses), func(w witness) bool { return !w.first && !r.pipefail })
		right.witnesses = slices.DeleteFunc(slices.Clone(in.witnesses), func(w witness) bool { return w.first })
		words := r.wordsOf(cmd.Y)
		left.filter = in.filter.through(words)
		// With pipefail, a grep that finds nothing or a head that stops reading fails the pipeline too.
		if r.pipefail && (len(words) == 0 || words[0] != "tail" && words[0] != "tee" && words[0] != "cat") {
			left.witnesses = blameless(left.witnesses)
		}
		r.statement(cmd.X, left)
		right.fedByCheck = in.fedByCheck || r.checkedSince(steps)
	}
	r.statement(cmd.Y, right)
}

func (r *reader) call(stmt *syntax.Stmt, call *syntax.CallExpr, in setting) {
	if len(call.Args) == 0 {
		r.assign(call.Assigns, in)
		return
	}
	input := ""
	for _, redirect := range stmt.Redirs {
		if redirect.Hdoc != nil {
			input = r.spelling(redirect.Hdoc)
		}
	}
	r.command(r.wordsOf(stmt), input, in)
}

// assign notes the values of variables. An assignment has the status of the command that it substitutes.
func (r *reader) assign(assigns []*syntax.Assign, in setting) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Value == nil {
			continue
		}
		r.variables[assign.Name.Value] = r.value(r.spelling(assign.Value))
		if substitution, ok := assign.Value.Parts[0].(*syntax.CmdSubst); ok {
			subshell := *r
			subshell.list(substitution.Stmts, in)
		}
	}
}

// command reads a simple command, whose here-document is input.
func (r *reader) command(words []string, input string, in setting) {
	if words = unwrap(words); len(words) == 0 {
		return
	}
	if inner, options, ok := shellScript(words); ok && len(inner) < len(r.source) {
		shell := reader{script: r.script, dir: r.dir, variables: r.variables}
		shell.set(options)
		shell.read(inner, in)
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
		step := Step{Kind: kind, Words: words, Background: in.background, Stashed: r.stashed, witnesses: in.witnesses, filter: in.filter}
		if !strings.Contains(r.dir, unknown) {
			step.Dir = r.dir
		}
		r.script.Steps = append(r.script.Steps, step)
	}
	if program == "git" && len(args) > 0 && args[0] == "stash" && !slices.Contains(args, "list") {
		r.stashed = !slices.Contains(args, "pop") && !slices.Contains(args, "apply")
	}
	r.changes(program, args, in)
	r.script.MayWrite = r.script.MayWrite || mayWrite(words[0], args, input, kind)
	if r.script.MayWrite && r.script.Writer == "" {
		r.script.Writer = strings.Join(words, " ")
	}
}

// set follows the options that decide which failures reach the exit status.
func (r *reader) set(options []string) {
	r.errexit = (r.errexit || hasFlag(options, 'e')) && !slices.Contains(options, "+e")
	if i := slices.Index(options, "pipefail"); i > 0 {
		r.pipefail = options[i-1][0] == '-'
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
