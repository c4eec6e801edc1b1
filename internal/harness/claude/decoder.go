package claude

import (
	"cmp"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// memo is all that one line's meaning needs from the lines before it.
type memo struct {
	Session string    `json:"session,omitempty"`
	Dir     record.ID `json:"dir,omitempty"`
	Branch  record.ID `json:"branch,omitempty"`
	Model   record.ID `json:"model,omitempty"`
	Parent  record.ID `json:"parent,omitempty"`

	Responses []response `json:"responses,omitempty"`
	Calls     []call     `json:"calls,omitempty"`
	// InTurn says that the agent has been asked, or has spoken, since the last TurnEnd.
	InTurn bool `json:"in_turn,omitempty"`

	Jobs []job `json:"jobs,omitempty"`

	Seen    seen     `json:"seen,omitzero"`
	Queue   queue    `json:"queue,omitzero"`
	Anchors []anchor `json:"sent,omitempty"`
	Slash   slash    `json:"slash,omitzero"`
	// Typed is the user's own shell command, whose output is in the next row.
	Typed string `json:"typed,omitempty"`

	Unknowns record.Unknowns `json:"unknowns,omitempty"`
}

// response is the usage already counted for one API response, which spans several rows.
type response struct {
	ID    record.ID `json:"id"`
	Spent int       `json:"spent"`
}

type decoder struct {
	memo
	record.Spawns
	subagent bool

	// The line in hand, and where its events go.
	row  row
	sink func(session.Event)
}

// NewDecoder implements harness.Agent.
func (Agent) NewDecoder(source harness.Source, saved []byte) harness.Decoder {
	return &decoder{memo: record.Load[memo](saved), subagent: source.Subagent}
}

func (d *decoder) Memo() []byte { return record.Save(d.memo) }

func (d *decoder) Decode(line []byte, emit func(session.Event)) {
	d.row, d.sink = parseRow(record.Line(line)), emit
	if isBookkeeping(d.row.kind) || !d.subagent && d.Seen.repeats(&d.row) {
		return
	}
	switch d.row.kind {
	case "queue-operation":
		d.queueOperation(record.Line(line))
	case "user":
		d.settings()
		d.user()
	case "assistant":
		if d.row.parent == "null" && !d.delegated() {
			d.Anchors = nil // A reply with no parent shows that the rows are not chained, so a shared parent is no rewind.
		}
		d.settings()
		d.assistant()
	case "attachment":
		d.attachment()
	case "system":
		d.system()
	default:
		if record.CarriesMessage(record.Line(line)) {
			d.Unknowns.Report(d.row.kind, d.emit)
		}
	}
}

// delegated reports whether the row is a subagent's. The oldest releases mix those into the session's file.
func (d *decoder) delegated() bool { return d.subagent || d.row.sidechain }

func (d *decoder) emit(event session.Event) {
	event.At, event.Subagent = d.row.timestamp.Time(), d.delegated()
	d.sink(event)
}

// settings reports what has changed. Dir is where the session began, since cwd follows the agent's cd.
func (d *decoder) settings() {
	if d.delegated() {
		return
	}
	event := session.Event{Kind: session.Setting}
	if d.Dir == 0 {
		event.Dir = record.Changed(&d.Dir, d.row.cwd.Text())
		event.Headless = event.Dir != "" && isHeadless(d.row.entrypoint.Text())
	}
	event.Branch = record.Changed(&d.Branch, d.row.branch.Text())
	event.Parent = record.Changed(&d.Parent, d.parentSession())
	if event.Dir != "" || event.Branch != "" || event.Parent != "" {
		d.emit(event)
	}
}

// parentSession returns the session that the row was copied from, or that the rows before it were.
func (d *decoder) parentSession() string {
	previous, current := d.Session, d.row.session.Text()
	if current != "" && current != previous {
		d.Session = strings.Clone(current)
	}
	parent := cmp.Or(d.row.forkedFrom.Member("sessionId").Text(), d.row.requestSession.Text(), previous)
	if parent == d.Session {
		return ""
	}
	return parent
}

func (d *decoder) system() {
	switch d.row.subtype.Text() {
	case "compact_boundary":
		d.emit(session.Event{Kind: session.Compaction, Tokens: d.row.compaction.Member("postTokens").Int()})
	case "local_command":
		d.Slash.Local = d.Slash.Text != ""
	case "turn_duration", "stop_hook_summary":
		d.endTurn(session.Succeeded)
	}
}

func (d *decoder) endTurn(outcome session.Outcome) {
	if d.InTurn && !d.delegated() {
		d.InTurn = false
		if outcome != session.Succeeded {
			d.endJobs(isForeground)
		}
		d.emit(session.Event{Kind: session.TurnEnd, Outcome: outcome})
	}
}
