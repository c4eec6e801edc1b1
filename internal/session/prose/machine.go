package prose

import (
	"strings"
	"unicode/utf8"
)

// machineMade reports whether a trimmed line looks like a log, code or data rather than writing.
func machineMade(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	if looksLikeCode(line) || hasOutputMark(line) || isShellPrompt(first, line) {
		return true
	}
	switch strings.TrimRight(first, ":") {
	case "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "TRACE", "FATAL", "FAIL", "FAILED", "PASS", "npm", "remote":
		return first != "npm" || strings.HasPrefix(line, "npm ERR") || strings.HasPrefix(line, "npm WARN")
	}
	return isStamp(first) || isErrorLabel(first) || mostlySigns(line)
}

// looksLikeCode goes by a line's first and last signs. A link in Markdown starts with a bracket too.
func looksLikeCode(line string) bool {
	opens := strings.IndexByte("{}[<|%\\", line[0]) >= 0 && !strings.Contains(line, "](") || strings.HasPrefix(line, "$ ")
	return opens || strings.IndexByte("{}", line[len(line)-1]) >= 0 || strings.HasSuffix(line, " \\")
}

// hasOutputMark recognises the start of a comment, or of a line of a stack trace, a diff or a terminal's display.
func hasOutputMark(line string) bool {
	for _, mark := range [...]string{
		"at ", "//", "/*", "@@", "+++", "---", "===", "File \"", "Traceback", "⏺", "⎿", "❯", "➜", "│", "├", "└", "✗", "✓",
	} {
		if line[0] == mark[0] && strings.HasPrefix(line, mark) && (mark != "at " || strings.Contains(line, ":")) {
			return true
		}
	}
	return false
}

// isShellPrompt recognises "user@host:~$ ls" by its first field.
func isShellPrompt(first, line string) bool {
	return strings.IndexByte(first, '@') > 0 && (strings.Contains(line, "$ ") || strings.Contains(line, " % "))
}

// isStamp recognises a date, a time or a position in a file.
func isStamp(field string) bool {
	digits, separators := 0, 0
	for i := range len(field) {
		switch c := field[i]; {
		case isDigit(c):
			digits++
		case c == ':' || c == '-' || c == '/':
			separators++
		}
	}
	return separators >= 2 && (digits*2 > len(field) || digits > 0 && strings.HasSuffix(field, ":"))
}

// isErrorLabel recognises "error:", "TypeError:" and the like. A label without its first letter matches in either case.
func isErrorLabel(field string) bool {
	for _, label := range [...]string{"rror:", "Exception:", "fatal:", "panic:", "arning:"} {
		if strings.HasSuffix(field, label) {
			return true
		}
	}
	return false
}

// mostlySigns looks outside backticks for more digits and signs, or wider gaps, than writing has.
// One long path or hash does not make a sentence a program's.
func mostlySigns(line string) bool {
	const longWord, shortLine, strongSign = 12, 24, 3
	letters, signs, inWord, code := 0, 0, 0, false
	for i := range len(line) {
		c := line[i]
		if inWord++; c == ' ' {
			inWord = 0
		}
		switch {
		case c == '`':
			code = !code
		case code || c >= utf8.RuneSelf || isASCIILetter(c):
			letters++
		case c == '=' || c == '\t' || c == '{' || c == '\\':
			signs += strongSign
		case !isPunctuation(c) && inWord <= longWord || c == ' ' && i > 1 && line[i-1] == ' ' && line[i-2] == ' ':
			signs++
		}
	}
	return len(line) > shortLine && signs*5 > letters*2 // Over two signs to five letters.
}

func isPunctuation(c byte) bool {
	switch c {
	case ' ', '*', ',', '.', '(', ')', '\'', '!', '?':
		return true
	}
	return false
}
