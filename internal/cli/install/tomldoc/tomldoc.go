// Package tomldoc edits one table of a TOML file in place. Every byte outside that table stays, and
// removing a table that was added gives back the original.
package tomldoc

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
)

const bom = "\uFEFF"

// ErrNoTable says that a table exists only through dotted keys, so nothing can be added to it.
var ErrNoTable = errors.New("the table is written as dotted keys")

// Doc is a valid TOML file.
type Doc struct {
	bom, text string
	nodes     []node
}

// node is a table header or a key with its value.
type node struct {
	path       []string
	start, end int
	header     bool
	// inline is true of a key inside braces. brace is the offset after the value's opening brace, or 0.
	inline bool
	brace  int
}

// Field is a key with a value in TOML's notation.
type Field struct{ Key, Value string }

// String writes a string in TOML's notation, which takes JSON's escapes.
func String(text string) string {
	return strings.ReplaceAll(string(hujson.String(text)), "\x7f", `\u007f`)
}

// Strings writes an array of strings in TOML's notation.
func Strings(list []string) string {
	quoted := make([]string, len(list))
	for i, text := range list {
		quoted[i] = String(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// Parse reads a file's content.
func Parse(data []byte) (*Doc, error) {
	d := &Doc{}
	text, marked := strings.CutPrefix(string(data), bom)
	if marked {
		d.bom = bom
	}
	return d, d.load(text)
}

func (d *Doc) load(text string) error {
	d.text, d.nodes = text, nil
	if err := d.Decode(new(any)); err != nil {
		return err
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			d.addPair(table, expression, false)
		} else {
			var at int
			table, at = keyOf(nil, expression)
			d.nodes = append(d.nodes, node{path: table, start: at, end: at, header: true})
		}
	}
	return parser.Error()
}

func (d *Doc) addPair(table []string, pair *unstable.Node, inline bool) {
	path, _ := keyOf(table, pair)
	n := node{path: path, start: int(pair.Raw.Offset), end: int(pair.Raw.Offset + pair.Raw.Length), inline: inline}
	value := pair.Value()
	if value.Kind != unstable.InlineTable {
		d.nodes = append(d.nodes, n)
		return
	}
	n.brace = int(value.Raw.Offset) + 1
	d.nodes = append(d.nodes, n)
	for children := value.Children(); children.Next(); {
		d.addPair(path, children.Node(), true)
	}
}

// keyOf returns the full path of an expression's key, and an offset in that key.
func keyOf(table []string, expression *unstable.Node) (path []string, offset int) {
	path = slices.Clone(table)
	for parts := expression.Key(); parts.Next(); {
		path, offset = append(path, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
	}
	return path, offset
}

// Bytes returns the content.
func (d *Doc) Bytes() []byte { return []byte(d.bom + d.text) }

// Decode fills into from the whole file.
func (d *Doc) Decode(into any) error {
	err := toml.Unmarshal([]byte(d.text), into)
	if err == nil {
		return nil
	}
	reason := strings.TrimPrefix(err.Error(), "toml: ")
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := located.Position()
		reason = fmt.Sprintf("line %d, column %d: %s", line, column, reason)
	}
	return errors.New("not valid TOML: " + reason)
}

// Set gives the table parent.name these fields, whose keys are bare, and keeps its others.
func (d *Doc) Set(parent, name string, fields []Field) error {
	if !d.Has(parent, name) {
		return d.add(parent, name, fields)
	}
	for _, field := range fields {
		if err := d.setField(parent, name, field); err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether anything is set at or below a path.
func (d *Doc) Has(path ...string) bool { return slices.ContainsFunc(d.nodes, under(path...)) }

// Holds reports whether the table parent.name has a field, whose key may be dotted, with its value as written.
func (d *Doc) Holds(parent, name string, field Field) bool {
	n, found := d.find(append([]string{parent, name}, strings.Split(field.Key, ".")...)...)
	return found && strings.HasSuffix(d.text[n.start:n.end], field.Value)
}

// Extend adds fields that the table parent.name lacks, whose keys may be dotted, after its own.
func (d *Doc) Extend(parent, name string, fields []Field) error {
	var pairs []string
	for _, field := range fields {
		pairs = append(pairs, field.pair())
	}
	i := slices.IndexFunc(d.nodes, func(n node) bool { return slices.Equal(n.path, []string{parent, name}) })
	switch {
	case i < 0:
		return ErrNoTable
	case !d.nodes[i].header:
		return d.addInline(d.nodes[i], strings.Join(pairs, ", "))
	}
	end := d.nodes[i].end
	for i++; i < len(d.nodes) && !d.nodes[i].header; i++ {
		end = max(end, d.nodes[i].end)
	}
	at := d.lineEnd(end)
	return d.splice(at, at, d.newline()+strings.Join(pairs, d.newline()))
}

func (d *Doc) setField(parent, name string, field Field) error {
	if n, ok := d.find(parent, name, field.Key); ok {
		key, _, _ := strings.Cut(d.text[n.start:n.end], "=")
		return d.splice(n.start, n.end, key+"= "+field.Value)
	}
	table, ok := d.find(parent, name)
	switch {
	case !ok:
		return fmt.Errorf("%s.%s has no %s", parent, name, field.Key)
	case table.header:
		at := d.lineEnd(table.end)
		return d.splice(at, at, d.newline()+field.pair())
	}
	return d.addInline(table, field.pair())
}

func (d *Doc) add(parent, name string, fields []Field) error {
	var pairs []string
	for _, field := range fields {
		pairs = append(pairs, field.pair())
	}
	// An inline table is closed: no header can add to it.
	if table, ok := d.find(parent); ok && table.brace > 0 {
		return d.addInline(table, name+" = { "+strings.Join(pairs, ", ")+" }")
	}
	newline := d.newline()
	block := "[" + parent + "." + name + "]" + newline + strings.Join(pairs, newline)
	switch {
	case d.text == "":
		return d.load(block + newline)
	case strings.HasSuffix(d.text, "\n"):
		return d.load(d.text + newline + block + newline)
	}
	return d.load(d.text + newline + newline + block)
}

func (d *Doc) addInline(table node, pair string) error {
	if slices.ContainsFunc(d.nodes, func(n node) bool { return n.start >= table.brace && n.start < table.end }) {
		pair += ","
	}
	return d.splice(table.brace, table.brace, pair)
}

// Remove deletes the table parent.name, with all below it.
func (d *Doc) Remove(parent, name string) error {
	text := d.text
	doomed := under(parent, name)
	// Back to front, so that the offsets still to be used stay true.
	for i, n := range slices.Backward(d.nodes) {
		encloses := func(outer node) bool { return doomed(outer) && outer.end > n.start }
		if doomed(n) && !slices.ContainsFunc(d.nodes[:i], encloses) {
			text = without(text, n)
		}
	}
	return d.load(text)
}

func without(text string, n node) string {
	before, after := text[:n.start], text[n.end:]
	if n.inline {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); ok {
			return before + rest
		}
		return strings.TrimSuffix(strings.TrimRight(before, " \t"), ",") + after
	}
	before = before[:strings.LastIndexByte(before, '\n')+1]
	if shorter := trimNewline(before); n.header && strings.HasSuffix(shorter, "\n") {
		before = shorter // The blank line that set the table apart.
	}
	if _, after, ended := strings.Cut(after, "\n"); ended {
		return before + after
	}
	return trimNewline(before)
}

func trimNewline(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

func under(path ...string) func(node) bool {
	return func(n node) bool { return len(n.path) >= len(path) && slices.Equal(n.path[:len(path)], path) }
}

func (d *Doc) find(path ...string) (node, bool) {
	for _, n := range d.nodes {
		if slices.Equal(n.path, path) {
			return n, true
		}
	}
	return node{}, false
}

func (f Field) pair() string { return f.Key + " = " + f.Value }

func (d *Doc) splice(from, to int, text string) error {
	return d.load(d.text[:from] + text + d.text[to:])
}

func (d *Doc) lineEnd(offset int) int {
	return offset + strings.IndexAny(d.text[offset:]+"\n", "\r\n")
}

func (d *Doc) newline() string {
	if strings.Contains(d.text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
