package transcript

import (
	"path"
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

// printsMemory reports whether a shell command has ckpt print what it has stored.
func printsMemory(command string) bool {
	if !strings.Contains(command, "ckpt") {
		return false
	}
	afterProgram := false
	for word := range strings.FieldsSeq(command) {
		switch word = strings.Trim(word, `'";()`); word {
		case "show", "recall", "load", "brief", "export", "list", "timeline", "task", "resume":
			if afterProgram {
				return true
			}
		}
		afterProgram = strings.TrimSuffix(path.Base(word), ".exe") == "ckpt"
	}
	return false
}
