package redact

import (
	"strings"
	"unicode/utf8"
)

// scanner collects the findings in one text, which holds no control sequences.
type scanner struct {
	text  string
	found []Finding
	// attached holds the options that are known to have their value in their own word, by where they start.
	attached map[int]bool
	// mentioned is the kind of secret that the text has a noun for.
	mentioned awaited
}

func (r *Redactor) scan(text string) []Finding {
	s := scanner{text: text}
	s.repeats(r.given)
	s.tokens()
	s.words()
	s.each('=', (*scanner).assignment)
	s.each(':', (*scanner).colon)
	s.each('-', (*scanner).dash)
	s.each('<', (*scanner).tag)
	s.each('B', (*scanner).bearer)
	s.each(',', (*scanner).listItem)
	s.each('@', (*scanner).dataSource)
	s.each('~', (*scanner).azureSecret)
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			s.add("user-pattern", match[0], match[1])
		}
	}
	return merge(s.found)
}

// each calls a rule wherever its anchor stands, except inside what the rule has just found.
func (s *scanner) each(anchor byte, rule func(s *scanner, at int)) {
	for at := 0; at < len(s.text); {
		skip := strings.IndexByte(s.text[at:], anchor)
		if skip < 0 {
			return
		}
		before := len(s.found)
		rule(s, at+skip)
		at += skip + 1
		if len(s.found) > before {
			at = max(at, s.found[len(s.found)-1].End)
		}
	}
}

func (s *scanner) colon(at int) {
	if strings.HasPrefix(s.text[at:], "://") {
		s.url(at + len("://"))
		return
	}
	s.passwordFile(at)
	s.assignment(at)
}

func (s *scanner) dash(at int) {
	switch {
	case strings.HasPrefix(s.text[at:], keyBegin):
		s.privateKey(at)
	case strings.HasPrefix(s.text[at:], keyEnd):
		s.privateKeyTail(at)
	case s.byteAt(at-1) == ' ':
		s.flag(at)
	}
}

// add records a finding, unless it is empty or lies within a Mark. It reports whether it did.
func (s *scanner) add(rule string, start, end int) bool {
	around := s.text[max(0, min(start, end-len(Mark))):min(len(s.text), start+len(Mark))]
	if start >= end || end-start <= len(Mark) && strings.Contains(around, Mark) {
		return false
	}
	for !utf8.RuneStart(s.byteAt(start)) {
		start--
	}
	for !utf8.RuneStart(s.byteAt(end)) {
		end++
	}
	s.found = append(s.found, Finding{rule, start, end})
	return true
}

// byteAt takes the text to have a line break on either side.
func (s *scanner) byteAt(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

// line returns the rest of the line, up to maxLine bytes.
func (s *scanner) line(start int) string {
	line, _, _ := strings.Cut(s.text[start:min(len(s.text), start+maxLine)], "\n")
	return line
}
