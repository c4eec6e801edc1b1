package config

import "errors"

// Severity says what may go on in spite of a Problem.
type Severity uint8

// The severities.
const (
	// Ignored is a key that a project's file may not set, or has set badly. All goes on without it.
	Ignored Severity = iota
	// Invalid is a fault in the user's own settings. Hooks go on without the key; commands stop.
	Invalid
	// Unsafe is a fault that may hide a wish for secrecy. Nothing is stored until it is mended.
	Unsafe
)

// Problem is a file, key or value that Load could not use.
type Problem struct {
	Severity Severity
	// Source is a file's path or a variable's name.
	Source string
	Err    error
}

func (p Problem) String() string { return p.Source + ": " + p.Err.Error() }

// Problems is all that Load could not use.
type Problems []Problem

// Between joins the problems whose severity is from least to most, and is nil if there are none.
func (p Problems) Between(least, most Severity) error {
	var errs []error
	for _, problem := range p {
		if least <= problem.Severity && problem.Severity <= most {
			errs = append(errs, errors.New(problem.String()))
		}
	}
	return errors.Join(errs...)
}
