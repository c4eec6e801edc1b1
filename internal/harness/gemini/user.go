package gemini

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// wrappers are the elements that the client adds to the user's side.
var wrappers = []string{"session_context", "hook_context", "state_snapshot", "loaded_context"}

// machineOpenings start the user-role texts that the client writes by itself.
var machineOpenings = []string{
	"System: ",
	"This is the Gemini CLI. We are setting up the context",
	"Here is the user's editor context",
	"Here is a summary of changes in the user's editor context",
}

type prompt struct {
	ID   record.ID `json:"id"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
}

// anchor is a message that the user can rewind to.
type anchor struct {
	ID   record.ID `json:"id"`
	Text record.ID `json:"text"`
	// Prompts is how many prompts came before.
	Prompts int `json:"n"`
}

func (d *decoder) user(m message) {
	parts := cmp.Or(m.displayed, m.content).Parts()
	if len(parts) > 0 && strings.Contains(parts[0], "<state_snapshot>") && d.isSummary(m, parts[0]) {
		d.Phase, d.Held = copyingSummary, prompt{}
		d.emit(session.Event{Kind: session.Compaction})
		return
	}
	p := prompt{ID: m.id, Text: typed(parts), At: d.at}
	switch {
	case p.Text == "":
	case m.displayed.Present() || d.Phase == conversing:
		d.converse()
		d.send(p)
	case d.Phase == reopened:
		p.Text = strings.Clone(p.Text)
		d.Phase, d.Held = holding, p
	default:
		d.Phase = max(d.Phase, copying)
		d.moveAnchor(p)
	}
}

// isSummary tells the model's summary, which may follow its reasoning, from a prompt that names the tag.
func (d *decoder) isSummary(m message, text string) bool {
	opens := strings.HasPrefix(strings.TrimSpace(text), "<state_snapshot>")
	return !m.displayed.Present() && d.Phase < copying && (opens || d.Phase == reopened && strings.Contains(text, "</state_snapshot>"))
}

func typed(parts []string) string {
	for i, part := range parts {
		// The files that an @ names follow the prompt, each as a part of its own.
		if before, _, found := strings.Cut(part, "--- Content from referenced files ---"); found {
			parts = append(parts[:i], before)
			break
		}
	}
	return record.Typed(slices.DeleteFunc(parts, func(text string) bool {
		return text == "Please continue." || record.StartsWithAny(text, machineOpenings...)
	}), wrappers)
}

func (d *decoder) send(p prompt) {
	const maxAnchors = 128
	if p.ID != 0 && slices.ContainsFunc(d.Anchors, func(a anchor) bool { return a.ID == p.ID }) {
		return
	}
	d.Anchors = record.Push(d.Anchors, anchor{ID: p.ID, Text: record.Hash(p.Text), Prompts: d.Prompts}, maxAnchors)
	now := d.at
	d.at = p.At
	if command, output, ran := ownCommand(p.Text); ran {
		d.emit(session.Event{Kind: session.Command, Subject: command, Text: output})
	} else {
		d.Prompts++
		d.emit(session.Event{Kind: session.Prompt, Text: p.Text})
	}
	d.at = now
}

// ownCommand recognises the client's account of a command that the user ran with "!".
func ownCommand(text string) (command, output string, ran bool) {
	rest, ran := strings.CutPrefix(text, "I ran the following shell command:\n```sh\n")
	command, rest, _ = strings.Cut(rest, "\n```")
	_, output, _ = strings.Cut(rest, "```\n")
	return command, strings.TrimSuffix(output, "\n```"), ran
}

// moveAnchor notes the new id of a prompt that a rewrite has copied.
func (d *decoder) moveAnchor(p prompt) {
	text := record.Hash(p.Text)
	for i, a := range slices.Backward(d.Anchors) {
		if a.Text == text {
			d.Anchors[i].ID = p.ID
			return
		}
	}
}
