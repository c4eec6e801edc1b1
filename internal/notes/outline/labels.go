package outline

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/markdown"
)

// The values of an item's Field that a heading or prefix gives.
const (
	FieldRules    = "rules"
	FieldPinned   = "pinned"
	FieldCritical = "critical_context"
	FieldDeadEnds = "dead_ends"
)

// label is what a heading or a prefix says about the text under it.
type label struct {
	section checkpoint.Section
	field   string
	// lead goes before each text that would mean the opposite without its label.
	lead string
}

// vocabulary is searched in order, so that "Resolved blockers" is done and "Not done" is next.
// A phrase that starts with "=" must be the whole label.
var vocabulary = []struct {
	label
	phrases []string
}{
	{label{checkpoint.Files, "", ""}, []string{"files", "=file changes", "文件"}},
	{label{checkpoint.Decisions, FieldDeadEnds, "Rejected: "}, []string{
		"rejected", "dead end", "dead ends", "failed approaches", "failed attempts", "ruled out", "didn't work",
		"did not work", "已否决", "放弃", "无效方案"}},
	{label{checkpoint.Decisions, FieldDeadEnds, "Tried: "}, []string{"attempted", "tried", "已尝试"}},
	{label{checkpoint.Decisions, "", "Out of scope: "}, []string{"out of scope", "non goals", "non goal", "not doing"}},
	{label{checkpoint.Decisions, FieldRules, "Avoid: "}, []string{"=avoid", "to avoid", "=do not", "=don't", "not to do"}},
	{label{checkpoint.Next, "", ""}, []string{"not done", "not yet", "not started", "to be", "未完成", "未解决"}},
	{label{checkpoint.Next, "", ""}, []string{
		"question", "questions", "pending queries", "open decisions", "pending decisions", "decisions needed", "疑问", "待确认"}},
	{label{checkpoint.Decisions, FieldPinned, ""}, []string{"pinned", "pins"}},
	{label{checkpoint.Decisions, FieldCritical, ""}, []string{
		"critical context", "key context", "important context", "to preserve", "=critical", "=important", "=remember",
		"关键上下文", "重要"}},
	{label{checkpoint.Decisions, FieldRules, ""}, []string{"=rule", "rules", "constraint", "constraints", "规则", "約束", "约束"}},
	{label{checkpoint.Decisions, "", ""}, []string{"decision", "decisions", "decided", "conclusion", "决定", "決定", "决策", "结论"}},
	{label{checkpoint.Done, "", ""}, []string{
		"done", "completed", "finished", "resolved", "fixed", "accomplished", "accomplishments", "progress summary",
		"=progress", "=summary", "=changes", "changes made", "progress so far", "完成", "已解决", "已修复", "进展"}},
	{label{checkpoint.Failing, "", ""}, []string{
		"blocker", "blockers", "blocked", "blocking", "failing", "failures", "=bug", "bugs", "=issue", "issues",
		"=problem", "problems", "=errors", "stuck", "阻塞", "障碍", "失败", "失敗", "问题", "問題"}},
	{label{checkpoint.Next, "", ""}, []string{
		"next", "todo", "todos", "to do", "fixme", "remaining", "pending", "in progress", "action items", "follow up",
		"follow ups", "=plan", "current work", "active work", "=steps", "下一步", "待办", "待辦", "后续", "接下来", "进行中", "计划"}},
	{label{checkpoint.Goal, "", ""}, []string{
		"goal", "goals", "objective", "objectives", "=task", "current task", "original task", "目标", "目標", "当前任务"}},
	{label{checkpoint.Decisions, "", ""}, []string{
		"=context", "=insight", "insights", "=finding", "findings", "=learned", "learnings", "patterns", "=gotcha", "gotchas", "发现"}},
}

// The longest labels, in words and in Chinese characters.
const (
	headingWords = 5
	prefixWords  = 3
	labelRunes   = 8
)

