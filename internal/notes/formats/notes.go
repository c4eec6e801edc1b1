package formats

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
)

const (
	edgeCase        = "edge-case"
	defaultCategory = "insight"
	// longestNote ends an entry of loose lines that never ends itself.
	longestNote = 8 << 10
)

// exportNotes lists notes in the order in which they were first remembered.
func exportNotes(format Format, notes []checkpoint.Note) (string, error) {
	title, notes := "Accumulated learnings", slices.Clone(notes)
	if format == EdgeCases {
		title = "Edge cases"
		notes = slices.DeleteFunc(notes, func(n checkpoint.Note) bool { return !strings.EqualFold(n.Category, edgeCase) })
	}
	slices.Reverse(notes)
	slices.SortStableFunc(notes, func(a, b checkpoint.Note) int { return a.Created.Compare(b.Created) })
	return execute("notes", struct {
		Title string
		Notes []checkpoint.Note
	}{title, notes})
}

// noteReader follows the entries of a notes file. An entry ends at a heading, at a field that it
// already has, or at the next plain bullet.
type noteReader struct {
	notes []checkpoint.Note
	note  checkpoint.Note
	// when and category are what the headings above say; title is a heading that names one note.
	when            time.Time
	category, title string
	has             map[string]bool
	// last is the field that a line without a label continues.
	last string
	// listed says that the note is a plain bullet.
	listed bool
}

func (d *Document) readNotes(text string) {
	r := noteReader{has: map[string]bool{}}
	all := fields(text)
	// The text between the title and the first entry is an introduction.
	if first := slices.IndexFunc(all, func(f field) bool {
		return f.Kind == markdown.Bullet || f.name != "" || f.Level > 1
	}); first > 0 {
		all = all[first:]
	}
	for _, f := range all {
		if len(r.note.Text)+len(r.note.Example) > longestNote && (f.name == "" || r.has[f.name]) {
			r.finish()
		}
		switch {
		case f.Kind == markdown.Heading:
			r.heading(f)
		case f.name != "":
			r.field(f)
		default:
			r.text(f)
		}
	}
	r.finish()
	for i := range r.notes {
		if n := &r.notes[i]; d.Format == EdgeCases {
			if n.Category != "" && n.Category != edgeCase {
				n.Tags = append(n.Tags, n.Category)
			}
			n.Category = edgeCase
		} else {
			n.Category = cmp.Or(n.Category, defaultCategory)
		}
	}
	d.Notes = r.notes
}

func (r *noteReader) heading(f field) {
	r.finish()
	when, rest := cutTime(f.Text)
	if !when.IsZero() {
		r.when = when
	}
	if r.category = ""; f.Level == 1 {
		return
	}
	if isCategory(rest) {
		r.category = categoryName(rest)
	} else {
		r.category, r.title = cutCategory(rest)
	}
}

func (r *noteReader) field(f field) {
	if r.has[f.name] && (f.name == "category" || f.name == "description") {
		r.finish()
	}
	r.has[f.name], r.last = true, f.name
	switch f.name {
	case "category":
		r.note.Category = categoryName(f.value)
	case "description", "summary":
		r.note.Text, r.last = joinLines(r.note.Text, f.value), "description"
	case "example":
		r.note.Example = joinLines(r.note.Example, f.value)
	case "uses":
		r.note.Uses = leadingCount(f.value)
	case "pinned":
		r.note.Critical = strings.EqualFold(f.value, "yes") || strings.EqualFold(f.value, "true")
	case "time":
		r.note.Created, _ = cutTime(f.value)
	case "tags":
		for tag := range strings.SplitSeq(f.value, ",") {
			if tag = unescape(strings.TrimSpace(tag)); tag != "" {
				r.note.Tags = append(r.note.Tags, tag)
			}
		}
	}
}

func (r *noteReader) text(f field) {
	text := markdown.Unbold(f.Text)
	plain := f.Kind == markdown.Bullet && f.Indent == 0 && r.title == "" && (len(r.has) == 0 || r.listed)
	switch {
	case plain:
		r.finish()
		r.note.Category, r.note.Text = cutCategory(text)
		r.listed = true
	case r.last == "example" && !strings.HasPrefix(f.Text, "**"):
		r.note.Example = joinLines(r.note.Example, text)
	default:
		r.note.Text = joinLines(r.note.Text, text)
	}
}

func (r *noteReader) finish() {
	note := r.note
	if r.title != "" && note.Text != "" {
		note.Text = r.title + ": " + note.Text
	}
	if note.Text = cmp.Or(note.Text, r.title); strings.TrimSpace(note.Text) != "" {
		note.Category, note.Created, note.Uses = cmp.Or(note.Category, r.category), cmp.Or(note.Created, r.when), max(note.Uses, 1)
		r.notes = append(r.notes, note)
	}
	r.note, r.title, r.last, r.listed = checkpoint.Note{}, "", "", false
	clear(r.has)
}

func joinLines(text, more string) string {
	if text == "" || more == "" {
		return text + more
	}
	return text + "\n" + more
}

func categoryName(text string) string {
	name := strings.Join(strings.Fields(strings.ToLower(strings.Trim(text, "*`[] "))), "-")
	if strings.HasPrefix(name, "edge_case") || strings.HasPrefix(name, edgeCase) {
		return edgeCase
	}
	return name
}

// isCategory reports whether a heading or a prefix is one word, and so can only name a kind of note.
func isCategory(text string) bool {
	return text != "" && (!strings.ContainsAny(text, " :：") || categoryName(text) == edgeCase && len(text) <= len("[edge cases]"))
}

// cutCategory reads "[pattern] text" and "Pattern: text". Any other word before a colon may be the
// subject of the note, so only the usual categories count there.
func cutCategory(text string) (category, rest string) {
	if name, rest, found := strings.Cut(text, "] "); found && strings.HasPrefix(name, "[") && len(name) > 2 && isCategory(name[1:]) {
		return categoryName(name), rest
	}
	name, rest, _ := strings.Cut(text, ": ")
	usual := []string{defaultCategory, "pattern", "decision", edgeCase, "question", "optimization", "error", "gotcha"}
	if rest != "" && isCategory(name) && slices.Contains(usual, categoryName(name)) {
		return categoryName(name), rest
	}
	return "", text
}
