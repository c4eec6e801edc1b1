package gemini

import (
	"slices"
	"strings"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// phase says how far the client is in rewriting its history, which it does on compression and on
// resume: it appends copies under new ids, then a $patch that removes the originals.
type phase uint8

const (
	conversing phase = iota
	// reopened: the client has opened its log again, and a rewrite may follow.
	reopened
	// holding: a user record followed. It is a summary or a copy unless $set comes next, as after every new message.
	holding
	// copying: a rewrite is under way that opened with unmarked text, and copyingSummary one with a tagged summary.
	copying
	copyingSummary
)

// memo is all that one line's meaning needs from the lines before it.
type memo struct {
	Dir   string    `json:"dir,omitempty"`
	Model record.ID `json:"model,omitempty"`

	Phase phase  `json:"phase,omitempty"`
	Held  prompt `json:"held,omitzero"`

	Prompts int      `json:"prompts,omitempty"`
	Anchors []anchor `json:"anchors,omitempty"`
	Replies []reply  `json:"replies,omitempty"`

	// Jobs holds the process ids of background commands, and the ids of the calls of running subagents.
	Jobs []string `json:"jobs,omitempty"`
	// Refusal is the reason that a hook gave for refusing the last reply.
	Refusal record.ID `json:"refusal,omitempty"`

	record.Document

	Unknowns record.Unknowns `json:"unknowns,omitempty"`
}

// message is a record of the log that is not an operation.
type message struct {
	id                       record.ID
	kind                     string
	content, displayed       record.Value
	model, tokens, toolCalls record.Value
}

type decoder struct {
	memo
	source harness.Source

	// The time of the line in hand, and where its events go.
	at   time.Time
	sink func(session.Event)
}

// NewDecoder implements harness.Agent.
func (Agent) NewDecoder(source harness.Source, saved []byte) harness.Decoder {
	return &decoder{memo: record.Load[memo](saved), source: source}
}

func (d *decoder) Memo() []byte {
	d.Keep()
	return record.Save(d.memo)
}

func (d *decoder) Decode(line []byte, emit func(session.Event)) {
	d.at, d.sink = time.Time{}, emit
	row := record.Line(line)
	// An older release's transcript is one document.
	if record.IsIndented(row) {
		var opens bool
		if row, opens = d.Take(row); opens {
			d.header()
		}
	}
	d.operation(row)
}

func (d *decoder) emit(event session.Event) {
	event.At, event.Subagent = d.at, d.source.Subagent
	d.sink(event)
}

func (d *decoder) operation(row record.Value) {
	var m message
	var messages record.Value
	for key, value := range row.Members() {
		switch key {
		case "id":
			m.id = record.Hash(value.Text())
		case "timestamp", "startTime":
			d.at = value.Time()
		case "type":
			m.kind = value.Text()
		case "content":
			m.content = value
		case "displayContent":
			m.displayed = value
		case "model":
			m.model = value
		case "tokens":
			m.tokens = value
		case "toolCalls":
			m.toolCalls = value
		case "projectHash":
			m.kind = "header"
		case "messages":
			messages = value
		default:
			d.directive(key, value)
		}
	}
	switch m.kind {
	case "header":
		d.header()
		// A document may be all on one line.
		for message := range messages.Elements() {
			if message.Member("messages") == "" {
				d.operation(message)
			}
		}
	case "user":
		d.user(m)
	case "gemini":
		d.reply(m)
	case "info", "warning":
		d.warning(m.content.Texts())
	case "", "error":
	default:
		if m.content.Present() {
			d.Unknowns.Report(m.kind, d.emit)
		}
	}
}

func (d *decoder) header() {
	if d.Dir = projectOf(d.source); d.Dir != "" {
		d.emit(session.Event{Kind: session.Setting, Dir: d.Dir})
	}
}

// directive decodes a member such as $set, by which the client changes what it has logged.
func (d *decoder) directive(name string, argument record.Value) {
	switch name {
	case "$set":
		switch {
		case argument.Member("sessionId").Present():
			d.converse()
			d.Phase = reopened
		case d.Phase != copyingSummary && argument.Member("lastUpdated").Present():
			d.converse()
		}
	case "$patch":
		if (d.Phase == holding || d.Phase == copying) && argument.Member("removeIds").Present() {
			d.at = d.Held.At
			d.compaction(d.Held.Text)
		}
		d.Phase, d.Held = conversing, prompt{}
	case "$rewindTo":
		d.converse()
		d.rewindTo(record.Hash(argument.Text()))
	default:
		if strings.HasPrefix(name, "$") {
			d.Unknowns.Report(name, d.emit)
		}
	}
}

// converse ends any rewrite. A record that was held back turns out to be the user's.
func (d *decoder) converse() {
	if d.Phase == holding {
		d.send(d.Held)
	}
	d.Phase, d.Held = conversing, prompt{}
}

// rewindTo discards the message with this id and all that came after it.
func (d *decoder) rewindTo(id record.ID) {
	kept := d.Prompts
	if i := slices.IndexFunc(d.Anchors, func(a anchor) bool { return a.ID == id }); i >= 0 {
		kept = d.Anchors[i].Prompts
	} else if i := slices.IndexFunc(d.Replies, func(r reply) bool { return r.ID == id }); i >= 0 {
		kept = d.Replies[i].Prompts
	}
	if kept < d.Prompts {
		d.emit(session.Event{Kind: session.Rewind, Turns: d.Prompts - kept})
		d.Prompts = kept
		d.Anchors = slices.DeleteFunc(d.Anchors, func(a anchor) bool { return a.Prompts >= kept })
	}
}
