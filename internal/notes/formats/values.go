package formats

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"ckpt/internal/sys/plainjson"
)

// scalar is a string that other tools may write as a number, as they do ids and time stamps.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) == nil {
		return nil
	}
	var number json.Number
	err := json.Unmarshal(data, &number)
	*s = scalar(number)
	return err
}

// number is written as it was read. It may come as "40%"; anything else that is no number is none.
type number string

func (n number) MarshalJSON() ([]byte, error) { return json.Marshal(json.Number(n)) }

func (n *number) UnmarshalJSON(data []byte) error {
	var parsed json.Number
	if json.Unmarshal(bytes.Trim(data, `"% `), &parsed) == nil {
		*n = number(parsed)
	}
	return nil
}

// count is a whole number that people may write in quotes or with separators.
type count int

func (c *count) UnmarshalYAML(node *yaml.Node) error {
	n, ok := parseCount(node.Value)
	if *c = count(n); !ok && (node.Value != "" || node.Kind != yaml.ScalarNode) {
		return fmt.Errorf("line %d: %q is not a whole number", node.Line, node.Value)
	}
	return nil
}

func parseCount(text string) (int, bool) {
	n, err := strconv.Atoi(strings.NewReplacer(",", "", "_", "", " ", "").Replace(strings.TrimSuffix(text, ".0")))
	if err != nil || n < 0 {
		return 0, false
	}
	return n, true
}

// element is an entry of a list. Raw text is JSON that was no string, and goes back as it came.
type element struct {
	text string
	raw  bool
}

func (e element) MarshalJSON() ([]byte, error) {
	if e.raw && json.Valid([]byte(e.text)) {
		return []byte(e.text), nil
	}
	text, err := plainjson.Encode(e.text, "", "")
	return []byte(text), err
}

func (e *element) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &e.text) == nil {
		return nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, data)
	e.text, e.raw = compact.String(), true
	return err
}

func (e element) MarshalYAML() (any, error) { return prose(e.text).MarshalYAML() }

// UnmarshalYAML also reads "- Fix it: soon", which is a mapping to YAML but text to its writer.
func (e *element) UnmarshalYAML(node *yaml.Node) error {
	e.text = flatten(node)
	return nil
}

func flatten(node *yaml.Node) string {
	if node.Alias != nil {
		return node.Alias.Value
	}
	var out strings.Builder
	out.WriteString(node.Value)
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 {
			out.WriteString(": ")
		} else if i > 0 {
			out.WriteString("; ")
		}
		out.WriteString(flatten(child))
	}
	return out.String()
}

// texts is a list, or a single entry where a list was meant.
type texts []element

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = append(append([]byte("["), data...), ']')
	}
	if n := gjson.GetBytes(data, "#").Int(); n > MaxEntries {
		return fmt.Errorf("one of its lists holds %d entries, more than the limit of %d; split it", n, MaxEntries)
	}
	return json.Unmarshal(data, (*[]element)(t))
}

func (t *texts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode {
		*t = texts{{text: flatten(node)}}
		return nil
	}
	return node.Decode((*[]element)(t))
}

func (t texts) strings() []string {
	out := make([]string, len(t))
	for i, e := range t {
		out[i] = e.text
	}
	return out
}

func (t texts) joined() scalar { return scalar(strings.Join(t.strings(), "\n")) }

// prose is text in YAML: written in double quotes, and read whatever its type.
type prose string

func (p prose) MarshalYAML() (any, error) {
	node := &yaml.Node{}
	node.SetString(strings.ToValidUTF8(string(p), "\uFFFD"))
	node.Style = yaml.DoubleQuotedStyle
	return node, nil
}

func (p *prose) UnmarshalYAML(node *yaml.Node) error {
	*p = prose(flatten(node))
	return nil
}
