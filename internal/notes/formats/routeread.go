package formats

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
	"ckpt/internal/sys/markdown"
)

// routeFrontMatter finds a route's YAML, also under a title or without the lines around it.
func routeFrontMatter(text string) (front, body string, found bool) {
	key := routeKeyOffset(text)
	if key < 0 {
		return "", "", false
	}
	start, end, offset := 0, len(text), 0
	for l := range strings.Lines(text) {
		if strings.TrimRight(l, " \t\n") == "---" {
			if offset > key {
				end = offset
				break
			}
			start = offset
		}
		offset += len(l)
	}
	// Blank lines in place of the title keep the line numbers of errors true.
	return strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:end], text[end:], true
}

// routeKeyOffset finds the first key of a route that is not quoted in a fence, or returns -1.
func routeKeyOffset(text string) int {
	keys := []string{"context_checkpoint:", "active_work:"}
	if !strings.Contains(text, keys[0]) && !strings.Contains(text, keys[1]) {
		return -1
	}
	for l := range markdown.Lines(text) {
		raw := text[l.Start:l.End]
		if l.Kind != markdown.Code && (strings.HasPrefix(raw, keys[0]) || strings.HasPrefix(raw, keys[1])) {
			return l.Start
		}
	}
	return -1
}

func (d *Document) readRoute(front, body string) error {
	file, err := decodeRoute(front)
	if err != nil {
		return err
	}
	h := file.Header
	d.Format, d.Route, d.AgentType, d.Tokens, d.Consumed = Route, string(h.Route), string(h.AgentType), int(h.Tokens), int(h.Consumed)
	slices.SortStableFunc(file.History, func(a, b historyEntry) int {
		return parseTime(string(b.Timestamp)).Compare(parseTime(string(a.Timestamp)))
	})
	d.carried = carried{
		Status: scalar(file.Work.Status), Phase: scalar(file.Work.Phase), Created: scalar(h.Created), Count: int(h.Count),
		History: file.History[:min(len(file.History), MaxHistory)], DecisionIDs: map[string]string{},
	}
	d.addGoal(scalar(file.Work.Task))
	for _, entry := range file.Decisions {
		text := string(entry.Decision)
		if entry.Rationale != "" {
			text = strings.TrimRight(text, ". \n") + ". Reason: " + string(entry.Rationale)
		}
		d.add(decisions, element{text: text})
		d.carried.DecisionIDs[checkpoint.LineID(text)] = string(entry.ID)
	}
	d.addExtension(file.Extension)
	d.readRouteBody(body)
	return nil
}

func decodeRoute(front string) (file routeFile, err error) {
	if len(front) > maxFrontMatter || strings.Count(front, ",") > maxLines {
		return file, fmt.Errorf("its front matter is larger than the limit of %d MB or %d values; shorten it", maxFrontMatter>>20, maxLines)
	}
	var root yaml.Node
	if err = yaml.Unmarshal([]byte(front), &root); err == nil {
		if err = checkYAML(&root, 0); err == nil {
			err = root.Decode(&file)
		}
	}
	if err != nil {
		return file, fmt.Errorf("read its front matter: %w; `ckpt export --format route` shows the form", err)
	}
	return file, nil
}

func checkYAML(node *yaml.Node, depth int) error {
	const longestAlias = 1000
	switch {
	case depth > MaxDepth:
		return fmt.Errorf("line %d is nested deeper than the limit of %d levels", node.Line, MaxDepth)
	case node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys:
		return fmt.Errorf("the mapping at line %d has more than the limit of %d keys", node.Line, maxKeys)
	case node.Alias != nil && (len(flatten(node.Alias)) > longestAlias || len(node.Alias.Content) > longestAlias):
		return fmt.Errorf("the alias at line %d stands for more than the limit of %d bytes", node.Line, longestAlias)
	}
	for _, child := range node.Content {
		if err := checkYAML(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// readRouteBody reads the history under the front matter. Only its first entry is the present:
// of the older ones, what was decided and done still holds.
func (d *Document) readRouteBody(body string) {
	entries := 0
	for _, part := range split(body, func(l markdown.Line) bool {
		when, _ := cutTime(l.Text)
		return !when.IsZero() || strings.Contains(l.Text, "cp-") || l.Level > 1 && strings.HasPrefix(strings.ToLower(l.Text), "checkpoint ")
	}) {
		if strings.Contains(part.text, "| Checkpoint | Saved |") {
			part.text = withoutTables(part.text)
		}
		if part.heading != "" && !strings.EqualFold(part.heading, "checkpoint history") {
			entries++
		}
		for _, item := range outline.Items(part.text) {
			if entries <= 1 || item.Explicit && (item.Section == checkpoint.Decisions || item.Section == checkpoint.Done) {
				d.Items = append(d.Items, item)
			}
		}
	}
}

func withoutTables(text string) string {
	var out strings.Builder
	for l := range strings.Lines(text) {
		if !strings.HasPrefix(l, "|") {
			out.WriteString(l)
		}
	}
	return out.String()
}
