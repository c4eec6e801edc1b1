package gemini

import (
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// reply is what has been reported of one model message, which is written again as its tool calls progress.
type reply struct {
	ID record.ID `json:"id"`
	// Prompts is how many prompts came before.
	Prompts int  `json:"n"`
	Spoke   bool `json:"spoke,omitempty"`
	Counted bool `json:"counted,omitempty"`
	// Finished holds the indexes of the tool calls.
	Finished []int `json:"finished,omitempty"`
}

func (d *decoder) reply(m message) {
	const maxReplies = 16
	if m.content.IsArray() && !m.model.Present() {
		// The client made this one up, or copied it.
		if d.Phase == holding {
			d.Phase = copying
		}
		return
	}
	d.converse()
	r, seen := record.Take(&d.Replies, func(r reply) bool { return r.ID == m.id && m.id != 0 })
	if !seen {
		r = reply{ID: m.id, Prompts: d.Prompts}
	}
	if model := record.Changed(&d.Model, m.model.Text()); model != "" {
		d.emit(session.Event{Kind: session.Setting, Model: model})
	}
	if !r.Counted {
		r.Counted = d.usage(m.tokens.Member("total").Int())
	}
	if !r.Spoke {
		r.Spoke = d.prose(strings.TrimSpace(m.content.Texts()))
	}
	for i, call := range slices.Collect(m.toolCalls.Elements()) {
		if !slices.Contains(r.Finished, i) && d.toolCall(call) {
			d.emit(session.Event{Kind: session.ToolCall})
			r.Finished = append(r.Finished, i)
		}
	}
	d.Replies = record.Push(d.Replies, r, maxReplies)
}

func (d *decoder) usage(total int) bool {
	if total > 0 {
		d.emit(session.Event{Kind: session.Usage, Tokens: total, Spent: total})
	}
	return total > 0
}

func (d *decoder) prose(text string) bool {
	if text != "" {
		d.emit(session.Event{Kind: session.Prose, Text: text})
	}
	return text != ""
}
