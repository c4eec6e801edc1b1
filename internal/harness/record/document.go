package record

import "strings"

// Document gathers the messages of a transcript that is one indented JSON document, in which they are
// the elements of a top-level "messages". It is part of a decoder's memo.
type Document struct {
	// Gathered is the part of a message that has been read, and Indent that of its braces.
	Gathered string `json:"gathered,omitempty"`
	Indent   int    `json:"indent,omitempty"`

	buffer []byte
}

// IsIndented reports whether a line is from the inside of such a document.
func IsIndented(line Value) bool { return StartsWithAny(string(line), " ", "\t") }

// Take adds an indented line. It returns the message that the line completes, which is valid until the
// next call, and reports whether the line opens the list.
func (d *Document) Take(line Value) (message Value, opens bool) {
	const maxMessage = 4 << 20
	if d.Gathered != "" {
		d.buffer, d.Gathered = append(d.buffer[:0], d.Gathered...), ""
	}
	text := strings.TrimSpace(string(line))
	switch indent := len(line) - len(text); {
	case len(d.buffer) == 0 && strings.HasPrefix(text, `"messages":`):
		d.Indent = 0
		return "", true
	case text == "{" && (d.Indent == 0 || indent == d.Indent):
		d.buffer, d.Indent = append(d.buffer[:0], '{'), indent
	case len(d.buffer) == 0:
	case indent == d.Indent && (text == "}" || text == "},"):
		message = Line(append(d.buffer, '}'))
		d.buffer = d.buffer[:0]
	case len(d.buffer)+len(line) > maxMessage:
		d.buffer = d.buffer[:0]
	default:
		d.buffer = append(d.buffer, text...)
	}
	return message, false
}

// Keep readies the document to be saved.
func (d *Document) Keep() {
	if d.Gathered == "" {
		d.Gathered = string(d.buffer)
	}
}

// DocumentMember returns the value on a line of an indented document, if the line has that key.
func DocumentMember(line []byte, key string) Value {
	value, found := strings.CutPrefix(strings.TrimSpace(string(Line(line))), `"`+key+`":`)
	if !found {
		return ""
	}
	return Value(strings.Trim(value, " ,"))
}
