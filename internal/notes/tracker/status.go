package tracker

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
)

// spelling lists the symbols of one status. An edit writes the word, or the first of a kind.
type spelling struct {
	status       checkpoint.TaskStatus
	word         string
	emoji, boxes []string
}

var spellings = []spelling{
	{checkpoint.Completed, "done", []string{"✅", "✔", "☑", "✓", "🟢", ":white_check_mark:", ":heavy_check_mark:"}, []string{"[x]", `\[x\]`, "[✓]", "[✔]", "[✅]"}},
	{checkpoint.InProgress, "in progress", []string{"🔄", "🚧", "🟡", "🔁", "▶", ":arrows_counterclockwise:", ":construction:"}, []string{"[~]", `\[\~\]`, "[/]", "[>]"}},
	{checkpoint.Pending, "pending", []string{"⏳", "⌛", "⬜", "☐", "□", "🔲", "⚪", "📋", ":hourglass:", ":hourglass_flowing_sand:"}, []string{"[ ]", `\[ \]`, "[]"}},
	{checkpoint.Failed, "failed", []string{"❌", "✗", "✘", "✖", "🔴", ":x:"}, []string{"[!]"}},
	{checkpoint.Blocked, "blocked", []string{"🚫", "⛔", "🛑", "⏸", ":no_entry_sign:", ":no_entry:"}, []string{"[?]"}},
	{checkpoint.Cancelled, "cancelled", []string{"🗑", "⏭", ":wastebasket:"}, []string{"[-]"}},
}

// emphasis is what may stand around a status without changing it.
const emphasis = "*_`- "

// Statuses lists the states of a task.
func Statuses() []string {
	var names []string
	for _, s := range spellings {
		names = append(names, string(s.status))
	}
	return names
}

// StatusNamed is ParseStatus for what a user types.
func StatusNamed(text string) (checkpoint.TaskStatus, error) {
	status, known := ParseStatus(text)
	if !known {
		return "", fmt.Errorf("unknown status %q; use one of %s", text, strings.Join(Statuses(), ", "))
	}
	return status, nil
}

// ParseStatus reads a text that stands where a status is expected: an emoji, a checkbox, a percentage, or
// a word that it starts with. A clear word outranks a symbol: "🚫 Cancelled" is not blocked, but "✅ Ready" is done.
func ParseStatus(cell string) (checkpoint.TaskStatus, bool) {
	const readBytes = 80
	status, rest, found := CutSymbol(strings.TrimLeft(cell, emphasis))
	if word, known := statusWords.Starts(phrase.Of(rest[:min(len(rest), readBytes)])); known && (!found || !word.vague) {
		return word.status, true
	}
	number, _, isShare := strings.Cut(rest, "%")
	switch percent, err := strconv.Atoi(strings.TrimSpace(number)); {
	case found || !isShare || err != nil:
		return status, found
	case percent <= 0:
		return checkpoint.Pending, true
	case percent < 100:
		return checkpoint.InProgress, true
	}
	return checkpoint.Completed, true
}

// isStatus is strict enough to tell a status from a title such as "Review the schema".
func isStatus(cell string) bool {
	_, found := onlyStatus(cell)
	return found
}

// ClearStatus reads a text that is a status and nothing else, wherever it stands.
func ClearStatus(text string) (checkpoint.TaskStatus, bool) {
	if word, found := onlyStatus(text); found && !word.vague {
		return word.status, true
	}
	return "", false
}

func onlyStatus(text string) (statusWord, bool) {
	const longest = 60
	if len(text) > longest {
		return statusWord{}, false
	}
	status, rest, symbol := CutSymbol(strings.TrimLeft(text, emphasis))
	words := phrase.Of(rest)
	word, found := statusWords.Is(words)
	if symbol && (words == "" || found && word.vague) {
		return statusWord{status: status}, true
	}
	return word, found
}

// CutSymbol takes a checkbox or a status emoji off the front of a text.
func CutSymbol(text string) (status checkpoint.TaskStatus, rest string, found bool) {
	if text == "" || text[0] < utf8.RuneSelf && text[0] != ':' && !IsBox(text) {
		return "", text, false
	}
	for _, s := range spellings {
		symbols := s.emoji
		if IsBox(text) {
			symbols = s.boxes
		}
		for _, symbol := range symbols {
			if len(text) >= len(symbol) && strings.EqualFold(text[:len(symbol)], symbol) {
				return s.status, strings.TrimLeft(text[len(symbol):], "\uFE0F \t"), true
			}
		}
	}
	return "", text, false
}

// IsBox reports whether a status starts with a bracket, which some editors escape.
func IsBox(text string) bool { return strings.HasPrefix(strings.TrimPrefix(text, `\`), "[") }

// spell writes a status in the manner of another: emoji, checkbox, word, or emoji and word.
func spell(status checkpoint.TaskStatus, like string) string {
	s := spellings[slices.IndexFunc(spellings, func(s spelling) bool { return s.status == status })]
	like = strings.TrimLeft(like, emphasis)
	_, rest, symbol := CutSymbol(like)
	word := s.word
	switch {
	case rest != strings.ToLower(rest) && rest == strings.ToUpper(rest):
		word = strings.ToUpper(word)
	case rest != strings.ToLower(rest):
		word = strings.ToUpper(word[:1]) + word[1:]
	}
	mark := s.emoji[0]
	if IsBox(like) {
		mark = s.boxes[0]
	}
	switch {
	case like == "" || symbol && phrase.Of(rest) == "":
		return mark
	case symbol:
		return mark + " " + word
	case like[0] == '[':
		return "[" + word + "]"
	}
	return word
}
