// Package cmdline splits a command into words wherever it stands, even inside a sentence or a string. Unlike a
// shell parser it never fails, and each word keeps its place in the text.
package cmdline

import (
	"slices"
	"strings"
)

// These bound how much of a command is read.
const (
	maxWords   = 40
	maxCommand = 1024
	maxQuoted  = 16 << 10
)

// Word is a word of a command, without the quotes around it.
type Word struct {
	Text   string
	Start  int
	Quoted bool
}

// From returns the word's end, from a byte on, without the quotes around that.
func (w Word) From(i int) Word {
	return unquoted(w.Text[i:], w.Start+i, w.Quoted)
}

func unquoted(text string, start int, quoted bool) Word {
	for _, quote := range [...]string{`"`, `'`, `\"`} {
		if len(text) >= 2*len(quote) && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return Word{text[len(quote) : len(text)-len(quote)], start + len(quote), true}
		}
	}
	return Word{text, start, quoted}
}

// Command is the words of a simple command.
type Command []Word

// At splits the simple command that starts at i, and returns where it ends. It may stand inside
// prose or a string, so a backtick or a quote that is never closed ends it too.
func At(text string, i int) (words Command, end int) {
	for limit := min(len(text), i+maxCommand); len(words) < maxWords; {
		if i = len(text) - len(strings.TrimLeft(text[i:], " \t")); strings.HasPrefix(text[i:], "\\\n") {
			i += 2
			continue
		}
		start := i
		for i < limit && strings.IndexByte(" \t\n|;&`", text[i]) < 0 {
			if quote := text[i]; quote == '"' || quote == '\'' {
				line, _, _ := strings.Cut(text[i+1:min(len(text), i+maxQuoted)], "\n")
				length := strings.IndexByte(line, quote)
				if length < 0 {
					break
				}
				i += 1 + length
			}
			i++
		}
		if i == start || text[start] == '#' {
			break
		}
		words = append(words, unquoted(text[start:i], start, false))
	}
	return words, i
}

// Start returns where the simple command that reaches to i begins.
func Start(text string, i int) int {
	start := i
	for start > max(0, i-maxCommand) && strings.IndexByte("|;&`", text[start-1]) < 0 && (text[start-1] != '\n' || strings.HasSuffix(text[:start], "\\\n")) {
		start--
	}
	return start
}

// Has reports whether the command has one of the listed words.
func (c Command) Has(list string) bool {
	return slices.ContainsFunc(c, func(w Word) bool {
		name, _, _ := strings.Cut(w.Text, ":") // Windows writes /user:bob.
		return strings.Contains(list, " "+name+" ")
	})
}

// Operands returns the words that are neither options nor redirections.
func (c Command) Operands() (operands Command) {
	for _, w := range c {
		if !w.Quoted && strings.ContainsAny(w.Text[:1], "<>") || strings.HasPrefix(w.Text, "2>") {
			break
		}
		if w.Quoted || !strings.HasPrefix(w.Text, "-") && !isWindowsOption(w.Text) {
			operands = append(operands, w)
		}
	}
	return operands
}

func isWindowsOption(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return name != "" && name[0] == '/' && slices.Contains([]string{"add", "domain", "user", "persistent", "m", "y"}, strings.ToLower(name[1:]))
}

// Values returns what the command gives to the listed options: as the next word, after "=", or attached to a short one.
func (c Command) Values(options string) (values Command) {
	for option := range strings.FieldsSeq(options) {
		for i, w := range c {
			switch rest, found := strings.CutPrefix(w.Text, option); {
			case !found:
			case rest == "":
				if i+1 < len(c) && (c[i+1].Quoted || !strings.HasPrefix(c[i+1].Text, "-")) {
					values = append(values, c[i+1])
				}
			case rest[0] == '=':
				values = append(values, w.From(len(option)+1))
			case len(option) == len("-p"):
				values = append(values, w.From(len(option)))
			}
		}
	}
	return values
}
