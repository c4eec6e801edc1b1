package policy

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
)

const (
	titleBytes = 80
	// A shorter sentence, such as "Hi.", is a title only if there is no other.
	shortestTitle = 12
)

// TitleKey is what a session remembers of its title. The words themselves are only ever taken from
// its items, so that what is forgotten there is no title either.
func TitleKey(title string) uint32 { return checkpoint.KeyOf(title) }

// Title names a piece of work: by the latest goal that was written down, else by the user's sentence
// with the given key, else by the request in hand. It is empty if there is none of them.
func Title(items []checkpoint.Item, key uint32) string {
	for i := range slices.Backward(items) {
		if item := &items[i]; item.Section == checkpoint.Goal && item.Explicit && item.Kind == "" {
			return titleOf(item.Text)
		}
	}
	for i := range items {
		if item := &items[i]; key != 0 && (item.Kind.ByUser() || item.Section == checkpoint.Goal) {
			for _, span := range item.Sentences() {
				if title := titleOf(item.Text[span.From:span.To]); TitleKey(title) == key {
					return title
				}
			}
		}
	}
	if goal := slices.IndexFunc(items, func(item checkpoint.Item) bool { return item.Section == checkpoint.Goal }); goal >= 0 {
		return titleOf(request(&items[goal], items))
	}
	return ""
}

// request returns the first sentence of a prompt that can say what is wanted.
func request(prompt *checkpoint.Item, items []checkpoint.Item) string {
	spans := prompt.Sentences()
	for _, span := range spans {
		text := prompt.Text[span.From:span.To]
		leadsIn := strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
		if !span.Pasted && !leadsIn && len(text) >= shortestTitle && !isRule(text, items) {
			return text
		}
	}
	return prompt.Text[spans[0].From:spans[0].To]
}

func isRule(sentence string, items []checkpoint.Item) bool {
	return slices.ContainsFunc(items, func(item checkpoint.Item) bool {
		return item.Section == checkpoint.Rules && strings.Contains(item.Text, sentence)
	})
}

func titleOf(sentence string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(sentence), "\n")
	return prose.Clip(strings.TrimRight(line, ".。 \r"), titleBytes)
}
