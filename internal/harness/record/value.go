// Package record holds what the agents' adapters share: JSON access, hook payloads, patches and
// telling typed text from wrappers.
package record

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Value is the JSON text of one value. The empty Value is an absent one.
//
// gjson finds paths and decodes Unicode escapes. Walking a line is done here: gjson's ForEach reads
// every string that it passes byte by byte and unescapes it, and most of a transcript is long strings
// that no event uses. On real sessions that makes a whole brief take about twice as long.
type Value string

// Line views a transcript line as a Value without copying it. The Value, and all that is taken
// from it, is valid only while the line is.
func Line(line []byte) Value {
	return Value(unsafe.String(unsafe.SliceData(line), len(line)))
}

// Get returns the value at a gjson path.
func (v Value) Get(path string) Value { return Value(gjson.Get(string(v), path).Raw) }

// Member returns one member of an object. It reads no further than it must and unescapes nothing.
func (v Value) Member(name string) Value {
	for key, value := range v.Members() {
		if key == name {
			return value
		}
	}
	return ""
}

// Enter is Member for an object or an array that will only be looked into. It saves finding the
// value's end, so the result runs on past it.
func (v Value) Enter(name string) (entered Value) {
	v.walk(name, func(key string, value Value) bool {
		if key == name {
			entered = value
		}
		return key != name
	})
	return entered
}

// Text returns a string's content, or "" for any other value.
func (v Value) Text() string {
	if len(v) < 2 || v[0] != '"' {
		return ""
	}
	if strings.IndexByte(string(v), '\\') < 0 {
		return string(v[1 : len(v)-1])
	}
	return unescape(string(v[1 : len(v)-1]))
}

// Key returns the content of a key that Members gave.
func Key(escaped string) string { return Value(`"` + escaped + `"`).Text() }

// Label returns a string's content or a number's digits, for an identifier that may be either.
func (v Value) Label() string { return gjson.Parse(string(v)).String() }

// unescape handles the one-letter escapes, which are all that most text has, and leaves gjson the rest
// from the first of another kind. It copies the runs between escapes whole, where gjson copies each byte.
func unescape(escaped string) string {
	const letters, meanings = "nt\"\\r/bf", "\n\t\"\\\r/\b\f"
	var text strings.Builder
	text.Grow(len(escaped))
	for {
		i := strings.IndexByte(escaped, '\\')
		if i < 0 || i == len(escaped)-1 {
			text.WriteString(escaped)
			return text.String()
		}
		text.WriteString(escaped[:i])
		if escaped[i+1] == 'u' {
			text.WriteString(gjson.Parse(`"` + escaped[i:] + `"`).Str)
			return text.String()
		}
		if letter := strings.IndexByte(letters, escaped[i+1]); letter >= 0 {
			text.WriteByte(meanings[letter])
		}
		escaped = escaped[i+2:]
	}
}

// Opening returns about the first n bytes of a string's content, at no cost for the rest.
func (v Value) Opening(n int) string {
	if len(v) <= n {
		return v.Text()
	}
	return Value(strings.TrimRight(string(v[:n]), `\`) + `"`).Text()
}

// Int returns a whole number that counts something: 0 for any other value, and never an absurd one.
func (v Value) Int() int {
	const largest = 1 << 40
	n, _ := strconv.ParseInt(string(v), 10, 64)
	return int(min(max(n, 0), largest, math.MaxInt))
}

// True reports whether the value is JSON's true.
func (v Value) True() bool { return v == "true" }

// Present reports whether there is a value other than null.
func (v Value) Present() bool { return v != "" && v != "null" }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v != "" && v[0] == '[' }

// Time returns an RFC 3339 time, or the zero time.
func (v Value) Time() time.Time {
	at, _ := time.Parse(time.RFC3339, v.Text())
	return at.UTC()
}

// Texts returns a string, or the text of an array's parts, one to a line.
func (v Value) Texts() string {
	if !v.IsArray() {
		return v.Text()
	}
	return strings.Join(v.Parts(), "\n")
}

// Parts returns a string as one part, or the "text" of each object in an array.
func (v Value) Parts() []string {
	if !v.IsArray() {
		return []string{v.Text()}
	}
	var parts []string
	for part := range v.Elements() {
		if text := part.Member("text").Text(); text != "" {
			parts = append(parts, text)
		}
	}
	return parts
}
