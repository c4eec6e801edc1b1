package shellrun

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// witness is a way in which a command's exit status reaches the transcript.
type witness struct {
	kind witnessKind
	text string
	// blames says that a failure is this command's. Otherwise it may be that of one that follows &&.
	blames bool
	// first says that the status is that of a pipeline's first command.
	first bool
}

type witnessKind uint8

const (
	// exitStatus is the status of the whole command line.
	exitStatus witnessKind = iota
	// echoedNumber follows text in the output, as in: check; echo "EXIT=$?".
	echoedNumber
	// echoedPass and echoedFailure are a line of text, as in: check && echo good || echo bad.
	echoedPass
	echoedFailure
)

func (w witness) says(status Verdict, output string) Verdict {
	if w.kind == exitStatus {
		return status
	}
	verdict := Unknown
	for line := range strings.Lines(output) {
		switch said := w.reads(strings.TrimSpace(line)); {
		case said == Unknown:
		case verdict == Unknown || said == verdict:
			verdict = said
		case w.text == "":
			// Without a label, either number may be something else.
			return Unknown
		default:
			return Failed
		}
	}
	return verdict
}

func (w witness) reads(line string) Verdict {
	switch {
	case w.kind == echoedPass && line == w.text:
		return Passed
	case w.kind == echoedFailure && line == w.text:
		return Failed
	case w.kind != echoedNumber, w.text == "" && strings.Trim(line, "0123456789") != "":
		return Unknown
	}
	after, labelled := strings.CutPrefix(line, w.text)
	switch number, found := leadingNumber(strings.TrimSpace(after)); {
	case !labelled || !found:
		return Unknown
	case number == 0:
		return Passed
	}
	return Failed
}

// blameless returns the witnesses for a command after which another may fail.
func blameless(witnesses []witness) []witness {
	witnesses = slices.Clone(witnesses)
	for i := range witnesses {
		witnesses[i].blames = false
	}
	return witnesses
}

// echoed returns the text that a statement prints, if it is a plain echo or printf.
func (r *reader) echoed(stmt *syntax.Stmt) (string, bool) {
	words := r.wordsOf(stmt)
	if len(words) == 0 || words[0] != "echo" && words[0] != "printf" || len(stmt.Redirs) > 0 {
		return "", false
	}
	for i := range words {
		words[i] = strings.ReplaceAll(strings.ReplaceAll(words[i], `"`, ""), "'", "")
	}
	if format := strings.Join(words[1:min(2, len(words))], ""); words[0] == "printf" && len(words) == 3 {
		return strings.Replace(strings.Replace(format, "%d", words[2], 1), "%s", words[2], 1), true
	}
	return strings.TrimPrefix(strings.Join(words[1:], " "), "-e "), true
}

// mark returns the witness that a statement is if it runs only after a success, or only after a failure.
func (r *reader) mark(stmt *syntax.Stmt, kind witnessKind) []witness {
	if text, ok := r.echoed(stmt); ok && text != "" && !strings.Contains(text, "$") {
		return []witness{{kind: kind, text: strings.TrimSpace(text), blames: true}}
	}
	return nil
}

// reporters returns the witnesses that the one or more statements after a command are to it: an echo of $?,
// at once or through a variable, and an exit with that variable, which has the witnesses of the list.
func (r *reader) reporters(following []*syntax.Stmt, ofList []witness) []witness {
	names, first := []string{"$?", "${PIPESTATUS[0]}", "$pipestatus[1]", "${pipestatus[1]}"}, false
	if call, ok := following[0].Cmd.(*syntax.CallExpr); ok && len(call.Args) == 0 && len(call.Assigns) == 1 && call.Assigns[0].Value != nil {
		i := slices.Index(names, strings.Trim(r.spelling(call.Assigns[0].Value), `"`))
		if i < 0 {
			return nil
		}
		variable := call.Assigns[0].Name.Value
		names, first = []string{"$" + variable, "${" + variable + "}"}, i > 0
	} else {
		following = following[:1]
	}
	var witnesses []witness
	for _, stmt := range following {
		text, _ := r.echoed(leftmost(stmt))
		words := r.wordsOf(stmt)
		for i, name := range names {
			first := first || names[0] == "$?" && i > 0
			if label, _, found := strings.Cut(text, name); found && !strings.Contains(label, "$") {
				label = strings.ReplaceAll(label, `\n`, "\n")
				label = strings.TrimSpace(label[strings.LastIndexByte(label, '\n')+1:])
				witnesses = append(witnesses, witness{kind: echoedNumber, text: label, blames: true, first: first})
			}
			if len(words) == 2 && words[0] == "exit" && strings.Trim(words[1], `"`) == name {
				for _, w := range ofList {
					w.first = first
					witnesses = append(witnesses, w)
				}
			}
		}
	}
	return witnesses
}

// leftmost returns the statement that runs first in a chain of && and ||.
func leftmost(stmt *syntax.Stmt) *syntax.Stmt {
	for {
		chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
		if !ok || chain.Op != syntax.AndStmt && chain.Op != syntax.OrStmt {
			return stmt
		}
		stmt = chain.X
	}
}
