package shellrun

import (
	"path"
	"strings"

	"ckpt/internal/shell"
)

const unknown = shell.Unknown

// value returns what the shell makes of a word.
func (r *reader) value(word string) string {
	const longestPath = 1024
	if strings.Contains(word, "mktemp") {
		return "/tmp/" + unknown
	}
	var value strings.Builder
	quote := byte(0)
	for i := 0; i < len(word) && value.Len() <= longestPath; i++ {
		switch c := word[i]; {
		case c == quote:
			quote = 0
		case quote == '\'':
			value.WriteByte(c)
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case c == '\\' && i+1 < len(word) && !isNameByte(word[i+1]):
			i++
			value.WriteByte(word[i])
		case c == '$':
			text, length := r.variable(word[i+1:])
			value.WriteString(text)
			i += length
		case c == '`', quote == 0 && (strings.IndexByte("*?[{(", c) >= 0 || c == '~' && i == 0):
			value.WriteString(unknown)
		default:
			value.WriteByte(c)
		}
	}
	if value.Len() > longestPath {
		return unknown
	}
	return value.String()
}

// variable returns the value and the length of the name that follows a dollar sign.
func (r *reader) variable(text string) (value string, length int) {
	rest, braced := strings.CutPrefix(text, "{")
	for length < len(rest) && isNameByte(rest[length]) {
		length++
	}
	name := rest[:length]
	value, known := r.Variables[name]
	switch {
	case !known && name == "TMPDIR":
		return "/tmp/" + unknown, length
	case !known, braced && !strings.HasPrefix(rest[length:], "}"):
		return unknown, length
	case braced:
		length += len("{}")
	}
	return value, length
}

func isNameByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// within returns name as seen from dir. One that starts with an unknown part may be absolute.
func within(dir, name string) string {
	if dir == "" || hasPrefix(name, "/", unknown) || len(name) > 1 && name[1] == ':' {
		return name
	}
	if strings.Contains(dir+name, unknown) {
		return dir + "/" + name
	}
	return path.Join(dir, name)
}

// IsTemporary reports whether a path is in one of the system's folders for temporary files.
func IsTemporary(name string) bool {
	return hasPrefix(strings.TrimPrefix(name, "/private")+"/", "/tmp/", "/var/tmp/", "/var/folders/")
}

// isByproduct recognises devices, logs, backups and what tools generate, none of which is the work.
func isByproduct(name string) bool {
	switch path.Ext(name) {
	case ".log", ".out", ".err", ".tmp", ".temp", ".bak", ".backup", ".orig", ".rej", ".pid", ".pyc", ".tsbuildinfo":
		return true
	}
	for part := range strings.SplitSeq(name, "/") {
		switch part {
		case ".git", "node_modules", "__pycache__", ".pytest_cache", ".cache", ".venv", ".next", ".turbo", ".DS_Store":
			return true
		}
	}
	switch top, _, _ := strings.Cut(path.Clean(name), "/"); top {
	case "dist", "target", "coverage", "tmp", "$null", "NUL":
		return true
	}
	return path.Clean(name) == "build" || hasPrefix(name, "/dev/", "/proc/")
}
