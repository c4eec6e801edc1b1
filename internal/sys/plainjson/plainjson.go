// Package plainjson writes JSON that people and models read, and measures JSON that people wrote.
package plainjson

import (
	"encoding/json"
	"strings"
)

// Encode is json.MarshalIndent without the escapes for HTML. With no indent the result is one line.
func Encode(value any, prefix, indent string) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Depth returns the deepest nesting of a text that may have comments and need not be valid.
// It takes no stack, so it can guard a recursive parser.
func Depth(text string) (deepest int) {
	for depth := 0; text != ""; {
		first, rest := text[0], text[1:]
		switch {
		case first == '{' || first == '[':
			depth++
			deepest = max(deepest, depth)
		case first == '}' || first == ']':
			depth--
		case first == '"':
			rest = afterString(rest)
		case strings.HasPrefix(text, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(text, "/*"):
			_, rest, _ = strings.Cut(rest[1:], "*/")
		}
		text = rest
	}
	return deepest
}

// afterString returns what follows the closing quote of a string that is open at the start of text.
func afterString(text string) string {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[i+1:]
		}
	}
	return ""
}
