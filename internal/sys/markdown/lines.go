// Package markdown is the one reader of Markdown. CutMarks, Fence and Plain read a line of any text,
// such as a message. Lines reads a whole file with them, and adds what only files have: front matter,
// comments, underlined headings, tables, and byte offsets so that a line can be edited in place.
package markdown

import (
	"iter"
	"strings"
)

// Kind is the role of a line.
type Kind uint8

// The kinds of line.
const (
	// Blank is an empty line, or one without content: a rule, fence marker, comment or front matter.
	Blank Kind = iota
	Heading
	Bullet
	Text
	// Code is a line inside a fence.
	Code
	// Row is a table row; Delimiter is the row of dashes under a table's header.
	Row
	Delimiter
)

// tagLevel is the heading level of a line that holds only an opening tag, such as <work_remaining>.
const tagLevel = 2

// Line is one line of a document.
type Line struct {
	Kind Kind
	// Text is the line without its indent and its heading, list or quote marks. Code is verbatim.
	Text string
	// Level is a heading's level, and Indent the line's indent in columns.
	Level, Indent int
	// Number counts from 1. Start and End are byte offsets, without the line ending.
	Number, Start, End int
	// Tag says that a heading is a tag alone on its line. A closing tag has no Text.
	Tag bool
}

type scanner struct {
	fence     string
	inComment bool
	// underline says that the next line only underlines a heading.
	underline bool
	previous  Kind
	// header says that the previous line was the first row of a table.
	header bool
}

// Lines yields every line of text, which may start with a byte order mark and end its lines in
// LF, CRLF or CR.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var s scanner
		body := len(text) - len(strings.TrimPrefix(text, "\uFEFF"))
		start := body
		if _, rest, found := FrontMatter(text); found {
			body = len(text) - len(rest)
		}
		raw, rest := cutLine(text[start:])
		for number := 1; start < len(text); number++ {
			next, after := cutLine(rest)
			line := Line{Number: number, Start: start, End: start + len(raw)}
			if start >= body {
				s.classify(&line, raw, next)
			}
			if !yield(line) {
				return
			}
			start, raw, rest = len(text)-len(rest), next, after
		}
	}
}

// FrontMatter splits off the YAML between a first line of "---" and the next unindented one.
func FrontMatter(text string) (yaml, body string, found bool) {
	first, inside := cutLine(strings.TrimLeft(text, "\uFEFF\r\n \t"))
	key, _ := cutLine(strings.TrimLeft(inside, "\r\n"))
	// Notes often start with a rule; front matter goes on with a lower-case key or a comment.
	if strings.TrimSpace(first) != "---" || !startsYAML(key) {
		return "", text, false
	}
	for rest := inside; rest != ""; {
		line, after := cutLine(rest)
		if strings.TrimRight(line, " \t") == "---" {
			return inside[:len(inside)-len(rest)], after, true
		}
		rest = after
	}
	return "", text, false
}

func startsYAML(line string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_-\"") == ""
}

func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return text, ""
	}
	if strings.HasPrefix(text[end:], "\r\n") {
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}

func (s *scanner) classify(line *Line, raw, next string) {
	spaced := PlainSpaces(raw)
	text := strings.TrimSpace(spaced)
	line.Indent = indent(spaced)
	switch {
	case s.underline:
		s.underline = false
	case s.fence != "":
		if strings.HasPrefix(text, s.fence) && strings.Trim(text, s.fence[:1]) == "" {
			s.fence = ""
		} else {
			line.Kind, line.Text = Code, raw
		}
	case s.inComment || strings.HasPrefix(text, "<!--"):
		s.inComment = !strings.Contains(text, "-->")
	default:
		s.content(line, strings.TrimLeft(text, "> "), next)
	}
	s.header = line.Kind == Row && !s.inTable()
	s.previous = line.Kind
}

func (s *scanner) content(line *Line, text, next string) {
	if s.fence = Fence(text); s.fence != "" || strings.Trim(text, "* ") == "" || IsRule(text) && !strings.Contains(text, "|") {
		return
	}
	if name, found := tag(text); found {
		line.Kind, line.Level, line.Text, line.Tag = Heading, tagLevel, name, true
		return
	}
	marks, rest := CutMarks(tidyMark(text))
	line.Text, next = strings.TrimSpace(rest[len(marks.Number):]), strings.TrimSpace(next)
	if start := strings.LastIndex(line.Text, " <!--"); start > 0 && strings.HasSuffix(line.Text, "-->") {
		line.Text = strings.TrimSpace(line.Text[:start])
	}
	switch {
	case marks.Level > 0:
		line.Kind, line.Level = Heading, marks.Level
		if open := strings.TrimRight(line.Text, "#"); strings.HasSuffix(open, " ") {
			line.Text = strings.TrimSpace(open)
		}
	// Further down a table, single dashes are the empty cells of a row.
	case isDelimiter(text) && (s.header || strings.Contains(text, "--")):
		line.Kind = Delimiter
	case marks.Listed:
		line.Kind = Bullet
	case text[0] == '|', strings.Contains(text, "|") && (s.inTable() || isDelimiter(next)):
		line.Kind = Row
	case s.previous != Text && s.previous != Bullet && underlineLevel(text, next) > 0:
		line.Kind, line.Level, s.underline = Heading, underlineLevel(text, next), true
	default:
		line.Kind = Text
	}
}

func (s *scanner) inTable() bool { return s.previous == Row || s.previous == Delimiter }

func indent(raw string) int {
	lead := raw[:len(raw)-len(strings.TrimLeft(raw, " \t"))]
	return len(lead) + 3*strings.Count(lead, "\t")
}

func isDelimiter(text string) bool {
	return strings.Trim(text, "|:- \t") == "" && strings.Contains(text, "|") && strings.Contains(text, "-")
}

// tag reads a snake_case tag alone on its line, as handoffs written for a model have them.
func tag(text string) (name string, found bool) {
	if len(text) < 3 || text[0] != '<' || text[len(text)-1] != '>' {
		return "", false
	}
	name = text[1 : len(text)-1]
	switch strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") {
	case "":
		return strings.ReplaceAll(name, "_", " "), true
	case "/":
		return "", true
	}
	return "", false
}

// underlineLevel takes only a short phrase for a heading: in notes, a rule often follows a sentence.
func underlineLevel(text, next string) int {
	switch {
	case len(next) < 3 || strings.Count(text, " ") > 3 || strings.ContainsAny(text, ".。:："):
		return 0
	case strings.Trim(next, "=") == "":
		return 1
	case strings.Trim(next, "-") == "":
		return 2
	}
	return 0
}

// tidyMark puts in their usual form the marks that people also type in a file: "##Title", "•item",
// "1、item", "100. item", and a tab after a mark. "#12" and "#include" are no headings.
func tidyMark(text string) string {
	const longestNumber = 3
	if title := strings.TrimLeft(text, "#"); len(text)-len(title) > 1 || strings.HasPrefix(text, "#\t") {
		return text[:len(text)-len(title)] + " " + title
	}
	marks := []string{"-\t", "*\t", "•", "・"}
	rest := strings.TrimLeft(text, digits)
	if length := len(text) - len(rest); length > longestNumber {
		return text
	} else if length > 0 {
		marks = []string{". ", ".\t", "、"}
	}
	for _, mark := range marks {
		if item, found := strings.CutPrefix(rest, mark); found {
			return "- " + item
		}
	}
	return text
}
