package view

import (
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"ckpt/internal/sys/wording"
)

// Terminal draws views as text.
type Terminal struct {
	// Width is the number of columns, or 0 for a pipe, where nothing is cut.
	Width int
	Color bool
	// Now is the present, in the zone that times are shown in.
	Now time.Time
}

// style is the parameter of an SGR sequence. Only the basic colours are used, which follow the user's theme.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	blue   style = "34"
)

// span is text in one style. Stored text goes through oneLine before it becomes one.
type span struct {
	style style
	text  string
}

// phrase is spans that stay on one line.
type phrase []span

func say(text string) phrase { return phrase{{plain, text}} }

func sayEach(texts []string) []phrase {
	var phrases []phrase
	for _, text := range texts {
		phrases = append(phrases, say(text))
	}
	return phrases
}

// columns measures text. Terminals draw the characters of ambiguous width, such as a chart's, one column wide.
// This is not the library's default condition, which first fills a table of all code points.
func columns() *runewidth.Condition { return &runewidth.Condition{} }

func (p phrase) width() (width int) {
	for _, s := range p {
		width += columns().StringWidth(s.text)
	}
	return width
}

// cut ends a phrase that is wider than room with an ellipsis.
func (p phrase) cut(room int) phrase {
	for i, s := range p {
		width := columns().StringWidth(s.text)
		if width >= room {
			return append(p[:i:i], span{s.style, columns().Truncate(s.text+"…", room, "…")})
		}
		room -= width
	}
	return p
}

// line draws one line, cut to the terminal's width.
func (t Terminal) line(p phrase) string {
	var out strings.Builder
	if t.Width > 0 && p.width() > t.Width {
		p = p.cut(t.Width)
	}
	for _, s := range p {
		if t.Color && s.style != plain && s.text != "" {
			s.text = "\x1b[" + string(s.style) + "m" + s.text + "\x1b[0m"
		}
		out.WriteString(s.text)
	}
	return strings.TrimRight(out.String(), " ") + "\n"
}

// flow draws phrases after a label, and goes on beneath the first when a line is full.
func (t Terminal) flow(label string, phrases ...phrase) string {
	var out strings.Builder
	line := phrase{{faint, label}}
	for i, p := range phrases {
		joined := slices.Concat(line, phrase{{faint, separator}}, p)
		switch {
		case i == 0:
			line = append(line, p...)
		case t.Width > 0 && joined.width() > t.Width:
			out.WriteString(t.line(line))
			line = append(say(strings.Repeat(" ", len(label))), p...)
		default:
			line = joined
		}
	}
	return out.String() + t.line(line)
}

func (t Terminal) ago(at time.Time) string { return wording.Age(t.Now.Sub(at)) }
