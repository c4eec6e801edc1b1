package formats

import (
	"errors"
	"fmt"
	"strings"
	"text/template"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/sys/markdown"
	"ckpt/internal/sys/plainjson"
	"ckpt/internal/sys/textfile"
	"ckpt/templates"
)

// Source is what an export shows. Each form uses a part of it.
type Source struct {
	// Checkpoint has the project's pinned notes among its items, and its context object loaded.
	Checkpoint *checkpoint.Checkpoint
	// Brief is the rendered brief.
	Brief string
	// To is the session that a handoff is for.
	To string
	// Recent is newest first: a route's checkpoints, or the last checkpoint of each session.
	Recent []checkpoint.Meta
	// Count is the number of the route's checkpoints, and Since the time of its first.
	Count int
	Since time.Time
	Notes []checkpoint.Note
}

// Export returns a form's file, stamped as ckpt's own.
func Export(format Format, source Source) ([]byte, error) {
	text, err := layOut(format, source)
	if err != nil {
		return nil, fmt.Errorf("export %s: %w", format, err)
	}
	if format != JSON && format != Handoff {
		text += "\n<!-- " + stamp.Blank + " -->\n"
	}
	// The stamp covers the text as it will be read back.
	text, err = textfile.Decode([]byte(text))
	return []byte(stamp.Seal(text)), err
}

func layOut(format Format, s Source) (string, error) {
	switch format {
	case Brief:
		return s.Brief, nil
	case WhatsNext:
		return exportWhatsNext(s.Checkpoint)
	case Route:
		return exportRoute(s)
	case Learnings, EdgeCases:
		return exportNotes(format, s.Notes)
	case History:
		return exportHistory(s.Recent)
	case JSON:
		return exportJSON(newCheckpointFile(s.Checkpoint))
	case Handoff:
		return exportJSON(newHandoffFile(s.Checkpoint, s.To))
	}
	return "", errors.New("there is no such form")
}

func exportJSON(file any) (string, error) {
	text, err := plainjson.Encode(file, "", "  ")
	return text + "\n", err
}

func execute(layout string, data any) (string, error) {
	name := layout + ".md.tmpl"
	text, err := templates.Exports.ReadFile("exports/" + name)
	if err != nil {
		return "", err
	}
	t, err := template.New(name).Funcs(template.FuncMap{
		"line": line, "value": value, "time": formatTime,
		"cell": func(text any) string { return markdown.CellText(fmt.Sprint(text)) },
	}).Parse(string(text))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = t.Execute(&out, data)
	return out.String(), err
}

// blockMarks are the characters that would make the text of a bullet a heading, a list, a quotation,
// a fence, a table, a checkbox or HTML.
const blockMarks = "#>-*+=_[~|<\\"

// line makes any text the text of one bullet. unescape undoes it, but for the line breaks.
func line(text string) string {
	if text = markdown.OneLine(text); strings.IndexAny(text, blockMarks) == 0 || strings.HasPrefix(text, "```") {
		return `\` + text
	}
	return text
}

func unescape(text string) string {
	if rest, escaped := strings.CutPrefix(text, `\`); escaped && strings.IndexAny(rest, blockMarks+"`") == 0 {
		return rest
	}
	return text
}

// value writes the value of a labelled field so that it reads back exactly: on the label's line, or
// in a fence that it cannot close.
func value(text string) string {
	if text == markdown.OneLine(text) {
		return " " + line(text)
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return "\n\n" + fence + "\n" + text + "\n" + fence + "\n"
}
