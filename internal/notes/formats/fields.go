package formats

import (
	"strings"

	"ckpt/internal/notes/phrase"
	"ckpt/internal/sys/markdown"
)

// cutField reads a line such as "- **Category:** insight", and returns the field's one name.
// The name is empty for any other line.
func cutField(l markdown.Line) (name, value string) {
	const longestLabel = 24
	label, _, found := strings.Cut(strings.Replace(l.Text[:min(len(l.Text), longestLabel)], "：", ":", 1), ":")
	if !found || l.Kind != markdown.Bullet && l.Kind != markdown.Text {
		return "", ""
	}
	value = strings.TrimPrefix(strings.TrimPrefix(l.Text[len(label):], ":"), "：")
	if strings.Count(label, "**") == 1 {
		value = strings.TrimPrefix(value, "**")
	}
	switch name = phrase.Of(label); name {
	case "category", "type", "类别":
		name = "category"
	case "description", "learning", "描述":
		name = "description"
	case "example", "examples", "示例":
		name = "example"
	case "usage count", "usagecount", "usage", "uses", "used", "times used", "count", "使用次数":
		name = "uses"
	case "session", "session id":
		name = "session"
	case "timestamp", "date", "time":
		name = "time"
	case "tags", "pinned", "agent", "route", "tokens", "summary":
	default:
		return "", ""
	}
	return name, unescape(strings.TrimSpace(value))
}

// field is a line of an entry. One without a name is free text; a fence is the value of an empty
// field before it, or else an example.
type field struct {
	markdown.Line
	name, value string
}

func fields(text string) []field {
	var out []field
	var code []string
	flush := func() {
		if code != nil && len(out) > 0 {
			if last, block := &out[len(out)-1], strings.Join(code, "\n"); last.name != "" && last.value == "" {
				last.value = block
			} else {
				out = append(out, field{name: "example", value: block})
			}
		}
		code = nil
	}
	for l := range markdown.Lines(text) {
		if l.Kind == markdown.Code {
			code = append(code, l.Text)
			continue
		}
		flush()
		if l.Kind != markdown.Blank && l.Kind != markdown.Delimiter {
			name, value := cutField(l)
			out = append(out, field{Line: l, name: name, value: value})
		}
	}
	flush()
	return out
}

func leadingCount(text string) int {
	number, _, _ := strings.Cut(text, " ")
	n, _ := parseCount(strings.TrimSuffix(number, "x"))
	return n
}
