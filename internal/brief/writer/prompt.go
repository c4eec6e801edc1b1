// Package writer asks a model to condense a session, and checks what comes back. It does no I/O.
package writer

import (
	"fmt"
	"slices"
	"strings"
	"text/template"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/templates"
)

// Prompt returns what the model is asked: to condense the long brief and the last written one, to fit a
// brief of budget tokens. Its size is bounded, however long the session. It is empty if there is nothing to tell.
func Prompt(state *session.State, tree brief.Tree, layers policy.Layers, budget int) (string, error) {
	// A word takes about two tokens with its marks and names, and a third of the room goes to what ckpt adds.
	const tokensPerWord, fewestWords, mostWords = 2.6, 60, 700
	items, earlier := brief.ForWriter(state, tree, layers)
	if len(items) == 0 {
		return "", nil
	}
	record, err := brief.Render(brief.Input{Title: "Session", Items: items}, brief.Options{Budget: brief.FullBudget, Layers: layers})
	if err != nil {
		return "", err
	}
	fields := struct {
		Words           int
		Earlier, Record string
	}{Words: min(max(int(float64(budget)/tokensPerWord), fewestWords), mostWords), Earlier: sections(earlier), Record: record.Text}
	var prompt strings.Builder
	err = template.Must(template.New("writer").Parse(templates.Writer)).Execute(&prompt, fields)
	return prompt.String(), err
}

func sections(items []checkpoint.Item) string {
	var text strings.Builder
	for _, section := range checkpoint.Sections() {
		first := slices.IndexFunc(items, func(item checkpoint.Item) bool { return item.Section == section })
		for i, item := range items {
			if i == first {
				fmt.Fprintf(&text, "## %s\n", section)
			}
			if item.Section == section {
				fmt.Fprintf(&text, "- %s\n", item.Text)
			}
		}
	}
	return text.String()
}
