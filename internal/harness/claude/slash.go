package claude

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// slash is a command that the user typed. Only the next rows tell whether it starts work.
type slash struct {
	Text string `json:"text,omitempty"`
	// Local says that the client answered by itself, as it does for /goal.
	Local bool `json:"local,omitempty"`
}

// readSlash returns the command in a message, or none if it is one that never starts work.
func readSlash(text string) slash {
	name, arguments := "/"+strings.TrimPrefix(record.Inner(text, "command-name"), "/"), record.Inner(text, "command-args")
	switch {
	case record.IsLocalName(name):
		return slash{}
	case strings.HasPrefix(arguments, session.PasteStart):
		return slash{Text: name + "\n" + arguments}
	}
	return slash{Text: strings.TrimSpace(name + " " + arguments)}
}

// startSlash reports the waiting slash command, now that its body or a response has followed it.
// A name alone does not say what the work is, so the start of the body follows it as a paste.
func (d *decoder) startSlash(body string) {
	text := d.Slash.Text
	d.Slash = slash{}
	if text != "" && !strings.ContainsAny(text, " \n") {
		if purpose := purposeOf(body); purpose != "" {
			text += "\n" + paste(purpose)
		}
	}
	d.prompt(session.Event{Text: text})
}

// purposeOf returns the first prose of a command's body, or that under its heading "Your task".
func purposeOf(body string) string {
	const wanted = 300
	body = record.WithoutElements(body, wrappers)
	if _, task, found := strings.Cut(body, "# Your task\n"); found {
		body = task
	}
	if rest, hasFrontMatter := strings.CutPrefix(body, "---\n"); hasFrontMatter {
		_, body, _ = strings.Cut(rest, "\n---")
	}
	purpose, inCode := "", false
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(line, "**"))
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case inCode || line == "" || isMachineText(line):
		case purpose != "" && (!unicode.IsLetter(first) || len(purpose)+len(line) > wanted):
			return purpose
		case !unicode.IsLetter(first):
		case len(line) > wanted:
			// Half of a secret would not be known for one, so the cut is at a space.
			end := strings.IndexByte(line[wanted:]+" ", ' ')
			return line[:wanted+end] + " …"
		default:
			purpose = strings.TrimSpace(purpose + "\n" + line)
		}
	}
	return purpose
}
