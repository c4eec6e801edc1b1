package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
)

// updateItem sets fields of the heading or list item at a line. It reads the file again after each
// step, since a step may add a line.
func updateItem(text string, line int, fields Fields) (string, error) {
	for _, column := range [...]Column{Notes, Output, Owner, Status, Title, ID} {
		value, set := fields[column]
		if !set {
			continue
		}
		d := parse(text)
		row, err := d.at(line)
		if err != nil {
			return "", err
		}
		if row.item.titleEnd > row.Line && (column == Title || column == ID) {
			return "", fmt.Errorf("the title at line %d spans several lines; change it in the file", row.Line)
		}
		switch value = markdown.OneLine(value); column {
		case Status:
			if text, err = d.setStatus(text, row, value); err != nil {
				return "", err
			}
		case Title:
			text = d.rename(text, row, row.ID, value)
		case ID:
			text = d.rename(text, row, value, row.Title)
		default:
			text = d.setField(text, row, column, value)
		}
	}
	return text, nil
}

// line returns a line with the plain spaces that its item was read with.
func (d *document) line(number int) string { return markdown.PlainSpaces(d.lines[number-1]) }

func (d *document) rename(text string, row Row, id, title string) string {
	line := d.line(row.Line)
	if id == row.ID && strings.Contains(line, row.Title) {
		return replaceLine(text, row.Line, replaceLast(line, row.Title, title))
	}
	return replaceLine(text, row.Line, replaceLast(line, row.item.marked.Text, withID(id, title)))
}

func withID(id, title string) string {
	if id == "" {
		return title
	}
	return id + ": " + title
}

// setStatus changes every place in which an item gives its status. Where that is not enough, as for an
// empty box under "In progress", it adds a line that says the status.
func (d *document) setStatus(text string, row Row, name string) (string, error) {
	status, err := StatusNamed(name)
	if err != nil {
		return "", err
	}
	line, it := d.line(row.Line), row.item
	if it.marked.After != "" {
		line = replaceLast(line, it.marked.After, spell(status, it.marked.After))
	}
	if it.marked.Before != "" {
		line = strings.Replace(line, it.marked.Before, spell(status, it.marked.Before), 1)
	} else if it.written() == "" && it.source.Level == 0 {
		line = replaceLast(line, it.source.Text, spell(status, "[ ]")+" "+it.source.Text)
	}
	text = replaceLine(text, row.Line, line)
	f, hasField := it.fields[Status]
	if now, err := parse(text).at(row.Line); hasField || err != nil || now.Status != status {
		text = d.setField(text, row, Status, spell(status, cmp.Or(f.value, "Word")))
	}
	return text, nil
}

// setField changes the line under an item that gives a field, or adds one.
func (d *document) setField(text string, row Row, column Column, value string) string {
	if f, found := row.item.fields[column]; found {
		return replaceLine(text, f.line, replaceLast(d.line(f.line), f.value, value))
	}
	if value == "" {
		return text
	}
	indent := ""
	if source := row.item.source; source.Level == 0 {
		indent = strings.Repeat(" ", max(strings.Index(d.line(row.Line), source.Text), source.Indent+len("- ")))
	}
	return insertAfter(text, row.item.titleEnd, indent+"- "+strings.ToUpper(string(column[:1]))+string(column[1:])+": "+value)
}

// addItem writes a task as the one above it is written, or else as a check box under a new heading.
func (d *document) addItem(text string, above Row, phase string, given Fields) (string, int, error) {
	fields := Fields{Status: string(checkpoint.Pending)}
	maps.Copy(fields, given)
	id := fields[ID]
	if id == "" && above.ID != "" {
		id = d.nextID(above)
	}
	name := withID(id, markdown.OneLine(fields[Title]))
	delete(fields, ID)
	delete(fields, Title)
	var line int
	switch it := above.item; {
	case it == nil:
		text = appendBlock(text, cmp.Or(phase, "To do"), "- [ ] "+name+"\n")
		line = len(parse(text).lines)
	case it.source.Kind == markdown.Heading:
		line = d.endOfSection(text, it.source) + len("\n\n")
		text = insertAfter(text, line-len("\n\n"), "", strings.Repeat("#", it.source.Level)+" "+name, "- Status: Pending")
	default:
		lead, _, _ := strings.Cut(d.line(above.Line), it.source.Text)
		if it.source.Kind != markdown.Bullet {
			lead += "- "
		}
		line = above.last + 1
		text = insertAfter(text, above.last, lead+spell(checkpoint.Pending, cmp.Or(it.marked.Before, "[ ]"))+" "+name)
	}
	text, err := updateItem(text, line, fields)
	return text, line, err
}

// endOfSection returns the last line under a heading that is not empty.
func (d *document) endOfSection(text string, heading markdown.Line) int {
	lines := slices.Collect(markdown.Lines(withoutColours(text)))[heading.Number:]
	end := heading.Number
	for _, line := range lines {
		if line.Kind == markdown.Heading && line.Level <= heading.Level {
			break
		}
		if strings.TrimSpace(d.lines[line.Number-1]) != "" {
			end = line.Number
		}
	}
	return end
}

func replaceLast(text, old, with string) string {
	if i := strings.LastIndex(text, old); i >= 0 {
		return text[:i] + with + text[i+len(old):]
	}
	return text
}