// readLabel looks a heading or prefix up. Anything long is a sentence that merely holds a keyword.
func readLabel(text string, mostWords int) (label, bool) {
	const longest = 120
	if len(text) > longest {
		return label{}, false
	}
	text, _, _ = strings.Cut(text, "(")
	words := markdown.Words(text)
	if len(words) == 0 || len(words) > mostWords {
		return label{}, false
	}
	joined := strings.Join(words, " ")
	for _, term := range vocabulary {
		if slices.ContainsFunc(term.phrases, func(phrase string) bool { return matches(joined, phrase) }) {
			return term.label, true
		}
	}
	return label{}, false
}

func matches(words, phrase string) bool {
	if phrase[0] == '=' {
		return words == phrase[1:]
	}
	before, after, found := strings.Cut(words, phrase)
	if !found || phrase[0] >= utf8.RuneSelf {
		return found && utf8.RuneCountInString(words) <= labelRunes
	}
	return (before == "" || strings.HasSuffix(before, " ")) && (after == "" || after[0] == ' ')
}

// cutPrefix splits "Decision: text", also with a dash or a full-width colon, or as "TODO text".
func cutPrefix(text string) (prefix, rest string, found bool) {
	end, width := len(text), 0
	for _, separator := range []string{": ", "：", ":_ ", ":__ ", ":* ", " — ", " – ", " - "} {
		if i := strings.Index(text[:end], separator); i >= 0 {
			end, width = i, len(separator)
		}
	}
	if word, after, _ := strings.Cut(text, " "); word == "TODO" || word == "FIXME" {
		return word, strings.TrimLeft(after, ":-–— "), true
	}
	if width == 0 {
		prefix, found = strings.CutSuffix(text, ":")
		return prefix, "", found
	}
	return text[:end], strings.TrimSpace(text[end+width:]), true
}

// cutLabel takes a known prefix off a text. One that says more than the section does, such as
// "Blocked on review", is part of the statement and stays.
func cutLabel(text string) (l label, rest string, found bool) {
	prefix, rest, found := cutPrefix(text)
	if !found || strings.Contains(prefix, "`") {
		return label{}, text, false
	}
	if l, found = readLabel(prefix, prefixWords); !found {
		return label{}, text, false
	}
	if rest != "" && slices.ContainsFunc(markdown.Words(prefix), informative) {
		l.lead = ""
		return l, text, true
	}
	return l, rest, true
}

func informative(word string) bool {
	switch word {
	case "key", "final", "main", "design", "step", "action", "up", "made", "modified", "changed", "open", "known", "work":
		return false
	}
	for _, term := range vocabulary {
		for _, phrase := range term.phrases {
			if phrase[0] >= utf8.RuneSelf && strings.Contains(word, phrase) || matches(strings.TrimPrefix(phrase, "="), word) {
				return false
			}
		}
	}
	return true
}

// explains reports whether a line gives the reason for, or the options of, the one before it.
func explains(text string) bool {
	prefix, _, found := cutPrefix(text)
	if !found {
		return false
	}
	switch strings.Join(markdown.Words(prefix), " ") {
	case "reason", "reasons", "reasoning", "why", "because", "rationale", "alternative", "alternatives",
		"alternatives considered", "trade off", "trade offs", "tradeoff", "impact", "cause", "result", "原因", "理由":
		return true
	}
	return false
}

// isMetadata reports whether a line is about the file itself, such as "Updated: 2026-03-02".
func isMetadata(text string) bool {
	prefix, rest, found := cutPrefix(text)
	if !found || strings.Count(rest, " ") > 3 {
		return false
	}
	switch strings.Join(markdown.Words(prefix), " ") {
	case "date", "time", "timestamp", "created", "updated", "last updated", "generated", "saved", "session", "session id",
		"tokens", "token count", "agent", "route", "author", "日期", "时间":
		return true
	}
	return false
}

func isPlaceholder(text string) bool {
	switch strings.ToLower(strings.Trim(text, "_*()[].。 ")) {
	case "", "-", "—", "none", "none yet", "none so far", "nothing", "nothing yet", "n/a", "tbd", "无", "暂无":
		return true
	}
	return false
}
