package formats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
	"ckpt/internal/sys/markdown"
)

const importedMark = "@import-"

// ImportedSession returns the id of a session that a place knows only from an entry in a history.
// It must never be taken for the real session of that id.
func ImportedSession(id string, place uint64) string {
	return id + importedMark + strconv.FormatUint(place, 36)
}

func exportHistory(sessions []checkpoint.Meta) (string, error) {
	sessions = slices.Clone(sessions)
	for i := range sessions {
		sessions[i].Session, _, _ = strings.Cut(sessions[i].Session, importedMark)
	}
	return execute("history", sessions)
}

func (d *Document) readHistory(text string) {
	level := 0
	parts := split(text, func(l markdown.Line) bool {
		when, _ := cutTime(l.Text)
		if level == 0 && (l.Level > 1 || !when.IsZero()) {
			level = l.Level
		}
		return l.Level == level || !when.IsZero()
	})
	for _, part := range parts[1:] {
		if entry := readSession(part); len(entry.Items) > 0 || entry.Agent != "" {
			d.Sessions = append(d.Sessions, entry)
		}
	}
	if len(parts) == 1 {
		d.Items = outline.Items(text) // A plain list: its lines are worth keeping all the same.
	}
}

func readSession(part part) checkpoint.Checkpoint {
	var entry checkpoint.Checkpoint
	var title string
	entry.Created, title = cutTime(part.heading)
	var rest strings.Builder
	body := withoutHeading(part.text)
	for _, f := range fields(body) {
		switch f.name {
		case "session":
			entry.Session = f.value
		case "agent":
			entry.Agent = f.value
		case "route":
			entry.Route = f.value
		case "tokens":
			entry.Tokens = leadingCount(f.value)
		case "summary", "description":
			entry.Summary = f.value
		case "time":
			entry.Created, _ = cutTime(f.value)
		default:
			rest.WriteString(body[f.Start:f.End] + "\n")
		}
	}
	if id, named := strings.CutPrefix(title, "Session"); named && !strings.Contains(strings.Trim(id, ": "), " ") {
		entry.Session, title = cmp.Or(entry.Session, strings.Trim(id, ": ")), ""
	}
	if entry.Summary = cmp.Or(entry.Summary, title); entry.Summary != "" {
		entry.Items = append(entry.Items, goal.item(entry.Summary))
	}
	entry.Items = rank(append(entry.Items, outline.Items(rest.String())...))
	entry.Session = cmp.Or(entry.Session, checkpoint.LineID(part.text))
	return entry
}
