package memory

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ckpt/internal/checkpoint"
)

const defaultCategory = "note"

// MaxCategoryLength is the most bytes of a first word that is taken for a category.
const MaxCategoryLength = 24

// parseNote moves the category, tags and example that a note's text holds into their fields.
func parseNote(note checkpoint.Note) checkpoint.Note {
	text := strings.TrimSpace(note.Text)
	for found := true; found; {
		var tags, example string
		before := len(text)
		text, tags = cutSuffixField(text, "[tags:", "[tag:")
		text, example = cutSuffixField(text, "[example:")
		note.Tags, note.Example = append(note.Tags, tags), cmp.Or(note.Example, example)
		found = len(text) < before
	}
	if note.Category == "" {
		note.Category, text = cutCategory(text)
	}
	tags := strings.FieldsFunc(strings.ToLower(strings.Join(note.Tags, ",")), func(r rune) bool { return strings.ContainsRune(",，、;", r) })
	note.Tags = nil
	for _, tag := range tags {
		if tag = strings.Trim(tag, " \t\n#"); tag != "" && !slices.Contains(note.Tags, tag) {
			note.Tags = append(note.Tags, tag)
		}
	}
	note.Text, note.Category = text, NormalCategory(note.Category)
	return note
}

// cutSuffixField takes a bracketed field such as "[tags: a, b]" off the end of a text.
func cutSuffixField(text string, openers ...string) (rest, value string) {
	if !strings.HasSuffix(text, "]") {
		return text, ""
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case ']':
			depth++
		case '[':
			depth--
		}
		if depth > 0 {
			continue
		}
		for _, opener := range openers {
			if end := i + len(opener); end < len(text) && strings.EqualFold(text[i:end], opener) {
				return strings.TrimSpace(text[:i]), strings.TrimSpace(text[end : len(text)-1])
			}
		}
		break
	}
	return text, ""
}

// cutCategory takes a leading word and colon off a text. "https://…" and "Never do this: …" have none.
func cutCategory(text string) (category, rest string) {
	head, rest, found := strings.Cut(text, ": ")
	if wide, after, ok := strings.Cut(text, "："); ok && (!found || len(wide) < len(head)) {
		head, rest, found = wide, after, true
	}
	if !found {
		head, found = strings.CutSuffix(text, ":")
	}
	inWord := func(r rune) bool { return unicode.IsLetter(r) || r == '-' || r == '_' }
	word := strings.TrimFunc(head, inWord) == "" || NormalCategory(head) == "edge-case"
	if !found || !word || head == "" || len(head) > MaxCategoryLength || changesMeaning(head) {
		return defaultCategory, text
	}
	return head, strings.TrimSpace(rest)
}

// changesMeaning reports whether a text would say something else without this first word.
func changesMeaning(word string) bool {
	return slices.Contains([]string{"never", "always", "avoid", "no", "not", "dont", "forbidden", "deprecated", "禁止", "不要", "避免"}, strings.ToLower(word))
}

// NormalCategory returns a category as it is stored: in lower case, with hyphens between words.
func NormalCategory(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || r == '_' }), "-")
}
