package transcript

import (
	"path"
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// foreignText returns an event's text without what ckpt itself wrote or was asked.
func foreignText(event session.Event) string {
	switch {
	case event.Kind == session.Command && printsMemory(event.Subject):
		return ""
	case event.Kind == session.Prompt:
		return withoutSkillCall(record.WithoutOwn(event.Text))
	}
	return record.WithoutOwn(event.Text)
}

// withoutSkillCall drops a first line that calls one of ckpt's skills, which is no request for work.
func withoutSkillCall(prompt string) string {
	if !strings.HasPrefix(prompt, "/") && !strings.HasPrefix(prompt, "$") {
		return prompt
	}
	call, rest, _ := strings.Cut(prompt[1:], "\n")
	name, arguments, _ := strings.Cut(strings.TrimSpace(call), " ")
	if name == "audit" && arguments != "" && arguments[0] != '-' {
		return prompt // Ours takes no request, so this is the user's own skill of that name.
	}
	switch strings.TrimPrefix(name, "ckpt:") {
	case "audit", "checkpoint", "recall", "remember", "whats-next":
		if call == name && strings.HasPrefix(rest, session.PasteStart) {
			// This is the start of the skill's own body.
			_, rest, _ = strings.Cut(rest, session.PasteEnd)
		}
		return strings.TrimSpace(rest)
	}
	return prompt
}

// typedNote returns the text that a prompt gives to the skill "remember", or to "checkpoint pin".
func typedNote(prompt string) string {
	const longest = 8 << 10
	if len(prompt) > longest || !record.StartsWithAny(prompt, "/", "$") || strings.Contains(prompt, session.PasteStart) {
		return ""
	}
	words := slices.DeleteFunc(strings.Fields(strings.TrimPrefix(prompt[1:], "ckpt:")), func(word string) bool { return word == "--critical" || word == "--global" })
	switch {
	case len(words) > 1 && words[0] == "remember":
		return strings.Join(words[1:], " ")
	case len(words) > 2 && words[0] == "checkpoint" && words[1] == "pin":
		return strings.Join(words[2:], " ")
	}
	return ""
}

// printsMemory reports whether a shell command has ckpt print what it has stored.
func printsMemory(command string) bool {
	if !strings.Contains(command, "ckpt") {
		return false
	}
	afterProgram := false
	for word := range strings.FieldsSeq(command) {
		switch word = strings.Trim(word, `'";()`); word {
		case "show", "recall", "load", "brief", "export", "list", "timeline", "task", "resume", "rules":
			if afterProgram {
				return true
			}
		}
		afterProgram = strings.TrimSuffix(path.Base(word), ".exe") == "ckpt"
	}
	return false
}
