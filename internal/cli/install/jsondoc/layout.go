package jsondoc

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"ckpt/internal/sys/plainjson"
)

func (d *Doc) splice(from, to int, text string) error {
	return d.load(d.text[:from] + text + d.text[to:])
}

// insert appends an entry in the style of the one before it, after any closing comments.
func (d *Doc) insert(container *hujson.Value, key string, value any) error {
	list := entries(container)
	at := d.skipBack(container.EndOffset - 1)
	indent, ownLine := d.indentAt(container.StartOffset)+d.indentUnit(), true
	comma, lead, tail := at, "", ""
	if len(list) > 0 {
		last := list[len(list)-1]
		indent = d.indentAt(last.lead.StartOffset)
		ownLine = bytes.ContainsRune(last.lead.BeforeExtra, '\n') || strings.Contains(d.text[last.value.EndOffset:at], "//")
		if last.hasComma() {
			tail = ","
		} else {
			comma, lead = last.value.EndOffset, ","
		}
	}
	text, err := d.encode(value, indent, ownLine)
	if err != nil {
		return err
	}
	if container.Value.Kind() == '{' {
		text = string(hujson.String(key)) + ": " + text
	}
	if ownLine {
		text = d.newline() + indent + text
	}
	return d.splice(comma, at, lead+d.text[comma:at]+text+tail)
}

// cut undoes insert, for an entry anywhere in its container.
func (d *Doc) cut(list []entry, i int) error {
	e := list[i]
	from, to := d.skipBack(e.lead.StartOffset), e.value.EndOffset
	if i < len(list)-1 || e.hasComma() {
		to = e.comma() + 1
	}
	afterLineComment := !hujson.Extra(bytes.TrimRight(e.lead.BeforeExtra, blanks)).IsValid()
	if afterLineComment && !strings.HasPrefix(strings.TrimLeft(d.text[to:], " \t\r"), "\n") {
		from = e.lead.StartOffset // The comment above must still end with its line.
	}
	if to == e.value.EndOffset && i > 0 {
		comma := list[i-1].comma()
		return d.splice(comma, to, d.text[comma+1:from])
	}
	return d.splice(from, to, "")
}

// hasComma is true of a last entry that has a trailing comma.
func (e entry) hasComma() bool { return e.value.AfterExtra != nil }

func (e entry) comma() int { return e.value.EndOffset + len(e.value.AfterExtra) }

func (d *Doc) skipBack(offset int) int { return len(strings.TrimRight(d.text[:offset], blanks)) }

// spread reports whether a value at offset should take several lines: not in a one-line file.
func (d *Doc) spread(offset int) bool {
	return strings.Contains(d.text[d.root.StartOffset:offset], "\n")
}

func (d *Doc) encode(value any, indent string, spread bool) (string, error) {
	unit := d.indentUnit()
	if !spread {
		indent, unit = "", ""
	}
	text, err := plainjson.Encode(value, indent, unit)
	return strings.ReplaceAll(text, "\n", d.newline()), err
}

func (d *Doc) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *Doc) indentUnit() string {
	unit := ""
	if list := entries(&d.root); len(list) > 0 {
		unit = d.indentAt(list[0].lead.StartOffset)
	}
	return cmp.Or(unit, "  ")
}

func (d *Doc) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// member is encoded as an object that holds only it.
type member struct {
	key   string
	value any
}

func (m member) MarshalJSON() ([]byte, error) {
	value, err := plainjson.Encode(m.value, "", "")
	return fmt.Appendf(nil, "{%s:%s}", []byte(hujson.String(m.key)), value), err
}
