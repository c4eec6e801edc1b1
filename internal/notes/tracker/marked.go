package tracker

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/phrase"
	"ckpt/internal/sys/markdown"
)

// Marked is the text of a heading or a list item, without the status that is written before or after it.
type Marked struct {
	Text string
	// Status is empty if there is none.
	Status checkpoint.TaskStatus
	// Before and After are the status as it is written in each place.
	Before, After string
}

// CutStatus reads "[x] Build", "✅ Build", "[DONE] Build", "Build ✅", "Build (blocked)" and "Build — ✅ Done".
func CutStatus(text string) Marked {
	m := Marked{Text: text}
	start := strings.TrimLeft(text, "*")
	if status, rest, found := CutSymbol(start); found && !strings.HasPrefix(rest, "(http") {
		m.Status, m.Before = status, strings.TrimSpace(start[:len(start)-len(rest)])
	} else if end := strings.IndexByte(start, ']'); end > 0 && start[0] == '[' && !strings.HasPrefix(start[end:], "](") {
		if m.Status, found = ClearStatus(start[:end]); found {
			m.Before = start[:end+1]
		}
	}
	m.Text = strings.TrimSpace(strings.Replace(text, m.Before, "", 1))
	head, tail, status := cutLastStatus(m.Text)
	// An empty box says only that the task is not done, and any other mark in front outranks what follows.
	if status != "" && (m.Status == "" || m.Status == status || m.Status == checkpoint.Pending && status != checkpoint.Completed) {
		m.Text, m.After, m.Status = head, tail, status
	}
	if struck, found := strings.CutPrefix(m.Text, "~~"); found && strings.Contains(struck, "~~") {
		if m.Text = strings.Replace(struck, "~~", "", 1); m.Status == "" && strings.HasSuffix(struck, "~~") || m.Status == checkpoint.Pending {
			m.Status = checkpoint.Cancelled
		}
	}
	return m
}

// cutLastStatus finds a status at the end of a text: after a dash or a colon, in brackets, or with its emoji.
// A remark in brackets may follow it.
func cutLastStatus(text string) (head, written string, status checkpoint.TaskStatus) {
	const longest = 80
	for i := max(1, len(text)-longest); i < len(text); i++ {
		if c := text[i]; c != ':' && (c != ' ' || i+1 == len(text) || isLetter(text[i+1])) && (c < utf8.RuneSelf || !utf8.RuneStart(c)) {
			continue // No separator or emoji starts here.
		}
		tail, separated := text[i:], false
		for _, separator := range [...]string{" - ", " — ", " – ", " → ", " | ", ": ", ":** ", "：", " (", " [", " *(", " **(", "（"} {
			if rest, found := strings.CutPrefix(tail, separator); found {
				tail, separated = rest, true
			}
		}
		if _, _, symbol := CutSymbol(tail); !separated && !symbol {
			continue
		}
		tail, _, _ = strings.Cut(tail, " (")
		tail = strings.Trim(tail, "*_`)]）. ")
		_, rest, _ := CutSymbol(tail)
		// "✅ 3/4 complete" counts tasks.
		if first, _ := utf8.DecodeRuneInString(rest); unicode.IsDigit(first) {
			continue
		}
		if status, found := ClearStatus(tail); found {
			return strings.TrimRight(text[:i], " "), tail, status
		}
	}
	return text, "", ""
}

func isLetter(c byte) bool { return c < utf8.RuneSelf && unicode.IsLetter(rune(c)) }

// Plain returns the text without emphasis, or what is left of it.
func (m Marked) Plain() string {
	text := markdown.Unbold(m.Text)
	if strings.Count(text, "**") == 1 {
		text = strings.TrimSuffix(strings.TrimPrefix(text, "**"), "**")
	}
	return strings.TrimSpace(text)
}

// cutID reads "T-12 Build", "[B3] Build", "2.1 Build" and "Task 4: Build".
func cutID(text string) (id, title string) {
	first, rest, _ := strings.Cut(strings.Replace(text, "：", ": ", 1), " ")
	named := false
	if second, after, _ := strings.Cut(rest, " "); isID(second) && !isID(first) {
		if column, _ := columnNames.Is(phrase.Of(first)); column == Title {
			first, rest, named = second, after, true
		}
	}
	id, title = strings.Trim(first, "[]():.`#"), strings.TrimLeft(rest, "-–—: ")
	number := strings.TrimLeft(strings.TrimLeft(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), "-_")
	isNumber := number != "" && unicode.IsDigit(rune(number[0])) && len(strings.TrimLeft(number, "0123456789.-")) <= 1
	// Without one of these signs it may be a name or an amount, as in "ESP32 backend" and "3 retries".
	setApart := named || id != first || title != rest || strings.ContainsAny(id, ".-")
	if !isNumber || !setApart || title == "" || !isID(id) {
		return "", text
	}
	return id, title
}

// groupStatus reads the heading of a group of tasks, such as "✅ Completed tasks (12)" or "Backlog".
func groupStatus(heading string) checkpoint.TaskStatus {
	heading, _, _ = strings.Cut(strings.Replace(heading, "（", "(", 1), "(")
	for part := range strings.SplitSeq(heading, "/") {
		words := phrase.Of(part)
		bare := taskWords.Strip(words)
		if word, found := statusWords.Is(bare); found && (!word.vague || bare != words || bare == "active" || bare == "open") {
			return word.status
		}
	}
	return ""
}

// CutField reads a line such as "**Status:** done". The column is empty for any other line.
func CutField(text string) (column Column, value string) {
	const longestLabel = 40
	end := strings.IndexAny(text[:min(len(text), longestLabel)], ":：")
	if end < 0 || isID(strings.ReplaceAll(text[:end], " ", "")) {
		return "", ""
	}
	column, _ = columnNames.Is(phrase.Of(text[:end]))
	value = strings.TrimLeft(text[end:], ":：")
	if strings.Count(text[:end], "**") == 1 {
		value = strings.TrimPrefix(value, "**")
	}
	return column, strings.TrimSpace(value)
}
