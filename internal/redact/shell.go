package redact

import (
	"slices"
	"strings"
)

// maxWords and maxCommand bound how much of a command is read.
const (
	maxWords   = 40
	maxCommand = 1024
)

// shellWord is a word of a command, without the quotes around it.
type shellWord struct {
	text   string
	start  int
	quoted bool
}

// from returns the word's end, from a byte on, without the quotes around that.
func (w shellWord) from(i int) shellWord {
	return unquoted(w.text[i:], w.start+i, w.quoted)
}

func unquoted(text string, start int, quoted bool) shellWord {
	for _, quote := range [...]string{`"`, `'`, `\"`} {
		if len(text) >= 2*len(quote) && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return shellWord{text[len(quote) : len(text)-len(quote)], start + len(quote), true}
		}
	}
	return shellWord{text, start, quoted}
}

type command []shellWord

// command splits the simple command that starts at i, and returns where it ends. It may stand inside
// prose or a string, so a backtick or a quote that is never closed ends it too.
func (s *scanner) command(i int) (words command, end int) {
	for limit := min(len(s.text), i+maxCommand); len(words) < maxWords; {
		if i = blank.skip(s.text, i); strings.HasPrefix(s.text[i:], "\\\n") {
			i += 2
			continue
		}
		start := i
		for i < limit && !oneOf(s.text[i], " \t\n|;&`") {
			if quote := s.text[i]; quote == '"' || quote == '\'' {
				length := strings.IndexByte(s.line(i+1), quote)
				if length < 0 {
					break
				}
				i += 1 + length
			}
			i++
		}
		if i == start || s.text[start] == '#' {
			break
		}
		words = append(words, unquoted(s.text[start:i], start, false))
	}
	return words, i
}

// commandStart returns where the simple command that reaches to i begins.
func (s *scanner) commandStart(i int) int {
	start := i
	for start > max(0, i-maxCommand) && !oneOf(s.text[start-1], "|;&`") && (s.text[start-1] != '\n' || s.byteAt(start-2) == '\\') {
		start--
	}
	return start
}

// commandHas reports whether the command that reaches to i holds a text.
func (s *scanner) commandHas(i int, text string) bool {
	return strings.Contains(s.text[s.commandStart(i):i], text)
}

// has reports whether the command has one of the listed words.
func (c command) has(list string) bool {
	return slices.ContainsFunc(c, func(w shellWord) bool {
		name, _, _ := strings.Cut(w.text, ":") // Windows writes /user:bob.
		return strings.Contains(list, " "+name+" ")
	})
}

// operands returns the words that are neither options nor redirections.
func (c command) operands() (operands command) {
	for _, w := range c {
		if !w.quoted && strings.ContainsAny(w.text[:1], "<>") || strings.HasPrefix(w.text, "2>") {
			break
		}
		if w.quoted || !strings.HasPrefix(w.text, "-") && !isWindowsOption(w.text) {
			operands = append(operands, w)
		}
	}
	return operands
}

func isWindowsOption(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return name != "" && name[0] == '/' && listed(" add domain user persistent m y ", name[1:])
}

// values returns what the command gives to the listed options: as the next word, after "=", or attached to a short one.
func (c command) values(options string) (values command) {
	for option := range strings.FieldsSeq(options) {
		for i, w := range c {
			switch rest, found := strings.CutPrefix(w.text, option); {
			case !found:
			case rest == "":
				if i+1 < len(c) && (c[i+1].quoted || !strings.HasPrefix(c[i+1].text, "-")) {
					values = append(values, c[i+1])
				}
			case rest[0] == '=':
				values = append(values, w.from(len(option)+1))
			case len(option) == len("-p"):
				values = append(values, w.from(len(option)))
			}
		}
	}
	return values
}

// secretWord records a word that stands where a command takes a secret, unless it only stands for one
// or the command is being talked about.
func (s *scanner) secretWord(w shellWord) {
	if !w.quoted {
		if w.text = strings.TrimRight(w.text, ",.:)"); listed(prose, w.text) || strings.HasPrefix(w.text, "<") || strings.HasPrefix(w.text, "[") {
			return
		}
	}
	w.text = strings.TrimSuffix(w.text, `\n`)
	if len(w.text) >= 3 && !placeholder(w.text) && !isPath(w.text) && !listed(keywords, w.text) && !describesSecret(w.text) &&
		!strings.HasPrefix(w.text, "file:") && !oneOf(w.text[0], `@\`) && !strings.Contains(w.text, "$(") {
		s.add("password", w.start, w.start+len(w.text))
	}
}

// after is secretWord for the part of a word that follows one of the separators, as in user:password.
func (s *scanner) after(w shellWord, separators string) {
	if i := strings.IndexAny(w.text, separators); i >= 0 {
		s.secretWord(w.from(i + 1))
	}
}
