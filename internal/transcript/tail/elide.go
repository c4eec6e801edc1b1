package tail

import (
	"bytes"
	"unicode/utf8"
)

// Gap marks where the middle of a string was left out. The cut knows nothing of secrets: whoever
// redacts the string must then discard the text beside the mark.
const Gap = "\ufff9gap\ufffb"

// Limits on an elided line, in bytes.
const (
	// stringEnds is how much is kept at each end of a string.
	stringEnds = 48 << 10
	// maxArray is the size past which an array's further elements are left out.
	maxArray = 512 << 10
	// maxElided is the size past which the line is given up: it is not the JSON of any client.
	maxElided = 2 << 20
	maxDepth  = 1000
)

// Elide shortens a line of JSON that is longer than MaxLine, as a Reader does.
func Elide(line []byte) []byte {
	if len(line) <= MaxLine {
		return line
	}
	return new(elider).write(line)
}

// elider shortens a stream of JSON and keeps it valid.
type elider struct {
	out []byte
	// open holds the offset in out of each open bracket.
	open []int
	// skipping counts the brackets that must close before a cut array ends.
	skipping int

	inString, escaped bool
	stringStart       int
	givenUp           bool
}

// write takes the next piece of the line and returns the short line so far.
func (e *elider) write(piece []byte) []byte {
	for len(piece) > 0 && !e.givenUp {
		if e.inString {
			piece = e.stringBytes(piece)
		} else {
			e.structure(piece[0])
			piece = piece[1:]
		}
		e.givenUp = len(e.out) > maxElided || len(e.open) > maxDepth
	}
	if e.givenUp {
		return nil
	}
	return e.out
}

func (e *elider) structure(c byte) {
	opens, closes := c == '[' || c == '{', c == ']' || c == '}'
	switch {
	case c == '"':
		e.inString, e.stringStart = true, len(e.out)+1
	case opens && e.skipping > 0:
		e.skipping++
	case opens:
		e.open = append(e.open, len(e.out))
	case closes && e.skipping > 1:
		e.skipping--
	case closes:
		e.skipping, e.open = 0, e.open[:max(len(e.open)-1, 0)]
	case c == ',' && e.skipping == 0 && len(e.open) > 0:
		if start := e.open[len(e.open)-1]; e.out[start] == '[' && len(e.out)-start > maxArray {
			e.skipping = 1
		}
	}
	if e.skipping == 0 {
		e.out = append(e.out, c)
	}
}

// stringBytes takes bytes up to the next quote, and returns the rest.
func (e *elider) stringBytes(piece []byte) []byte {
	text, rest, quoted := bytes.Cut(piece, []byte{'"'})
	backslashes := len(text) - len(bytes.TrimRight(text, `\`))
	e.escaped = (backslashes == len(text) && e.escaped) != (backslashes%2 == 1)
	if quoted {
		e.inString, e.escaped = e.escaped, false
	}
	if e.skipping > 0 {
		return rest
	}
	e.out = append(e.out, piece[:len(piece)-len(rest)]...)
	length := len(e.out) - e.stringStart
	switch {
	case !e.inString && length > 2*stringEnds+len(Gap)+1:
		e.cutString()
	case e.inString && length > 6*stringEnds:
		// The seam is inside what cutString will drop.
		e.out = append(e.out[:e.stringStart+2*stringEnds], e.out[len(e.out)-2*stringEnds:]...)
	}
	return rest
}

// cutString replaces the middle of the string that out ends with.
func (e *elider) cutString() {
	closing := len(e.out) - 1
	head, rest := e.stringStart+stringEnds, closing-stringEnds
	for head > e.stringStart && !canCut(e.out, head) {
		head--
	}
	for rest < closing && !canCut(e.out, rest) {
		rest++
	}
	head += copy(e.out[head:], Gap)
	e.out = append(e.out[:head], e.out[rest:]...)
}

// canCut reports whether no character or escape spans the offset, even in JSON that is itself
// inside a string.
func canCut(text []byte, at int) bool {
	const longestEscape = len(`\u0000`)
	if text[at] == '\\' {
		return text[at-1] != '\\'
	}
	return utf8.RuneStart(text[at]) && bytes.IndexByte(text[max(at-longestEscape, 0):at], '\\') < 0
}
