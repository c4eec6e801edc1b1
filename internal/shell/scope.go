package shell

import "maps"

// Unknown stands for text that only running the command would give.
const Unknown = "\x00"

// Scope is what a subshell inherits and cannot change for its parent.
type Scope struct {
	// Dir is where cd has led. Lost says that it is only as much of the folder as is known.
	Dir, PreviousDir        string
	Pushed                  []string
	Variables               map[string]string
	Lost, Errexit, Pipefail bool
}

// Subshell runs do, and then puts the scope back.
func (s *Scope) Subshell(do func()) {
	outer := *s
	s.Variables = maps.Clone(s.Variables)
	do()
	*s = outer
}

// Set gives a variable a value. Their number is bounded, since each subshell copies them.
func (w *Walker) Set(name, value string) {
	const most = 500
	switch {
	case w.Variables == nil:
		w.Variables = map[string]string{name: value}
	case len(w.Variables) < most:
		w.Variables[name] = value
	default:
		w.Overflowed = true
	}
}

// Invocation splits the arguments of a shell. With -c among the options, the first operand is a script.
func Invocation(args Args) (options, operands Args) {
	operands = args.AfterOptions("-o -O --rcfile --init-file")
	return args[:len(args)-len(operands)], operands
}
