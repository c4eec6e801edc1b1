package redact

import "strings"

const (
	privateOpen  = "<private>"
	privateClose = "</private>"
)

// tag handles what starts with "<": a private span, a here-document, or an XML element that is named for a secret.
func (s *scanner) tag(at int) {
	if hasPrefixFold(s.text[at:], privateOpen) {
		s.privateSpan(at)
		return
	}
	if s.byteAt(at+1) == '<' && s.byteAt(at-1) != '<' {
		s.hereText(at)
	}
	nameEnd := dotted.skip(s.text, at+1)
	kind := classify(s.text[at+1 : nameEnd])
	if kind == plainName || s.byteAt(nameEnd) != '>' {
		return
	}
	value, rest, _ := strings.Cut(s.text[nameEnd+1:], "<")
	if strings.HasPrefix(rest, "/"+s.text[at+1:nameEnd+1]) && kind.holdsQuoted(strings.TrimSpace(value)) {
		s.add(kind.rule(), nameEnd+1, nameEnd+1+len(value))
	}
}

// privateSpan takes all up to the matching closing tag or, without one, to the end of the text.
// The tag alone between backticks only speaks of the tag.
func (s *scanner) privateSpan(at int) {
	end := at + len(privateOpen)
	if s.byteAt(at-1) == '`' && s.byteAt(end) == '`' {
		return
	}
	for depth := 1; depth > 0 && end < len(s.text); {
		switch {
		case hasPrefixFold(s.text[end:], privateClose):
			depth, end = depth-1, end+len(privateClose)
		case hasPrefixFold(s.text[end:], privateOpen):
			depth, end = depth+1, end+len(privateOpen)
		default:
			end++
		}
	}
	s.add("private", at, end)
}
