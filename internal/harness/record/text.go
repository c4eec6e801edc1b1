package record

import (
	"iter"
	"slices"
	"strings"
)

// Inner returns the text inside the first element called tag, or "" if there is none.
func Inner(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inner, _, _ := strings.Cut(rest, "</"+tag+">")
	return strings.TrimSpace(inner)
}

// Elements yields the attributes and the content of each element called tag.
func Elements(text, tag string) iter.Seq2[string, string] {
	return func(yield func(attributes, content string) bool) {
		for {
			_, rest, found := strings.Cut(text, "<"+tag)
			if !found {
				return
			}
			if text = rest; !StartsWithAny(rest, " ", ">") {
				continue
			}
			attributes, rest, _ := strings.Cut(rest, ">")
			content, rest, _ := strings.Cut(rest, "</"+tag+">")
			if text = rest; !yield(attributes, strings.TrimSpace(content)) {
				return
			}
		}
	}
}

// WithoutElements removes the elements with the given names, and all that is inside them. An opening
// tag that is never closed counts only at the start of the text: elsewhere the user is naming it.
func WithoutElements(text string, tags []string) string {
	var kept strings.Builder
	var unclosed []string
	copied := 0
	for at := 0; ; at++ {
		found := strings.IndexByte(text[at:], '<')
		if found < 0 {
			break
		}
		at += found
		tag := openingTag(text[at+1:], tags)
		if tag == "" || slices.Contains(unclosed, tag) {
			continue
		}
		closing := "</" + tag + ">"
		length := strings.Index(text[at:], closing)
		if length < 0 {
			if strings.TrimSpace(text[:at]) == "" {
				return ""
			}
			unclosed = append(unclosed, tag)
			continue
		}
		kept.WriteString(text[copied:at])
		copied = at + length + len(closing)
		at = copied - 1
	}
	if copied == 0 {
		return text
	}
	return kept.String() + text[copied:]
}

func openingTag(text string, tags []string) string {
	for _, tag := range tags {
		if rest, ok := strings.CutPrefix(text, tag); ok && rest != "" && (rest[0] == '>' || rest[0] == ' ') {
			return tag
		}
	}
	return ""
}

// Typed returns what the user typed in the parts of a message: no wrapper element, and nothing of
// ckpt's own. Decoders call it themselves because a rewind counts the prompts that they emitted.
func Typed(parts, wrappers []string) string {
	var typed []string
	for _, part := range parts {
		if text := strings.TrimSpace(WithoutOwn(WithoutElements(part, wrappers))); text != "" {
			typed = append(typed, text)
		}
	}
	return strings.Join(typed, "\n")
}

// WithoutAdvice removes the mark that an agent puts on the option that it prefers, which is not the user's word.
func WithoutAdvice(answer string) string {
	return strings.ReplaceAll(strings.ReplaceAll(answer, " (Recommended)", ""), " (recommended)", "")
}

// StartsWithAny reports whether a text has one of the prefixes.
func StartsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
