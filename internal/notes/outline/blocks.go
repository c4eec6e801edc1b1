package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ckpt/internal/notes/tracker"
	"ckpt/internal/sys/markdown"
)

const (
	// wrapWidth is the shortest line that is taken to have been wrapped by its writer.
	wrapWidth = 68
	// longestCode is the longest fenced text that counts as a command of the statement before it.
	longestCode = 200
	// longestBlock ends a statement that never ends itself.
	longestBlock = 4 << 10
)

// blocks joins wrapped lines into statements, and drops what is no statement: long code and the
// headers of tables.
func blocks(text string) []markdown.Line {
	var out []markdown.Line
	var code []string
	var previous markdown.Line
	flushCode := func() {
		if command := markdown.OneLine(strings.Join(code, " ")); command != "" && len(command) <= longestCode && len(out) > 0 {
			if last := &out[len(out)-1]; last.Kind != markdown.Heading && strings.HasSuffix(last.Text, ":") {
				last.Text += " `" + command + "`"
			}
		}
		code = nil
	}
	for line := range markdown.Lines(text) {
		if line.Kind != markdown.Code && code != nil {
			flushCode()
		}
		switch {
		case line.Kind == markdown.Code:
			code = append(code, line.Text)
		case line.Kind == markdown.Delimiter && previous.Kind == markdown.Row:
			out = out[:len(out)-1]
		case line.Kind == markdown.Text && continues(previous, line) && len(out[len(out)-1].Text) < longestBlock:
			out[len(out)-1].Text += " " + line.Text
		case line.Kind != markdown.Blank && line.Kind != markdown.Delimiter:
			out = append(out, line)
		}
		previous = line
	}
	flushCode()
	for i := range out {
		out[i].Text = markdown.OneLine(out[i].Text)
	}
	return out
}

// continues tells a wrapped line from a new note. Notes are often appended with no blank line
// between them, so Markdown's own rule, which joins them all, would repeat old ones as new.
func continues(previous, line markdown.Line) bool {
	if previous.Kind != markdown.Text && previous.Kind != markdown.Bullet {
		return false
	}
	text := markdown.Unbold(line.Text)
	if _, _, marked := tracker.CutSymbol(text); marked || strings.HasPrefix(line.Text, "**") {
		return false
	}
	if _, _, labelled := cutLabel(text); labelled {
		return false
	}
	if column, _ := tracker.CutField(text); column == tracker.Status {
		return false
	}
	if line.Indent > previous.Indent {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(previous.Text)
	first, _ := utf8.DecodeRuneInString(text)
	long := previous.End-previous.Start >= wrapWidth
	return !strings.ContainsRune(".!?:。！？：", last) && (long || last == ',' && unicode.IsLower(first))
}
