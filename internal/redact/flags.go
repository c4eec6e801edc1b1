package redact

import "strings"

// prose lists the words that follow an option or a command where it is talked about, not run.
const prose = " flag flags option options argument parameter command is are and or to for with in as was when on instead " +
	"value password secret token that which from into then but will does takes needs works fails via here "

// flag finds the value of an option that is named for a secret, such as --password.
func (s *scanner) flag(at int) {
	end := urlSafe.skip(s.text, at)
	kind := classify(strings.TrimLeft(s.text[at:end], "-"))
	if listed(" --pass --pwd --pw ", s.text[at:end]) {
		kind = passwordName
	}
	if kind != plainName && takesValue(s.text[at:end]) && s.byteAt(end) == ' ' && !s.attached[at] {
		s.argument(kind, blank.skip(s.text, end))
	}
}

// takesValue reports whether a word is an option, and not a switch such as --no-password.
func takesValue(option string) bool {
	return strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--no-") && !strings.HasPrefix(option, "--ask-")
}

// argument judges the word after an option, which in prose and help texts is no value at all.
func (s *scanner) argument(kind nameKind, start int) {
	if s.quoted(kind, start) || oneOf(s.byteAt(start), "-<>|&") {
		return
	}
	if value := s.bareValue(start, false); !listed(prose, value) && kind.holdsBare(value, true) {
		s.addValue(kind.rule(), start, value)
	}
}
