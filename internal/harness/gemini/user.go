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
		d.compaction(parts[0])
		return
	}
	p := prompt{ID: m.id, Text: typed(parts), At: d.at}
	switch {
	case p.Text == "" || d.isRetry(m, p.Text):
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

// compaction reports a compression and its summary, which may follow the model's reasoning.
func (d *decoder) compaction(summary string) {
	d.emit(session.Event{Kind: session.Compaction})
	if summary = cmp.Or(record.Inner(summary, "state_snapshot"), strings.TrimSpace(summary)); summary != "" {
		d.emit(session.Event{Kind: session.Summary, Text: summary})
	}
}

// warning notes the reason for which a hook refused a reply.
func (d *decoder) warning(text string) {
	if reason, blocked := strings.CutPrefix(text, "Agent execution blocked: "); blocked {
		d.Refusal = record.Hash(strings.TrimSpace(reason))
	}
}

// isRetry recognises the reason that a hook gave for refusing a reply, which the client sends as if the
// user had. A warning has the same words, or the record displays the last prompt while it says something else.
func (d *decoder) isRetry(m message, text string) bool {
	refusal := d.Refusal
	d.Refusal = 0
	if !m.displayed.Present() {
		return record.Hash(text) == refusal
	}
	sent := typed(m.content.Parts())
	if record.Hash(sent) == refusal {
		return true
	}
	repeated := len(d.Anchors) > 0 && d.Anchors[len(d.Anchors)-1].Text == record.Hash(text)
	// A custom command and a file's name are sent as what they stand for.
	return repeated && !strings.Contains(sent, text) && (refusal != 0 || text[0] != '/' && !strings.Contains(text, "@"))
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
		return text == "Please continue." || record.IsLocalCommand(text) || record.StartsWithAny(text, machineOpenings...)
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
		record.NewCommand(command, d.Dir).Finish(session.Unreported, func() string { return output }, d.emit)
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
