// Package jsondoc edits a JSON file in place. Every byte outside the edited values stays, comments
// and trailing commas included, and removing what was added gives back the original.
package jsondoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"ckpt/internal/sys/plainjson"
)

const (
	bom    = "\uFEFF"
	blanks = " \t\r\n"
	// maxDepth keeps the recursive parser inside its stack.
	maxDepth = 1000
)

// Doc is a file that holds one object. A path names a value by keys and decimal indexes.
type Doc struct {
	// Vacancies holds, by path, the text of each value that was there but empty when something was
	// first put in it. Remove deletes a container that it empties unless it finds it here.
	Vacancies map[string]string

	bom, text string
	exists    bool
	root      hujson.Value
}

// Parse reads a file's content, which is nil if there is no such file.
func Parse(data []byte, vacancies map[string]string) (*Doc, error) {
	d := &Doc{Vacancies: vacancies, exists: data != nil}
	text, marked := strings.CutPrefix(string(data), bom)
	if marked {
		d.bom = bom
	}
	if plainjson.Depth(text) > maxDepth {
		return nil, fmt.Errorf("nested deeper than the limit of %d", maxDepth)
	}
	return d, d.load(text)
}

func (d *Doc) load(text string) error {
	source := text
	if strings.Trim(text, blanks) == "" {
		source = "{}"
	}
	if strings.Contains(source[strings.LastIndexByte(source, '\n')+1:], "//") {
		source += "\n" // The library wants the end of a comment's line.
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return errors.New("not a JSON object")
	}
	d.text, d.root = text, root
	return nil
}

// Bytes returns the content, or nil if the file should not exist.
func (d *Doc) Bytes() []byte {
	if !d.exists {
		return nil
	}
	return []byte(d.bom + d.text)
}

// Strict reports whether the file is free of comments and trailing commas.
func (d *Doc) Strict() bool { return d.root.IsStandard() }

// HasBOM reports whether the file starts with a byte order mark.
func (d *Doc) HasBOM() bool { return d.bom != "" }

// Get decodes the value at path. It leaves into as it is if there is none.
func (d *Doc) Get(into any, path ...string) error {
	value, rest := d.find(path)
	if len(rest) > 0 {
		return nil
	}
	plain := value.Clone()
	plain.Standardize()
	err := json.Unmarshal(plain.Pack(), into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("unexpected %s in %s", mismatch.Value, strings.Join(path, "."))
	}
	return err
}

// Set puts value at path, adding the objects on the way. An equal value is left as it is written.
func (d *Doc) Set(value any, path ...string) error {
	node, rest := d.find(path)
	if len(rest) == 0 {
		return d.change(node, value, path)
	}
	for _, key := range slices.Backward(rest[1:]) {
		value = member{key, value}
	}
	return d.add(node, path[:len(path)-len(rest)], '{', rest[0], value)
}

// Append adds value to the array at path, which is made if it is missing.
func (d *Doc) Append(value any, path ...string) error {
	node, rest := d.find(path)
	if len(rest) > 0 {
		return d.Set([]any{value}, path...)
	}
	return d.add(node, path, '[', "", value)
}

// Remove deletes the value at path, and the containers that held nothing else.
func (d *Doc) Remove(path ...string) error {
	if _, rest := d.find(path); len(rest) > 0 {
		return nil
	}
	above, last := path[:len(path)-1], path[len(path)-1]
	parent, _ := d.find(above)
	list := entries(parent)
	if len(list) > 1 || commented(parent, len(above) == 0) {
		return d.cut(list, indexOf(parent, last))
	}
	was, vacant := d.Vacancies[pointer(above)]
	switch {
	case len(above) == 0:
		d.exists = vacant
		return d.load(was)
	case vacant:
		return d.splice(parent.StartOffset, parent.EndOffset, was)
	}
	return d.Remove(above...)
}

func (d *Doc) change(node *hujson.Value, value any, path []string) error {
	var have, want any
	text, err := d.encode(value, d.indentAt(node.StartOffset), d.spread(node.StartOffset))
	if err == nil {
		err = errors.Join(d.Get(&have, path...), json.Unmarshal([]byte(text), &want))
	}
	if err != nil || reflect.DeepEqual(have, want) {
		return err
	}
	return d.splice(node.StartOffset, node.EndOffset, text)
}

// add puts one more entry into node, which must be a container of the given kind or null.
func (d *Doc) add(node *hujson.Value, path []string, kind hujson.Kind, key string, value any) error {
	if have := node.Value.Kind(); have != kind && have != 'n' {
		return fmt.Errorf("%s should start with %c", strings.Join(path, "."), kind)
	}
	isRoot := len(path) == 0
	if len(entries(node)) > 0 || commented(node, isRoot) {
		return d.insert(node, key, value)
	}
	var filled any = []any{value}
	if kind == '{' {
		filled = member{key, value}
	}
	if !isRoot {
		d.Vacancies[pointer(path)] = d.text[node.StartOffset:node.EndOffset]
		return d.change(node, filled, path)
	}
	if d.exists {
		d.Vacancies[""] = d.text
	}
	text, err := d.encode(filled, "", true)
	d.exists = true
	return errors.Join(err, d.load(text+d.newline()))
}
