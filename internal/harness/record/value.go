// Package record holds what the agents' adapters share: JSON access, hook payloads, patches and
// telling typed text from wrappers.
package record

import (
	"iter"
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
)

// Value is the JSON text of one value. The empty Value is an absent one.
//
// gjson does the parsing. It unescapes each string that it returns, and none that it passes over. Most of
// a transcript is long strings that no event uses, so use Member beside those, and Members elsewhere.
type Value string

// Line views a transcript line as a Value without copying it. The Value, and all that is taken
// from it, is valid only while the line is.
func Line(line []byte) Value {
	return Value(unsafe.String(unsafe.SliceData(line), len(line)))
}

// Get returns the value at a gjson path.
func (v Value) Get(path string) Value { return Value(gjson.Get(string(v), path).Raw) }

// Member returns one member of an object, or nothing if it is cut short. It reads no further than it must.
func (v Value) Member(name string) Value {
	if !v.isObject() {
		return "" // gjson would look for an object inside a string.
	}
	if member := gjson.Get(string(v), gjson.Escape(name)); v.holdsWhole(member) {
		return Value(member.Raw)
	}
	return ""
}

// Members yields an object's members. It stops at one that is cut short.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.isObject() {
			v.each(yield)
		}
	}
}

// Elements yields an array's elements. It stops at one that is cut short.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.IsArray() {
			v.each(func(_ string, element Value) bool { return yield(element) })
		}
	}
}

func (v Value) each(yield func(string, Value) bool) {
	gjson.Result{Type: gjson.JSON, Raw: string(v)}.ForEach(func(key, value gjson.Result) bool {
		return v.holdsWhole(value) && yield(key.Str, Value(value.Raw))
	})
}

// holdsWhole reports whether a part of v ends before v does. gjson lets one that is cut short run to the end.
func (v Value) holdsWhole(part gjson.Result) bool { return part.Index+len(part.Raw) < len(v) }

// Text returns a string's content, or "" for any other value.
func (v Value) Text() string {
	if len(v) < 2 || v[0] != '"' {
		return ""
	}
	if !strings.Contains(string(v), `\`) {
		return string(v[1 : len(v)-1])
	}
	return gjson.Parse(string(v)).Str
}

// Label returns a string's content or a number's digits, for an identifier that may be either.
func (v Value) Label() string { return gjson.Parse(string(v)).String() }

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

func (v Value) isObject() bool { return strings.HasPrefix(strings.TrimSpace(string(v)), "{") }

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

// Timestamped reads the transcripts whose lines have their time under "timestamp".
type Timestamped struct{}

// TimeOf implements harness.Agent.
func (Timestamped) TimeOf(line []byte) time.Time { return Line(line).Member("timestamp").Time() }
