package brief

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
		for _, b := range bullets(lines, section) {
			s.Lines = append(s.Lines, b.Text)
			out.room += 2 * len(b.Text)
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

// Bullet is one line of a brief, as it is shown.
type Bullet struct {
	Section checkpoint.Section
	Text    string
	// Inherited says that all of it comes from an earlier session.
	Inherited bool
}

// Bullets returns the lines under the brief's headings, in order.
func (b Brief) Bullets() (all []Bullet) {
	for _, section := range checkpoint.Sections() {
		all = append(all, bullets(b.lines, section)...)
	}
	return all
}

// bullets returns the lines that a section shows.
func bullets(lines []line, section checkpoint.Section) (shown []Bullet) {
	if section == checkpoint.Conversation {
		return conversation(lines)
	}
	for i := range lines {
		l := &lines[i]
		if l.section != section || !l.isShown() || l.beside != nil {
			continue
		}
		b := Bullet{section, l.label + l.text(), l.Inherited}
		for j := 0; section == checkpoint.Files && j < len(lines); j++ {
			if other := &lines[j]; other.beside == l && other.isShown() {
				b.Text, b.Inherited = b.Text+", "+other.wording, b.Inherited && other.Inherited
			}
		}
		shown = append(shown, b)
	}
	return shown
}

// conversation returns the excerpts in order, with the prompts of the goal in their places. A gap at the
// start of one stands for messages as well as for sentences.
func conversation(lines []line) (excerpts []Bullet) {
	var shown []*line
	for i := range lines {
		if l := &lines[i]; (l.section == checkpoint.Conversation || l.isPrompt()) && l.isShown() {
			shown = append(shown, l)
		}
	}
	if !slices.ContainsFunc(shown, func(l *line) bool { return !l.isPrompt() }) {
		return nil
	}
	slices.SortStableFunc(shown, func(a, b *line) int { return cmp.Compare(a.Order, b.Order) })
	for i, l := range shown {
		if l.isPrompt() {
			excerpts = append(excerpts, Bullet{checkpoint.Conversation, l.pointer(), l.Inherited})
			continue
		}
		text := l.text()
		if i > 0 && l.sharesBullet(shown[i-1]) {
			last := &excerpts[len(excerpts)-1]
			last.Text = strings.TrimSuffix(last.Text, " "+checkpoint.Gap) + " " + checkpoint.Gap + " " + strings.TrimPrefix(text, checkpoint.Gap+" ")
			continue
		}
		if i > 0 && l.Order > shown[i-1].Order+1 && !strings.HasPrefix(text, checkpoint.Gap) && !strings.HasSuffix(excerpts[len(excerpts)-1].Text, checkpoint.Gap) {
			text = checkpoint.Gap + " " + text
		}
		excerpts = append(excerpts, Bullet{checkpoint.Conversation, l.label + text, l.Inherited})
	}
	return excerpts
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
