package redact

import "strings"

const (
	keyBegin = "-----BEGIN"
	keyEnd   = "-----END"
	// keyLine is the least width of a line that is taken for key material with no closing line in sight.
	keyLine = 16
	// maxKey is well above the 13 KB of a 16,384-bit RSA key.
	maxKey = 64 << 10
)

// keyLabel returns the end of the BEGIN or END line that starts at i, if it is that of a private key.
func (s *scanner) keyLabel(i int) (end int, ok bool) {
	start := hyphen.skip(s.text, i)
	end = (alnum | blank).skip(s.text, start)
	return hyphen.skip(s.text, end), strings.Contains(s.text[start:end], "PRIVATE KEY")
}

// privateKey takes a PEM or PGP key from its first line to its last, however its lines are quoted
// or joined. Of a key that was cut off it takes what is there. A first line alone is no secret.
func (s *scanner) privateKey(at int) {
	body, ok := s.keyLabel(at)
	if !ok {
		return
	}
	end := s.keyMaterial(body)
	if end == body {
		return
	}
	block := s.text[end:min(len(s.text), end+maxKey)]
	if next := strings.Index(block, "-----"); next >= 0 && strings.HasPrefix(block[next:], keyEnd) {
		end, _ = s.keyLabel(end + next)
	}
	s.add("private-key", at, end)
}

// keyMaterial returns the end of the base64 that follows a key's first line. It steps over what
// editors, logs and source code put between the lines, and over headers such as Proc-Type.
func (s *scanner) keyMaterial(body int) int {
	const firstGap, laterGap = 160, 40
	end, gap, full := body, firstGap, true
	for i := body; i < len(s.text) && i-end <= gap && !strings.HasPrefix(s.text[i:], "-----"); {
		if s.text[i] == '\\' {
			i += 2
			continue
		}
		next := base64.skip(s.text, i)
		line := s.text[i:next]
		adjacent := full && line != "" && strings.Trim(s.text[end:i], "\n\\rn") == "" && end < i
		switch {
		case len(line) >= keyLine && (random(line) || upper.any(line) && len(line) >= 2*keyLine):
			end, gap, full = next, laterGap, true
		case adjacent && (upper.any(line[1:]) || digit.any(line)) && !blank.has(s.byteAt(next)):
			end, full = next, false
		}
		i = max(next, i+1)
	}
	return end
}

// privateKeyTail takes the lines before the last line of a key whose start was cut off.
func (s *scanner) privateKeyTail(at int) {
	end, ok := s.keyLabel(at)
	if !ok {
		return
	}
	start := at
	for first := true; ; first = false {
		lineEnd := len(strings.TrimSuffix(strings.TrimRight(s.text[:start], " \t\n"), `\n`))
		lineStart := base64.skipBack(s.text, lineEnd)
		if s.byteAt(lineStart-1) == '\\' && lineStart < lineEnd {
			lineStart++
		}
		if line := s.text[lineStart:lineEnd]; line == "" || !first && !random(line) {
			break
		}
		start = lineStart
	}
	if random(s.text[start:at]) {
		s.add("private-key", start, end)
	}
}
