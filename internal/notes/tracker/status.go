package tracker

import (
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
)

// spelling lists the ways to write one status. The first of each kind is what an edit writes.
type spelling struct {
	status checkpoint.TaskStatus
	// emoji and boxes are separated by spaces and commas; words are lower case.
	emoji, boxes string
	words        []string
}

var spellings = []spelling{
	{checkpoint.Completed, "✅ ✔ ☑ ✓ 🟢 :white_check_mark: :heavy_check_mark:", "[x],[✓]", []string{
		"done", "complete", "completed", "finished", "closed", "resolved", "fixed", "passed", "pass", "merged",
		"shipped", "verified", "完成", "已完成"}},
	{checkpoint.InProgress, "🔄 🚧 🟡 🔁 ▶ :arrows_counterclockwise: :construction:", "[~],[/],[>]", []string{
		"in progress", "inprogress", "wip", "doing", "started", "active", "ongoing", "running", "working", "review",
		"in review", "partial", "partially", "进行中", "進行中"}},
	{checkpoint.Pending, "⏳ ⌛ ⬜ ☐ 🔲 ⚪ 📋 :hourglass: :hourglass_flowing_sand:", "[ ],[]", []string{
		"pending", "todo", "to do", "open", "not started", "not done", "not complete", "incomplete", "planned",
		"backlog", "queued", "ready", "new", "待办", "待辦", "未开始", "未開始", "未完成", "待处理"}},
	{checkpoint.Failed, "❌ ✗ ✘ ✖ 🔴 :x:", "[!]", []string{
		"failed", "fail", "failing", "error", "broken", "失败", "失敗"}},
	{checkpoint.Blocked, "🚫 ⛔ 🛑 ⏸ :no_entry_sign: :no_entry:", "[?]", []string{
		"blocked", "waiting", "on hold", "paused", "stuck", "阻塞", "已阻塞", "受阻"}},
	{checkpoint.Cancelled, "🗑 ⏭ :wastebasket:", "[-]", []string{
		"cancelled", "canceled", "skipped", "dropped", "abandoned", "won't do", "won’t do", "wontfix", "obsolete",
		"取消", "已取消"}},
}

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

// ParseStatus reads an emoji, a checkbox or a word, in any case. Where a word stands beside a
// symbol, the word decides: "🚫 Cancelled" is not blocked.
func ParseStatus(cell string) (checkpoint.TaskStatus, bool) {
	const mostWords = 6
	status, rest, found := CutSymbol(strings.TrimLeft(cell, "*`- "))
	words := markdown.Words(rest)
	if len(words) > mostWords {
		return status, found
	}
	phrase := strings.Join(words, " ")
	for _, s := range spellings {
		for _, word := range s.words {
			if after, ok := strings.CutPrefix(phrase, word); ok && (after == "" || after[0] == ' ') {
				return s.status, true
			}
		}
	}
	return status, found
}

// isStatus is strict enough to tell a status from a title such as "Review the schema".
func isStatus(cell string) bool {
	_, rest, symbol := CutSymbol(strings.TrimLeft(cell, "*`- "))
	phrase := strings.Join(markdown.Words(rest), " ")
	return symbol && phrase == "" ||
		slices.ContainsFunc(spellings, func(s spelling) bool { return slices.Contains(s.words, phrase) })
}

// CutSymbol takes a checkbox or a status emoji off the front of a text.
func CutSymbol(text string) (status checkpoint.TaskStatus, rest string, found bool) {
	if text == "" || text[0] < 0x80 && text[0] != '[' && text[0] != ':' {
		return "", text, false
	}
	for _, s := range spellings {
		for _, symbol := range append(strings.Split(s.boxes, ","), strings.Fields(s.emoji)...) {
			if len(text) >= len(symbol) && strings.EqualFold(text[:len(symbol)], symbol) {
				return s.status, strings.TrimLeft(text[len(symbol):], "\uFE0F \t"), true
			}
		}
	}
	return "", text, false
}

// spell writes a status in the manner of another status cell: emoji, checkbox, word, or emoji and word.
func spell(status checkpoint.TaskStatus, like string) string {
	s := spellings[slices.IndexFunc(spellings, func(s spelling) bool { return s.status == status })]
	like = strings.TrimLeft(like, "*`- ")
	_, rest, symbol := CutSymbol(like)
	word := s.words[0]
	switch {
	case rest != strings.ToLower(rest) && rest == strings.ToUpper(rest):
		word = strings.ToUpper(word)
	case rest != strings.ToLower(rest):
		word = strings.ToUpper(word[:1]) + word[1:]
	}
	mark := strings.Fields(s.emoji)[0]
	if strings.HasPrefix(like, "[") {
		mark, _, _ = strings.Cut(s.boxes, ",")
	}
	switch {
	case like == "" || symbol && len(markdown.Words(rest)) == 0:
		return mark
	case symbol:
		return mark + " " + word
	}
	return word
}
