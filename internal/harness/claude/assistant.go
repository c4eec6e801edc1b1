package claude

import (
	"cmp"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// assistant decodes one content block of an API response; older releases put several in a row.
func (d *decoder) assistant() {
	var id, model, content, usage, stopReason record.Value
	for key, value := range d.row.message.Members() {
		switch key {
		case "id":
			id = value
		case "model":
			model = value
		case "content":
			content = value
		case "usage":
			usage = value
		case "stop_reason":
			stopReason = value
		}
	}
	if d.row.apiError {
		d.endTurn(session.Failed)
		return
	}
	if model.Text() == "<synthetic>" {
		return
	}
	if !d.delegated() {
		d.startSlash("")
		d.InTurn, d.Queue.Unanswered = true, false
		if name := record.Changed(&d.Model, cmp.Or(d.row.requestedModel.Text(), model.Text())); name != "" {
			d.emit(session.Event{Kind: session.Setting, Model: name})
		}
	}
	d.usage(id.Text(), usage)
	if spoke := d.blocks(content); spoke && stopReason.Text() == "end_turn" {
		d.endTurn(session.Succeeded)
	}
}

// blocks reports whether the content held prose.
func (d *decoder) blocks(content record.Value) (spoke bool) {
	if !content.IsArray() {
		return d.prose(content)
	}
	for block := range content.Elements() {
		switch block.Member("type").Text() {
		case "text":
			spoke = d.prose(block.Member("text")) || spoke
		case "tool_use":
			d.emit(session.Event{Kind: session.ToolCall})
			d.toolUse(block)
		}
	}
	return spoke
}

func (d *decoder) prose(value record.Value) bool {
	if d.delegated() {
		return false
	}
	text := strings.TrimSpace(value.Text())
	if text == "" || text == "(no content)" {
		return false
	}
	d.emit(session.Event{Kind: session.Prose, Text: text})
	return true
}

// usage counts a response once. Each of its rows repeats the usage, in older releases with a growing output.
func (d *decoder) usage(messageID string, usage record.Value) {
	// Responses interleave only where subagents write in the session's own file.
	remembered := 4
	if d.subagent {
		remembered = 1
	}
	spent, context := tokens(usage)
	id := record.Hash(messageID)
	counted, _ := record.Take(&d.Responses, func(r response) bool { return r.ID == id && messageID != "" })
	d.Responses = record.Push(d.Responses, response{ID: id, Spent: max(spent, counted.Spent)}, remembered)
	if spent <= counted.Spent {
		return
	}
	d.emit(session.Event{Kind: session.Usage, Tokens: context, Spent: spent - counted.Spent})
}

// tokens returns what a response consumed, and the size of the context after it. The two differ
// when the server iterated: the totals then sum the iterations, each of which read the whole context.
func tokens(usage record.Value) (spent, context int) {
	spent, iterations := sumTokens(usage)
	for iteration := range iterations.Elements() {
		if kind := iteration.Member("type").Text(); kind == "" || kind == "message" {
			context, _ = sumTokens(iteration)
		}
	}
	return spent, cmp.Or(context, spent)
}

func sumTokens(usage record.Value) (sum int, iterations record.Value) {
	for key, value := range usage.Members() {
		switch key {
		case "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens":
			sum += value.Int()
		case "iterations":
			iterations = value
		}
	}
	return sum, iterations
}
