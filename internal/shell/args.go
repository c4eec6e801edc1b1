// Package shell walks a script, and reads the words of a simple command: its options, and the command that a wrapper runs.
package shell

import (
	"slices"
	"strings"
)

// Args is a command line, or the end of one. Its methods take sets of names as words in a string.
type Args []string

// Among reports whether a word is in a set.
func Among(word, set string) bool {
	for name := range strings.FieldsSeq(set) {
		if name == word {
			return true
		}
	}
	return false
}

// First returns the first word, or "".
func (a Args) First() string {
	if len(a) == 0 {
		return ""
	}
	return a[0]
}

// From returns the words from a position on, if there are any.
func (a Args) From(i int) Args { return a[min(i, len(a)):] }

// Program is the first word without its folder, its Windows extension and its npm version.
func (a Args) Program() string {
	name := a.First()
	name = strings.ToLower(name[strings.LastIndexAny(name, `/\`)+1:])
	name, _, _ = strings.Cut(name, "@")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// Any reports whether one of the words is in the set.
func (a Args) Any(set string) bool {
	return slices.ContainsFunc(a, func(word string) bool { return Among(word, set) })
}

// IsOption reports whether a word starts with a dash, and is not only that.
func IsOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// Has reports whether one of the options is given: alone, in a cluster such as -rf, or cut short.
func (a Args) Has(options string) bool {
	for _, word := range a {
		if word == "--" {
			break
		}
		for option := range strings.FieldsSeq(options) {
			if IsOption(word) && spells(word, option) {
				return true
			}
		}
	}
	return false
}

func spells(word, option string) bool {
	if strings.HasPrefix(option, "--") {
		name, _, _ := strings.Cut(word, "=")
		return len(name) > len("--x") && strings.HasPrefix(option, name)
	}
	return word[1] != '-' && strings.Contains(word[1:], option[1:])
}

// takesNext reports whether an option is one of those that take the next word as their value.
func takesNext(word, valued string) bool {
	if Among(word, valued) {
		return true
	}
	// In a cluster such as -Eu, the first letter that takes a value takes the rest.
	for i := 1; i < len(word) && word[1] != '-'; i++ {
		if Among("-"+word[i:i+1], valued) {
			return i == len(word)-1
		}
	}
	return false
}

// AfterOptions drops the leading options, of which the valued ones take the next word.
func (a Args) AfterOptions(valued string) Args {
	for IsOption(a.First()) {
		switch {
		case a[0] == "--":
			return a[1:]
		case takesNext(a[0], valued):
			a = a.From(2)
		default:
			a = a[1:]
		}
	}
	return a
}

// Operands returns the words that are neither options nor their values.
func (a Args) Operands(valued string) Args {
	var operands Args
	for {
		rest := a.AfterOptions(valued)
		if len(rest) == 0 || a[:len(a)-len(rest)].Any("--") {
			return append(operands, rest...)
		}
		operands, a = append(operands, rest[0]), rest[1:]
	}
}

// Values returns what is given to the options, as "-C dir", "-Cdir" or "--chdir=dir".
func (a Args) Values(options string) Args {
	var values Args
	for i, word := range a {
		name, value, joined := strings.Cut(word, "=")
		switch {
		case Among(word, options), IsOption(word) && !Among(word[:2], options) && takesNext(word, options):
			values = append(values, a.From(i+1).First())
		case joined && Among(name, options):
			values = append(values, value)
		case IsOption(word) && Among(word[:2], options):
			values = append(values, word[2:])
		}
	}
	return values
}
