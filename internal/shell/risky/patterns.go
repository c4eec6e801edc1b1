package risky

import (
	"regexp"
	"strings"

	"ckpt/internal/shell"
)

// onlyText are the programs that print or search their arguments.
const onlyText = "echo printf grep egrep fgrep rg ag man which"

// compile passes over a pattern that is not valid: loading the settings reports those.
func compile(sources []string) []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, source := range sources {
		if compiled, err := regexp.Compile(source); err == nil && source != "" {
			patterns = append(patterns, compiled)
		}
	}
	return patterns
}

// matchPatterns tries the user's patterns on one command. A match must not start in mere text:
// an argument that holds a space, or any argument of a program that prints or searches.
func (s *scanner) matchPatterns(words shell.Args) {
	if len(s.patterns) == 0 {
		return
	}
	line := strings.Join(words, " ")
	prints := shell.Among(words.Program(), onlyText)
	for _, pattern := range s.patterns {
		for _, match := range pattern.FindAllStringIndex(line, -1) {
			if i := wordAt(words, match[0]); i == 0 || !prints && !strings.ContainsAny(words[i], " \t\n") {
				s.reportUnknown("matches " + pattern.String())
				return
			}
		}
	}
}

// wordAt returns the index of the word at an offset into the words joined by spaces.
func wordAt(words shell.Args, offset int) int {
	for i, word := range words {
		if offset -= len(word) + 1; offset < 0 {
			return i
		}
	}
	return len(words) - 1
}
