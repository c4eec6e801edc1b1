package jsondoc

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// find returns the deepest value on the way to path, and the part of path that is missing.
func (d *Doc) find(path []string) (*hujson.Value, []string) {
	node := &d.root
	for ; len(path) > 0; path = path[1:] {
		i := indexOf(node, path[0])
		if i < 0 {
			break
		}
		node = entries(node)[i].value
	}
	return node, path
}

// entry is a member or an element. lead is its name, or for an element the value itself.
type entry struct{ lead, value *hujson.Value }

func entries(node *hujson.Value) []entry {
	var list []entry
	switch container := node.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			list = append(list, entry{&container.Members[i].Name, &container.Members[i].Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			list = append(list, entry{&container.Elements[i], &container.Elements[i]})
		}
	}
	return list
}

// indexOf takes the last of two members with one name, as the clients do.
func indexOf(node *hujson.Value, key string) int {
	for i, e := range slices.Backward(entries(node)) {
		name := strconv.Itoa(i)
		if e.lead != e.value {
			name = e.lead.Value.(hujson.Literal).String()
		}
		if name == key {
			return i
		}
	}
	return -1
}

// commented reports whether a container has comments of its own, which replacing it would lose.
func commented(node *hujson.Value, alsoAround bool) bool {
	var extras [][]byte
	switch container := node.Value.(type) {
	case *hujson.Object:
		extras = append(extras, container.AfterExtra)
	case *hujson.Array:
		extras = append(extras, container.AfterExtra)
	}
	for _, e := range entries(node) {
		extras = append(extras, e.lead.BeforeExtra)
	}
	if alsoAround {
		extras = append(extras, node.BeforeExtra, node.AfterExtra)
	}
	return bytes.ContainsRune(bytes.Join(extras, nil), '/')
}

func pointer(path []string) string { return strings.Join(path, "/") }
