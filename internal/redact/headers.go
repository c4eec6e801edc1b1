package redact

import "strings"

// bearer finds a bearer token with no header's name before it.
func (s *scanner) bearer(at int) {
	const scheme = "Bearer "
	if !strings.HasPrefix(s.text[at:], scheme) {
		return
	}
	start := at + len(scheme)
	if token := strings.TrimRight(s.text[start:(anyToken|percentColon).skip(s.text, start)], ".:"); generated(token) {
		s.add("authorization", start, start+len(token))
	}
}

// authScheme returns the length of the scheme and blanks with which an authorization value starts.
func authScheme(value string) int {
	const schemes = " bearer basic token digest negotiate ntlm apikey api-key key bot oauth ssws splunk aws aws4-hmac-sha256 sharedkey dpop "
	end := urlSafe.skip(value[:min(len(value), 20)], 0)
	if next := blank.skip(value, end); next > end && listed(schemes, value[:end]) {
		return next
	}
	return 0
}

// header finds the value of an Authorization or Cookie header, and leaves the scheme.
func (s *scanner) header(kind nameKind, start int) {
	if s.quoted(kind, start) {
		return
	}
	line := s.line(start)
	scheme := authScheme(line)
	value := s.bareValue(start+scheme, false)
	if strings.Contains(strings.TrimRight(value, "="), "=") || strings.HasSuffix(value, "=") && s.byteAt(start+scheme+len(value)) == '"' {
		// A list of fields runs to the end of the line, or of the string that it stands in.
		ends := "'`\\\""
		if strings.HasSuffix(value, "=") {
			ends = ends[:2]
		}
		if end := strings.IndexAny(line, ends); end >= 0 {
			line = line[:end]
		}
		if kind == authorizationName || kind.holdsQuoted(line) {
			s.add(kind.rule(), start+scheme, start+len(line))
		}
		return
	}
	if generated(value) || scheme > 0 && !placeholder(value) && !listed(" token tokens auth authentication header scheme and or is ", value) {
		s.addValue(kind.rule(), start+scheme, value)
	}
}
