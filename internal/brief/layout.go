package brief

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"ckpt/internal/checkpoint"
	"ckpt/templates"
)

// maxLayoutGrowth stops a template that writes without end. It may also show each line twice.
const maxLayoutGrowth = 1 << 20

// page is what a template is given.
type page struct {
	Title    string
	Notices  []string
	Sections []pageSection
	Closing  string
}

type pageSection struct {
	Heading string
	Lines   []string
}

type layout struct {
	template *template.Template
	custom   bool
}

// builtInLayout is parsed once, since a report renders a brief for each checkpoint.
var builtInLayout = sync.OnceValue(func() layout {
	return layout{template: template.Must(template.New("brief").Parse(templates.Brief))}
})

// parseLayout returns the user's layout, or the built-in one if custom is empty.
func parseLayout(custom string) (layout, error) {
	if custom == "" {
		return builtInLayout(), nil
	}
	t, err := template.New("brief").Parse(custom)
	if err != nil {
		return layout{}, fmt.Errorf("parse brief template: %w", err)
	}
	return layout{template: t, custom: true}, nil
}

func (l layout) run(f frame, lines []line) (string, error) {
	p := page{Title: f.title, Notices: f.notices, Closing: f.closing(lines)}
	out := boundedWriter{room: maxLayoutGrowth}
	for _, section := range checkpoint.Sections() {
		s := pageSection{Heading: heading(section)}
		for i := range lines {
			if lines[i].shown && lines[i].Section == section {
				s.Lines = append(s.Lines, lines[i].wording)
				out.room += 2 * len(lines[i].wording)
			}
		}
		if len(s.Lines) > 0 {
			p.Sections = append(p.Sections, s)
		}
	}
	if err := l.template.Execute(&out, p); err != nil {
		return "", fmt.Errorf("run brief template (its fields are Title, Notices, Sections with Heading and Lines, and Closing): %w", err)
	}
	return out.text.String(), nil
}

func heading(s checkpoint.Section) string { return capitalised(string(s)) }

// capitalised takes a text that starts in ASCII.
func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

type boundedWriter struct {
	text strings.Builder
	room int
}

func (w *boundedWriter) Write(p []byte) (int, error) {
	if w.room -= len(p); w.room < 0 {
		return 0, errors.New("it writes more than 1 MB of its own")
	}
	return w.text.Write(p)
}
