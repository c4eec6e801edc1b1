package shell

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Role is how a statement belongs to the one around it.
type Role uint8

// The roles.
const (
	Listed      Role = iota // in a script, a block or a subshell
	Left                    // before &&, || or a pipe
	Right                   // after one
	Optional                // in a condition, a function or the like, so it may not run
	Looped                  // in a loop
	Substituted             // in a command's word or redirection
	Assigned                // in the substitution that gives an assignment its exit status
)

// Place is where a statement stands. Rest follows it in its list, and Chain has it as Left or Right.
type Place struct {
	Role  Role
	Rest  []*syntax.Stmt
	Chain *syntax.BinaryCmd
}

// Visitor is what a Walker reports to, and asks for the meaning of words.
type Visitor interface {
	// Statement calls Descend, unless the statement is to be passed over.
	Statement(stmt *syntax.Stmt, at Place)
	// Command is given a simple command after its substitutions.
	Command(call *syntax.CallExpr, redirects []*syntax.Redirect)
	// Value returns what an assignment stores.
	Value(word *syntax.Word) string
	// Rounds returns the values for which a loop over words is walked. With none, it is walked once.
	Rounds(words []*syntax.Word) Args
}

// Walker goes through a script in the order in which a shell runs it, and keeps the shell's state.
type Walker struct {
	Scope
	Visitor Visitor
	// Overflowed says that there were too many variables to keep.
	Overflowed bool
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Parse reads a script in the first of the dialects that fits, or returns nil.
func Parse(text string, dialects ...syntax.LangVariant) *syntax.File {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	for _, dialect := range dialects {
		syntax.Variant(dialect)(parser)
		if file, err := parser.Parse(strings.NewReader(text), ""); err == nil {
			return file
		}
	}
	return nil
}

// Walk visits a list of statements.
func (w *Walker) Walk(stmts []*syntax.Stmt, role Role) {
	for i, stmt := range stmts {
		w.Visitor.Statement(stmt, Place{Role: role, Rest: stmts[i+1:]})
	}
}

// Descend visits the parts of a statement.
func (w *Walker) Descend(stmt *syntax.Stmt) {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 {
			w.assign(cmd.Assigns)
		} else {
			w.inside(cmd, Substituted)
			defer w.Visitor.Command(cmd, stmt.Redirs)
		}
	case *syntax.DeclClause:
		w.assign(cmd.Args)
	case *syntax.BinaryCmd:
		w.side(cmd.X, Place{Role: Left, Chain: cmd})
		w.side(cmd.Y, Place{Role: Right, Chain: cmd})
	case *syntax.Block:
		w.Walk(cmd.Stmts, Listed)
	case *syntax.Subshell:
		w.Subshell(func() { w.Walk(cmd.Stmts, Listed) })
	case *syntax.TimeClause:
		w.inside(cmd, Listed)
	case *syntax.WhileClause:
		w.Walk(slices.Concat(cmd.Cond, cmd.Do), Looped)
	case *syntax.ForClause:
		w.forEach(cmd)
	case nil:
	default:
		w.inside(cmd, Optional)
	}
	for _, redirect := range stmt.Redirs {
		w.inside(redirect, Substituted)
	}
}

// IsPipe reports whether the statement is one side of a pipe.
func (p Place) IsPipe() bool {
	return p.Chain != nil && (p.Chain.Op == syntax.Pipe || p.Chain.Op == syntax.PipeAll)
}

func (w *Walker) side(stmt *syntax.Stmt, at Place) {
	if at.IsPipe() {
		w.Subshell(func() { w.Visitor.Statement(stmt, at) })
	} else {
		w.Visitor.Statement(stmt, at)
	}
}

// inside visits the outermost statements below a node.
func (w *Walker) inside(root syntax.Node, role Role) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			w.Visitor.Statement(node, Place{Role: role})
		case *syntax.CmdSubst:
			w.Subshell(func() { w.Walk(node.Stmts, role) })
		case *syntax.ProcSubst:
			w.Subshell(func() { w.Walk(node.Stmts, role) })
		default:
			return true
		}
		return false
	})
}

func (w *Walker) assign(assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Value == nil {
			w.inside(assign, Substituted)
			continue
		}
		role := Substituted
		if _, substitutes := assign.Value.Parts[0].(*syntax.CmdSubst); substitutes {
			role = Assigned
		}
		w.inside(assign, role)
		w.Set(assign.Name.Value, w.Visitor.Value(assign.Value))
	}
}

func (w *Walker) forEach(loop *syntax.ForClause) {
	w.inside(loop.Loop, Optional)
	var values Args
	over, isList := loop.Loop.(*syntax.WordIter)
	if isList {
		values = w.Visitor.Rounds(over.Items)
	}
	for _, value := range values {
		w.Set(over.Name.Value, value)
		w.Walk(loop.Do, Looped)
	}
	if len(values) == 0 {
		w.Walk(loop.Do, Looped)
	}
}
