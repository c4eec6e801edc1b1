package risky

import (
	"slices"
	"strings"
)

const recursiveDelete = "recursive delete"

func (s *scanner) deletion(program string, rest args) {
	switch program {
	case "rm", "grm":
		if rest.has("-r -R --recursive") {
			s.report(recursiveDelete, rest.operands("")...)
		}
	case "rimraf":
		s.report(recursiveDelete, rest.operands("")...)
	case "remove-item", "ri", "rd", "rmdir", "del":
		recurses := func(word string) bool { return among(strings.ToLower(word), "-r -recurse /s") }
		if slices.ContainsFunc(rest, recurses) && !rest.any("-WhatIf") {
			s.report(recursiveDelete)
		}
	case "rsync":
		deletes := func(word string) bool { return strings.HasPrefix(word, "--del") }
		if operands := rest.operands("-e --exclude --include"); len(operands) > 0 && slices.ContainsFunc(rest, deletes) && !rest.has("-n") {
			s.report("rsync --delete", operands[len(operands)-1])
		}
	}
}

// find judges find's actions. Any delete among them is recursive, since find descends.
func (s *scanner) find(rest args) {
	for among(rest.first(), "-H -L -P") {
		rest = rest[1:]
	}
	end := slices.IndexFunc(rest, func(word string) bool { return isOption(word) || word == "(" || word == "!" })
	if end < 0 {
		return
	}
	roots := rest[:end]
	for rest = rest[end:]; len(rest) > 0; rest = rest.from(1) {
		switch rest[0] {
		case "-delete":
			s.report("find -delete", roots...)
		case "-name", "-iname", "-path", "-regex", "-printf":
			rest = rest[1:]
		case "-exec", "-execdir", "-ok", "-okdir":
			end := slices.IndexFunc(rest, func(word string) bool { return word == ";" || word == "+" })
			if end < 0 {
				end = len(rest)
			}
			s.runOnMany(rest[1:end], roots)
			rest = rest[end:]
		}
	}
}

// runOnMany judges a command that is given a list of files from elsewhere.
func (s *scanner) runOnMany(words, roots args) {
	if among(words.program(), "rm unlink shred") {
		s.report("delete of many files", roots...)
	}
	if len(words) > 0 {
		s.run(append(slices.Clip(words), unknown))
	}
}
