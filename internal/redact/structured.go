package redact

import "strings"

// blockScalar takes the indented lines after YAML's "name: |", and reports whether that is the form.
func (s *scanner) blockScalar(kind nameKind, nameStart, start int) bool {
	if !oneOf(s.byteAt(start), "|>") {
		return false
	}
	body := (hyphen | slashPlus | digit).skip(s.text, start+1)
	indent := nameStart - (blank|hyphen).skipBack(s.text, nameStart)
	end := body
	for end < len(s.text) && s.text[end] == '\n' && blank.skip(s.text, end+1)-(end+1) > indent {
		end += 1 + len(s.line(end+1))
	}
	if end > body {
		body = blank.skip(s.text, body+1)
		if first := s.line(body); body < end && kind.holdsQuoted(first) {
			s.add(kind.rule(), body, end)
		}
	}
	return true
}

// plainScalar takes a passphrase of several words after YAML's "password:", and reports whether
// it did. A sentence there describes a parameter.
func (s *scanner) plainScalar(kind nameKind, nameStart, start int) bool {
	const sentence = " a an the to of for is be if or in it must should not no your this that with "
	if kind != passwordName || s.byteAt(blank.skipBack(s.text, nameStart)-1) != '\n' {
		return false
	}
	value, _, _ := strings.Cut(s.line(start), " #")
	words := strings.Fields(value)
	if len(words) < 2 || !(urlSafe | blank).all(value) || describesSecret(value) {
		return false
	}
	for _, word := range words {
		if listed(sentence, word) || listed(keywords, word) {
			return false
		}
	}
	return s.add(kind.rule(), start, start+len(value))
}

// pairName returns the X of "name: X" or key="X" just before a field called value, as Kubernetes and XML have it.
func (s *scanner) pairName(value int) string {
	const between = " \t\n\"',\\"
	before := strings.TrimRight(s.text[max(0, value-judged):value], between)
	start := dotted.skipBack(before, len(before))
	if label := strings.TrimRight(before[:start], between+":="); len(label) < start && isPairLabel(label[letter.skipBack(label, len(label)):]) {
		return before[start:]
	}
	return ""
}

func isPairLabel(key string) bool {
	return strings.EqualFold(key, "name") || strings.EqualFold(key, "key")
}

// listItem finds the second string of ["--password", "x"] and of setenv("API_KEY", "x").
func (s *scanner) listItem(at int) {
	if !oneOf(s.byteAt(at-1), `"'`) {
		return
	}
	name, nameStart := s.nameBefore(at)
	call := s.byteAt(nameStart-2) == '(' && !lower.any(name) && underscore.any(name)
	if kind := classify(name); kind != plainName && (call || takesValue(name)) {
		if start := blank.skip(s.text, at+1); s.byteAt(start+1) != '-' {
			s.quoted(kind, start)
		}
	}
}
