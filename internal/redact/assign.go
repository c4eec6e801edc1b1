package redact

import "strings"

const valueEnds = " \t\n\"'`\\"

// assignment finds the value in NAME=value, name: value, "name": "value", name := value and the like.
func (s *scanner) assignment(at int) {
	if oneOf(s.byteAt(at-1), "=!<>:+") || s.text[at] == ':' && s.byteAt(at+1) == ':' {
		return
	}
	name, nameStart := s.nameBefore(at)
	if strings.EqualFold(name, "value") {
		name = s.pairName(nameStart)
	}
	kind := classify(name)
	if kind == plainName {
		return
	}
	after := at + 1
	for after < at+3 && oneOf(s.byteAt(after), "=>") {
		after++
	}
	start := blank.skip(s.text, after)
	if s.text[at] == ':' {
		start = s.skipType(start)
	}
	if kind == authorizationName || kind == cookieName {
		s.header(kind, start)
		return
	}
	tight := s.text[at] == '=' && start == at+1 && word.has(s.byteAt(at-1))
	switch {
	case s.quoted(kind, start):
	case s.text[at] == ':' && (s.blockScalar(kind, nameStart, start) || s.plainScalar(kind, nameStart, start)):
	case tight && kind >= tokenName && !lower.any(name) && !oneOf(s.byteAt(nameStart-1), "?&;("):
		s.environment(max(kind, secretName), start)
	default:
		value := s.bareValue(start, oneOf(s.byteAt(nameStart-1), "?&;"))
		inCall := oneOf(s.byteAt(start+len(value)), ",)")
		// An indented "a = b" is a statement. At the margin it is a line of an INI file.
		statement := s.text[at] == '=' && (s.byteAt(nameStart-1) != '\n' || mentionsSecret(value))
		literal := tight && !inCall || after == at+1 && start > after && s.endsLine(start+len(value)) && !statement
		if kind.holdsBare(value, literal) && !echoes(name, value) {
			s.addValue(kind.rule(), start, value)
		}
	}
}

// environment takes the value of NAME=value, which is no expression whatever brackets or dots it holds.
func (s *scanner) environment(kind nameKind, start int) {
	value := s.text[start:min(len(s.text), start+judged)]
	if end := strings.IndexAny(value, valueEnds); end >= 0 {
		// A quote after a bracket shows code after all: TOKEN=getenv("TOKEN").
		if end > 0 && oneOf(value[end-1], "([") && oneOf(value[end], `"'\`) {
			return
		}
		value = value[:end]
	}
	if len(value) < judged {
		value = strings.TrimRight(value, ",;.")
	}
	if !strings.HasPrefix(value, "<") && kind.holdsQuoted(value) {
		s.addValue(kind.rule(), start, value)
	}
}

// echoes reports whether a value is a variable with the name that it is assigned to: refresh_token: refreshToken.
func echoes(name, value string) bool {
	fold := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	return fold(name[strings.LastIndexByte(name, '.')+1:]) == fold(value)
}

// nameBefore returns the name to the left of a separator, without quotes, brackets or emphasis.
func (s *scanner) nameBefore(at int) (name string, start int) {
	end := blank.skipBack(s.text, at)
	for limit := end - 3; end > limit; end-- {
		if b := s.byteAt(end - 1); b != '"' && b != '\'' && b != '\\' && b != ']' && b != '*' && b != '`' {
			break
		}
	}
	start = dotted.skipBack(s.text, end)
	if s.byteAt(start-1) == ' ' && strings.EqualFold(s.text[start:end], "key") {
		start = letter.skipBack(s.text, start-1) // "API key: ..."
	}
	return s.text[start:end], start
}

// skipType steps over the "str =" of `password: str = "x"`, and the end of **Password:**.
func (s *scanner) skipType(start int) int {
	if strings.HasPrefix(s.text[start:], "** ") {
		return start + len("** ")
	}
	if end := word.skip(s.text, start); end > start && strings.HasPrefix(s.text[end:], " = ") {
		return end + len(" = ")
	}
	return start
}

// quoted handles a value in quotes, which may be escaped or never closed, and reports whether there is one.
func (s *scanner) quoted(kind nameKind, start int) bool {
	if oneOf(s.byteAt(start), "br@$NE") && oneOf(s.byteAt(start+1), `"'`) {
		start++
	}
	body := start
	for body < start+3 && s.byteAt(body) == '\\' {
		body++
	}
	if !oneOf(s.byteAt(body), "\"'`") {
		return false
	}
	body++
	line := s.line(body)
	end := closingQuote(line, 0, s.text[start:body])
	if end == len(line) {
		end = len(s.bareValue(body, false))
	}
	// In `"password: " + x + "."` the quote closes a string.
	if value := line[:end]; value != "" && !oneOf(value[0], " ,)") && kind.holdsQuoted(value) {
		scheme := authScheme(value)
		s.addValue(kind.rule(), body+scheme, value[scheme:])
	}
	return true
}

// bareValue returns the unquoted value at start, or "" where a call, an index or a literal of code stands.
// In a query or connection string the next field ends it.
func (s *scanner) bareValue(start int, inQuery bool) string {
	text := s.text[start:min(len(s.text), start+judged)]
	if callee := strings.TrimLeft(text, "&*!"); strings.HasPrefix(text, Mark) || isCall(callee) {
		return ""
	}
	end := 0
	for end < len(text) && !oneOf(text[end], valueEnds) {
		if oneOf(text[end], "&;,") && (inQuery || startsField(text[end+1:])) {
			break
		}
		end++
	}
	if end == judged {
		return text
	}
	return strings.TrimRight(text[:end], ",;.:)]}")
}

// addValue records a value that bareValue returned, with the rest of it if it was too long to judge whole.
func (s *scanner) addValue(rule string, start int, value string) {
	end := start + len(value)
	for len(value) == judged && !oneOf(s.byteAt(end), valueEnds) {
		end++
	}
	s.add(rule, start, end)
}

// isCall reports whether text starts with a name and a bracket that closes on its line or ends it.
func isCall(text string) bool {
	end := (dotted | percentColon).skip(text, 0)
	if end == len(text) || !oneOf(text[end], "([{<") || random(text[:end]) && !dot.any(text[:end]) {
		return false
	}
	rest, _, _ := strings.Cut(text[end+1:], "\n")
	return rest == "" || strings.ContainsAny(rest, ")]}> \"'") || strings.HasSuffix(rest, ",")
}

func startsField(text string) bool {
	end := (letter | underscore).skip(text, 0)
	return end > 0 && strings.HasPrefix(text[end:], "=")
}

// endsLine reports whether nothing but a comment or a full stop follows on the line.
func (s *scanner) endsLine(i int) bool {
	if s.byteAt(i) == '.' {
		i++
	}
	i = blank.skip(s.text, i)
	return oneOf(s.byteAt(i), "\n#\"'`") || strings.HasPrefix(s.text[i:], `\n`)
}
