package opencode

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// memo is all that one line's meaning needs from the lines before it.
type memo struct {
	Dir      string    `json:"dir,omitempty"`
	Headless bool      `json:"headless,omitempty"`
	Model    record.ID `json:"model,omitempty"`
	// BusyUntil is when the latest response ended, if the turn went on after it.
	BusyUntil time.Time `json:"busy_until,omitzero"`
	// Summary is held until its response has ended, since the client discards one that is cut off.
	Summary string `json:"summary,omitempty"`
	record.Document

	Unknowns record.Unknowns `json:"unknowns,omitempty"`
}

type decoder struct {
	memo
	source harness.Source

	// The time of the part in hand, and where its events go.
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

func (d *decoder) emit(event session.Event) {
	event.At, event.Subagent = d.at, d.source.Subagent
	d.sink(event)
}

// timeAt reads milliseconds since 1970, or returns the zero time.
func timeAt(value record.Value) time.Time {
	const year9999 = 253_370_764_800_000
	if milliseconds, _ := strconv.ParseInt(string(value), 10, 64); milliseconds > 0 && milliseconds < year9999 {
		return time.UnixMilli(milliseconds).UTC()
	}
	return time.Time{}
}

func (d *decoder) Decode(line []byte, emit func(session.Event)) {
	d.at, d.sink = time.Time{}, emit
	row := record.Line(line)
	if record.IsIndented(row) {
		row, _ = d.Take(row)
	}
	d.message(row, true)
}

// message decodes one message or, at the top, a whole export that is on one line.
func (d *decoder) message(row record.Value, top bool) {
	var added, facts, info, parts record.Value
	for key, value := range row.Members() {
		switch key {
		case "at":
			added = value
		case "session":
			facts = value
		case "info":
			info = value
		case "parts":
			parts = value
		case "type":
			d.unknown(row)
		case "messages":
			for message := range value.Elements() {
				if top {
					d.message(message, false)
				}
			}
		}
	}
	user := info.Member("role").Text() == "user"
	times := info.Member("time")
	at := timeAt(cmp.Or(added, times.Member("completed"), times.Member("created")))
	if d.at = at; d.Dir == "" {
		d.noteFolder(facts, info)
	}
	for part := range parts.Elements() {
		d.at = at
		if user {
			d.typed(part, timeAt(times.Member("created")))
		} else {
			d.responded(part, info)
		}
	}
}

// noteFolder notes the session's folder, which in an export only a response names.
func (d *decoder) noteFolder(facts, info record.Value) {
	if d.Dir = strings.Clone(cmp.Or(facts.Member("directory"), info.Get("path.cwd")).Text()); d.Dir != "" {
		// `opencode run` forbids questions, since nobody could answer.
		d.Headless = facts.Get(`permission.#(permission=="question").action`).Text() == "deny"
		d.emit(session.Event{Kind: session.Setting, Dir: d.Dir, Headless: d.Headless})
	}
}

func (d *decoder) unknown(part record.Value) {
	if record.CarriesMessage(part) {
		d.Unknowns.Report(part.Member("type").Text(), d.emit)
	}
}

func isAdded(part record.Value) bool {
	return part.Member("synthetic").True() || part.Member("ignored").True()
}

// typed decodes a part of the user's message, which was sent at the given time.
func (d *decoder) typed(part record.Value, sent time.Time) {
	var text string
	switch part.Member("type").Text() {
	case "text":
		if isAdded(part) {
			return
		}
		text = cmp.Or(part.Get("metadata.typed").Text(), asTyped(part.Member("text").Text(), d.Headless))
	case "subtask": // A command that runs in a subagent.
		text = "/" + part.Member("command").Text()
	default:
		d.unknown(part)
	}
	if text = record.Typed([]string{text}, []string{"system-reminder"}); text != "" && text != "/" {
		d.emit(session.Event{Kind: session.Prompt, Text: text, Queued: sent.Before(d.BusyUntil)})
	}
}

// asTyped undoes what the client does to a prompt: it puts a skill's text for its name, and quotes
// a headless run's argument.
func asTyped(text string, headless bool) string {
	if _, rest, isSkill := strings.Cut(text, "\n\nBase directory for this skill: "); isSkill {
		dir, rest, _ := strings.Cut(rest, "\n")
		_, arguments, _ := strings.Cut(rest, "\n")
		return "/" + path.Base(strings.ReplaceAll(dir, `\`, "/")) + " " + strings.TrimSpace(arguments)
	}
	if headless && len(text) > 1 && text[0] == '"' && strings.HasSuffix(text, `"`) {
		if inner := text[1 : len(text)-1]; strings.Count(inner, `"`) == strings.Count(inner, `\"`) {
			return strings.ReplaceAll(inner, `\"`, `"`)
		}
	}
	return text
}

// responded decodes a part of a response.
func (d *decoder) responded(part, info record.Value) {
	const maxSummary = 64 << 10
	summary := info.Member("summary").True()
	switch part.Member("type").Text() {
	case "text":
		switch text := strings.TrimSpace(part.Member("text").Text()); {
		case text == "" || isAdded(part):
		case !summary:
			d.emit(session.Event{Kind: session.Prose, Text: text})
		case len(text) <= maxSummary:
			d.Summary = strings.Clone(text)
		}
	case "tool":
		d.tool(part.Member("tool").Text(), part.Member("state"))
	case "step-finish":
		d.finished(part, info, summary)
	case "reasoning":
	default:
		d.unknown(part)
	}
}

// finished decodes the end of a response.
func (d *decoder) finished(part, info record.Value, summary bool) {
	count := func(path string) int { return part.Get("tokens." + path).Int() }
	total := cmp.Or(count("total"), count("input")+count("output")+count("cache.read")+count("cache.write"))
	held := d.Summary
	if d.Summary = ""; summary {
		if part.Member("reason").Text() != "error" {
			d.emit(session.Event{Kind: session.Compaction})
			if held != "" {
				d.emit(session.Event{Kind: session.Summary, Text: held})
			}
		}
		return
	}
	if model := record.Changed(&d.Model, info.Member("modelID").Text()); model != "" {
		d.emit(session.Event{Kind: session.Setting, Model: model})
	}
	if total > 0 {
		d.emit(session.Event{Kind: session.Usage, Tokens: total, Spent: total})
	}
	if d.BusyUntil = d.at; part.Member("reason").Text() == "stop" {
		d.BusyUntil = time.Time{}
		d.emit(session.Event{Kind: session.TurnEnd, Outcome: session.Succeeded})
	}
}
